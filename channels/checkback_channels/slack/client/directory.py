"""Who is who in the workspace, and what kind of place each conversation is."""

import asyncio
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from checkback_channels.controls import Actor
from checkback_channels.slack import ids
from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import Api, next_cursor
from checkback_channels.slack.client.limits import Allowance
from checkback_channels.slack.client.memory import Cache
from checkback_channels.slack.client.records import (
    Conversation,
    Identity,
    User,
    conversation_from,
    user_from,
)
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Destination, Profile, Unavailable

MAX_AGE = 60
MOST_NAMES = 40
MOST_CHANNEL_PAGES = 20
MOST_MEMBER_PAGES = 15


class Directory:
    """Looks up people and conversations, and caches what Slack says of them."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._identity = Cache(self._load_identity)
        self.users = Cache(self._load_user)
        self.conversations = Cache(self._load_conversation)
        self._members = Cache(self._load_members)
        # A turn asks afresh whether its asker and channel still exist, except in a rush.
        self._fresh_users = Allowance(40)
        self._fresh_conversations = Allowance(20)

    def background_tasks(self) -> list[asyncio.Task[Any]]:
        caches = self._identity, self.users, self.conversations, self._members
        return [task for cache in caches for task in cache.loading()]

    async def close(self) -> None:
        await cancel_all(self.background_tasks())

    async def identity(self) -> Identity:
        return await self._identity.get("", math.inf)

    async def members(self) -> dict[str, User]:
        """The whole workspace, by id."""
        return await self._members.get("", 5 * MAX_AGE)

    async def profile(self, person: str) -> Profile:
        if user_id := ids.user_of(person):
            with suppress(errors.SlackError):
                user = await self.users.get(user_id, 0 if self._fresh_users.take() else MAX_AGE)
                guest = user.guest or user.external
                return Profile(user.name, user.timezone, user.active, user.admin, guest)
        return Profile()

    async def actor(self, user_id: str) -> Actor:
        """Never from the cache. Someone Slack cannot vouch for now counts as a guest."""
        try:
            user = await self.users.fresh(user_id)
        except errors.SlackError:
            known = self.users.peek(user_id)
            name = known.name if known else user_id
            return Actor(ids.person_id(user_id), name, guest=True, unverified=True)
        return Actor(ids.person_id(user_id), user.name, user.admin, user.guest or user.external)

    async def names(self, mentioned: Iterable[str], seconds: float) -> dict[str, str]:
        """The names of those users and public channels that can be learned in time."""
        keys = list(dict.fromkeys(mentioned))
        caches = {key: self.users if key[0] in "UW" else self.conversations for key in keys}
        lookups = [caches[key].get(key, MAX_AGE) for key in keys[:MOST_NAMES]]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*lookups, return_exceptions=True), seconds)
        found = {key: caches[key].peek(key) for key in keys}
        return {key: entry.name for key, entry in found.items() if entry and entry.name}

    async def destination(self, channel: str) -> Destination:
        if ids.is_dm(channel):
            return Destination(ids.DM_DESTINATION, confidential=True)
        try:
            found = await self.conversations.get(channel, MAX_AGE)
        except errors.Passing as error:
            raise Unavailable(str(error)) from None
        return Destination(
            ids.destination_of(channel), found.shared, found.confidential, found.label
        )

    async def why_gone(self, channel: str) -> str | None:
        if ids.is_dm(channel):
            return None
        known = self.conversations.peek(channel)
        with suppress(errors.Passing):
            # The bot may have been invited back, so only a fresh answer ends a follow-up.
            if not known or known.gone or self._fresh_conversations.take():
                return (await self.conversations.fresh(channel)).gone
        return None

    async def resolve(self, spelling: str) -> str | None:
        bare = spelling.strip().removeprefix("slack:")
        if match := re.fullmatch(r"<#([CG]\w+)(?:\|[^>]*)?>|#?([CG][A-Z0-9]{2,})", bare):
            return ids.destination_of(match[1] or match[2])
        if not bare.startswith("#"):
            return None
        try:
            return ids.destination_of(await self._find_channel(bare[1:].lower()))
        except errors.SlackError as error:
            raise LookupError(f"{bare} cannot be looked up: {error}. Use its id.") from None

    async def _find_channel(self, name: str) -> str:
        cursor = None
        for _ in range(MOST_CHANNEL_PAGES):
            page = await self._api.get(
                "conversations.list",
                types="public_channel,private_channel",
                exclude_archived=True,
                limit=999,
                cursor=cursor,
            )
            for channel in page.get("channels", ()):
                if channel.get("name") == name:
                    return str(channel["id"])
            if not (cursor := next_cursor(page)):
                break
        raise LookupError(
            f"The bot sees no Slack channel named #{name}. "
            "If it is private, invite the bot first; or use the channel's id, as in slack:C0123."
        )

    async def _load_identity(self, _: str) -> Identity:
        me = await self._api.post("auth.test")
        team, enterprise = me.get("team_id"), me.get("enterprise_id")
        return Identity(me["user_id"], team, enterprise, me.get("bot_id"), me.get("user", ""))

    async def _load_user(self, user_id: str) -> User:
        me = await self.identity()
        found = await self._api.get("users.info", user=user_id)
        return user_from(user_id, found.get("user", {}), me)

    async def _load_members(self, _: str) -> dict[str, User]:
        me, cursor = await self.identity(), None
        found: dict[str, User] = {}
        for _page in range(MOST_MEMBER_PAGES):
            page = await self._api.get("users.list", limit=999, cursor=cursor)
            found |= {
                each["id"]: user_from(each["id"], each, me) for each in page.get("members", ())
            }
            if not (cursor := next_cursor(page)):
                return found
        raise errors.SlackError("too_long", "the workspace is too large; ask for an @mention")

    async def _load_conversation(self, channel: str) -> Conversation:
        try:
            info = (await self._api.get("conversations.info", channel=channel)).get("channel", {})
        except errors.Passing:
            raise
        except errors.Gone as error:
            return Conversation(shared=False, gone=str(error))
        except errors.SlackError:
            return Conversation()
        return conversation_from(info)
