"""Catching up: the issue as it is now, and what was written in the thread since the last turn."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from checkback_channels.linear.delegation import SESSION_PLACEHOLDER, Delegations
from checkback_channels.linear.files import files_in
from checkback_channels.linear.issues import ARCHIVED, describe, is_closed
from checkback_channels.linear.mentions import plain
from checkback_channels.linear.threads import Thread, person_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.protocol import Host
from checkback_channels.values import CatchUp, Json, Remark

# A comment can become visible after a newer one, so each read goes back over the last.
OVERLAP = timedelta(minutes=1)


async def catch_up(workspace: Workspace, host: Host, thread: str, state: Json) -> CatchUp:
    try:
        place = Thread.parse(thread)
        issue = await workspace.issue(place.issue)
        if issue["archivedAt"]:
            return CatchUp(gone=ARCHIVED)
        comments = await workspace.comments(place.root, state.get("since")) if place.root else []
    except LookupError as error:
        return CatchUp(gone=str(error))
    state = {**state, **await Delegations(workspace, host).follow(place, issue, comments, state)}
    unseen = [
        comment
        for comment in changed_since(comments, state.get("since"))
        if version(comment) not in state.get("seen", ())
    ]
    written = await by_others(workspace, host, unseen)
    new = authors(written)
    forgotten = await host.forgotten([person_id(id) for id in new])
    people = {**state.get("people", {})}
    people |= {id: author for id, author in new.items() if person_id(id) not in forgotten}
    return CatchUp(
        remarks=[remark(comment) for comment in written],
        state={**state, **bookmark(comments, state.get("since")), "people": people},
        about=describe(issue),
        guidance=guidance(people),
        closed=is_closed(issue),
        files=files_in(issue["description"] or ""),
    )


def changed_at(comment: Json) -> datetime:
    return datetime.fromisoformat(comment["editedAt"] or comment["createdAt"])


def version(comment: Json) -> str:
    """An edit is a new remark, so that the agent hears of a correction."""
    return f"{comment['id']}@{comment['editedAt']}" if comment["editedAt"] else str(comment["id"])


def changed_since(comments: Sequence[Json], since: str | None) -> Sequence[Json]:
    if not since:
        return comments
    return [each for each in comments if changed_at(each) >= datetime.fromisoformat(since)]


def bookmark(comments: Sequence[Json], since: str | None) -> Json:
    recent = changed_since(comments, since)
    if not recent:
        return {}
    start = max(map(changed_at, recent)) - OVERLAP
    if not since or start > datetime.fromisoformat(since):
        since = start.isoformat()
    return {"since": since, "seen": [version(each) for each in changed_since(recent, since)]}


async def by_others(workspace: Workspace, host: Host, comments: Sequence[Json]) -> list[Json]:
    if not comments:
        return []
    # With a personal key the bot writes as its owner, so only the ids tell them apart.
    own = await host.own_posts([comment["id"] for comment in comments])
    app = await workspace.app_user()
    return [
        comment
        for comment in comments
        if comment["id"] not in own
        and not (comment["user"] and comment["user"]["id"] == app)
        and not comment["body"].startswith(SESSION_PLACEHOLDER)
    ]


def authors(comments: Sequence[Json]) -> Json:
    """Apps are left out: two agents that mention each other would never stop."""
    users = [comment["user"] for comment in comments if comment["user"]]
    return {user["id"]: mentionable(user) for user in users if not user["app"]}


def mentionable(user: Json) -> Json:
    return {"handle": user["displayName"], "url": user["url"]}


def remark(comment: Json) -> Remark:
    author = comment["user"] or comment["externalUser"] or comment["botActor"] or {}
    text = plain(comment["body"])
    return Remark(
        id=version(comment),
        person=person_id(author.get("id", "integration")),
        name=author.get("name") or "An integration",
        text=f"(edited) {text}" if comment["editedAt"] else text,
        at=datetime.fromisoformat(comment["createdAt"]),
        files=files_in(comment["body"]),
    )


def guidance(people: Json) -> str:
    advice = "You are in a comment thread on a Linear issue. Write Markdown."
    if not people:
        return advice
    handles = ", ".join(f"@{person['handle']}" for person in people.values())
    return f"{advice} You can mention only these people: {handles}."
