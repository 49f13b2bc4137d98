"""For watches on a person's reply: who is meant, and who has written or reacted in a thread."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from checkback_channels.people import Member, Reply
from checkback_channels.slack import ids, plain_text
from checkback_channels.slack.client import errors, history
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import MAX_AGE, Directory
from checkback_channels.slack.client.memory import Recent
from checkback_channels.slack.client.records import User
from checkback_channels.slack.inbound.context import MOST_PAGES, MOST_PEOPLE, Context, people_in
from checkback_channels.slack.inbound.events import is_from_a_person
from checkback_channels.values import Json, Unavailable

# A routine read is made only while this many of the minute's reads are left for turns.
LEFT_FOR_TURNS = 25
# Where the whole cannot be read, reactions count on the messages from this long before the watch.
_LOOK_BACK = timedelta(hours=1)
_AGE_OF_A_WRITER = 60 * MAX_AGE


class Replies:
    """Both methods raise `Unavailable`, and LookupError if the thread is gone."""

    def __init__(self, api: Api, directory: Directory, context: Context) -> None:
        self._api = api
        self._directory = directory
        self._context = context
        self._present: Recent[list[str]] = Recent()

    async def find_people(self, place: ids.Place, name: str) -> list[Member]:
        """Those who wrote or were named in the thread come before the rest of the workspace."""
        by_id = ids.user_of(name) or ids.user_of(ids.person_id(name))
        named = [by_id] if by_id else plain_text.users_in(name)
        here = [*self._context.heard_in(place.thread), *self._present.get(place.thread, ())]
        try:
            if found := await self._people(named, MAX_AGE):
                return [_member(*each) for each in found.items()]
            present = self._called(name, await self._people(here, _AGE_OF_A_WRITER))
            return present or self._called(name, await self._directory.members())
        except errors.SlackError as error:
            raise Unavailable(str(error)) from None

    async def read(self, place: ids.Place, since: datetime, pressing: bool) -> list[Reply]:
        try:
            messages = await self._messages(place, since, pressing)
            writers = [message["user"] for message in messages if is_from_a_person(message)]
            reactors = [user for message in messages for _, user in _reactions(message)]
            people = await self._people([*writers, *reactors], _AGE_OF_A_WRITER)
        except errors.Gone as error:
            raise LookupError(str(error)) from None
        except errors.SlackError as error:
            raise Unavailable(str(error)) from None
        present = dict.fromkeys(user for message in messages for user in people_in(message))
        self._present[place.thread] = list(present)[-MOST_PEOPLE:]
        names = {user: found.name for user, found in people.items()}
        return [reply for message in messages for reply in _replies(place, message, names)]

    async def _messages(self, place: ids.Place, since: datetime, pressing: bool) -> list[Json]:
        may_read = partial(self._context.unprompted_reads.take, 0 if pressing else LEFT_FOR_TURNS)
        read = partial(history.read, self._api, place, most_pages=MOST_PAGES, may_read=may_read)
        recent = f"{(since - _LOOK_BACK).timestamp():.6f}"
        reading = await read(None if place.root else recent)
        if place.root and reading.cut_short and reading.cut_short.code == "too_long":
            reading = await read(recent)
        if reading.cut_short:
            raise reading.cut_short
        return reading.messages

    async def _people(self, users: Iterable[str], max_age: float) -> dict[str, User]:
        """Those of these users who could start a turn."""
        wanted = list(dict.fromkeys(users))
        found = await asyncio.gather(*(self._user(user, max_age) for user in wanted))
        return {id: u for id, u in zip(wanted, found, strict=True) if u and self._may_ask(u)}

    async def _user(self, user: str, max_age: float) -> User | None:
        try:
            return await self._directory.users.get(user, max_age)
        except errors.SlackError as error:
            if error.code in ("user_not_found", "user_not_visible"):
                return None
            raise

    def _may_ask(self, user: User) -> bool:
        let_in = not user.external or self._api.host.rules.allow_external_people
        return user.active and not user.bot and let_in

    def _called(self, name: str, users: dict[str, User]) -> list[Member]:
        members = (_member(id, user) for id, user in users.items() if self._may_ask(user))
        return [member for member in members if member.is_called(name)]


def _member(id: str, user: User) -> Member:
    return Member(ids.person_id(id), user.name, user.full_name, {id: user.name})


def _reactions(message: Json) -> list[tuple[str, str]]:
    found: Sequence[Json] = message.get("reactions") or ()
    return [(each["name"], user) for each in found for user in each.get("users") or ()]


def _replies(place: ids.Place, message: Json, names: dict[str, str]) -> list[Reply]:
    id = ids.message_id(place.channel, message["ts"])
    at = datetime.fromtimestamp(float(message["ts"]), UTC)
    replies = [
        Reply(f"{id}:{emoji}:{user}", ids.person_id(user), names[user], f":{emoji}:", at, True)
        for emoji, user in _reactions(message)
        if user in names
    ]
    if is_from_a_person(message) and (user := message["user"]) in names:
        text = plain_text.readable(plain_text.markup_of(message), names)
        replies.insert(0, Reply(id, ids.person_id(user), names[user], text, at))
    return replies
