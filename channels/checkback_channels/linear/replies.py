"""For watches on a person's reply: who is meant, and who has written or reacted in a thread."""

import re
import uuid
from datetime import datetime

from checkback_channels.linear.context import by_others, mentionable
from checkback_channels.linear.mentions import plain
from checkback_channels.linear.threads import Thread, derived_id, person_id, user_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.people import Member, Reply
from checkback_channels.protocol import Host
from checkback_channels.values import Json


async def find_people(workspace: Workspace, name: str) -> list[Member]:
    try:
        wanted: Json = {"id": {"eq": str(uuid.UUID(user_id(name)))}}
    except ValueError:
        longest = max(re.findall(r"[^\W_]+", name), key=len, default=name)
        word = {"containsIgnoreCaseAndAccent": longest}
        wanted = {"or": [{"name": word}, {"displayName": word}]}
    members = [
        Member(person_id(u["id"]), u["name"], u["displayName"], {u["id"]: mentionable(u)})
        for u in await workspace.users(wanted)
        if u["active"] and not u["app"]
    ]
    return [member for member in members if member.is_called(name)]


async def read(workspace: Workspace, host: Host, thread: str) -> list[Reply]:
    root = Thread.parse(thread).root
    comments = await workspace.conversation(root) if root else []
    written = [
        _reply(comment, plain(comment["body"]))
        for comment in await by_others(workspace, host, comments)
        if _is_by_a_person(comment) and not comment["botActor"]
    ]
    reactions = [
        _reply(reaction, f":{reaction['emoji']}:", reaction=True)
        for comment in comments
        for reaction in comment["reactions"]
        # With a personal key, the bot's own mark on a message that it works on is its owner's.
        if _is_by_a_person(reaction) and reaction["id"] != derived_id("reaction", comment["id"])
    ]
    return sorted([*written, *reactions], key=lambda reply: reply.at)


def _is_by_a_person(record: Json) -> bool:
    return bool(record["user"]) and not record["user"]["app"]


def _reply(record: Json, text: str, reaction: bool = False) -> Reply:
    user, at = record["user"], datetime.fromisoformat(record["createdAt"])
    return Reply(record["id"], person_id(user["id"]), user["name"], text, at, reaction)
