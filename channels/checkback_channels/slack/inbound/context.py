"""Catching up on a thread before a turn. The same read shows whether its root still exists."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from checkback_channels.markdown import cut_remark
from checkback_channels.slack import ids, plain_text
from checkback_channels.slack.client import errors, history
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.client.files import files_in
from checkback_channels.slack.client.limits import SharedAllowance
from checkback_channels.slack.client.memory import Recent
from checkback_channels.slack.client.records import Identity
from checkback_channels.slack.mentions import group_ids
from checkback_channels.slack.ui.compose import delivery_id
from checkback_channels.values import CatchUp, Json, Rationed, Remark, Unavailable

# Slack allows about 50 reads a minute. Unprompted turns leave the rest to people's.
UNPROMPTED_READS_A_MINUTE = 35
PATIENCE = 60
"""Seconds that an unprompted turn waits for its read before it runs without one."""
MOST_PAGES = 4
MOST_REMARKS = 50
MOST_PEOPLE = 100

GUIDANCE = (
    "You are writing in Slack, in ordinary Markdown. To notify someone who wrote or was named in "
    "this thread, write their mention, such as <@U0123>. Whoever asked for a follow-up is "
    "mentioned for you. You cannot notify anyone else, nor @channel or @here."
)


class Context:
    """A thread's state is `seen`, the newest ts read, and `people`, names by user id."""

    def __init__(self, api: Api, directory: Directory) -> None:
        self._api = api
        self._directory = directory
        self.unprompted_reads = SharedAllowance(api, "slack/reads", UNPROMPTED_READS_A_MINUTE)
        self._heard: Recent[Mapping[str, str]] = Recent()

    def hear(self, thread: str, people: Mapping[str, str]) -> None:
        """Note the people in an incoming message, in case its turn cannot read the thread."""
        self._heard[thread] = _latest({**self._heard.get(thread, {}), **people})

    def heard_in(self, thread: str) -> list[str]:
        return list(self._heard.get(thread, ()))

    async def catch_up(self, place: ids.Place, state: Json, human_initiated: bool) -> CatchUp:
        known = state.get("people", {})
        heard = await self._without_forgotten(self._heard.get(place.thread, {}), known)
        people = _latest({**known, **heard})
        state = {**state, "people": people}
        if place.root is None:
            return self._result(state)  # Every message of a DM arrives as an event.
        if not human_initiated and (reason := await self._directory.why_gone(place.channel)):
            return CatchUp(gone=reason)
        try:
            me = await self._directory.identity()
            may_read = None if human_initiated else self.unprompted_reads.take
            reading = await history.read(self._api, place, state.get("seen"), MOST_PAGES, may_read)
        except errors.Gone as error:
            return CatchUp(gone=str(error))
        except errors.SlackError as error:
            if not human_initiated and await self._worth_waiting(place, error):
                kind = Rationed if isinstance(error, errors.RateLimited) else Unavailable
                raise kind(str(error)) from None
            return self._result(state, notes=(_unread(error),))
        if reading.root_deleted:
            return CatchUp(gone=str(errors.gone("thread_not_found")))
        return await self._digest(place, state, reading, me)

    async def _without_forgotten(self, people: Mapping[str, str], known: Json) -> dict[str, str]:
        """Slack and this process still have the name of someone whom the bot has forgotten."""
        new = [ids.person_id(user) for user in people if user not in known]
        forgotten = await self._api.host.forgotten(new)
        return {user: name for user, name in people.items() if ids.person_id(user) not in forgotten}

    async def _worth_waiting(self, place: ids.Place, error: errors.SlackError) -> bool:
        if isinstance(error, errors.BrokenToken | errors.Unreachable):
            return True  # The answer could not be posted either, and would only go stale.
        if not isinstance(error, errors.Passing):
            return False
        # Stored, or each replica and each restart would begin the wait again.
        key, now = f"{place.thread}/waiting", time.time()
        since: float = (await self._api.host.recall(key) or {}).get("since", 0)
        if now - since > PATIENCE + 180:  # That was another turn's wait.
            since = now
            await self._api.host.remember(key, {"since": since})
        return now - since < PATIENCE

    async def _digest(
        self, place: ids.Place, state: Json, reading: history.Reading, me: Identity
    ) -> CatchUp:
        seen = ids.moment(state.get("seen", "0"))
        new = [message for message in reading.messages if ids.moment(message["ts"]) > seen]
        # A root of our own was posted in another conversation: a DM's top level.
        news = [m for m in new if m is reading.root or not (me.wrote(m) and delivery_id(m))]
        kept = news if len(news) <= MOST_REMARKS else [news[0], *news[1 - MOST_REMARKS :]]
        users = [user for message in news for user in people_in(message) if user != me.user]
        channels = [c for m in kept for c in plain_text.unnamed_channels_in(m.get("text") or "")]
        names = await self._directory.names([*reversed(users), *channels], seconds=3)
        people = {user: names.get(user) or state["people"].get(user, "") for user in users}
        people = await self._without_forgotten(people, state["people"])
        names = {**state["people"], **names, me.user: "you"}

        notes = []
        if len(kept) < len(news):
            notes.append(f"{len(news) - len(kept)} earlier messages of this thread are left out.")
        if reading.cut_short:
            notes.append(_unread(reading.cut_short))
        if seen and reading.root and await self._edit_is_news(reading.root, me):
            notes.append(f"The thread's first message now reads: {_text(reading.root, names)}")
        state = {**state, "people": _latest({**state["people"], **people})}
        if new:
            state["seen"] = new[-1]["ts"]
        remarks = tuple(self._remark(place, message, names) for message in kept)
        return self._result(state, remarks, tuple(notes))

    async def _edit_is_news(self, root: Json, me: Identity) -> bool:
        """Not what the bot edited itself, nor the words of someone whom it has forgotten."""
        if not root.get("edited") or (me.wrote(root) and delivery_id(root)):
            return False
        return not await self._api.host.forgotten([ids.person_id(root.get("user", ""))])

    def _remark(self, place: ids.Place, message: Json, names: Mapping[str, str]) -> Remark:
        author = message.get("user") or message.get("bot_id") or "unknown"
        name = names.get(author) or author
        if message.get("bot_id"):
            app = message.get("username") or (message.get("bot_profile") or {}).get("name")
            name = f"{app or name} (app)"
        elif (user := self._directory.users.peek(author)) and user.external:
            name = f"{name} (another organisation)"
        return Remark(
            id=ids.message_id(place.channel, message["ts"]),
            person=ids.person_id(author),
            name=name,
            text=_text(message, names),
            at=datetime.fromtimestamp(float(message["ts"]), UTC),
            files=files_in(message),
        )

    def _result(
        self, state: Json, remarks: tuple[Remark, ...] = (), notes: tuple[str, ...] = ()
    ) -> CatchUp:
        # People choose their own names, so the names go with the data and not with the advice.
        if roster := [f"{name} <@{user}>".strip() for user, name in state["people"].items()]:
            notes = (f"People in this Slack thread: {', '.join(roster)}.", *notes)
        guidance = GUIDANCE
        with suppress(Unavailable):
            if groups := group_ids(self._api.host.rules.mention_groups):
                tokens = ", ".join(f"<!subteam^{group}>" for group in groups)
                guidance += f" The exception is these groups, which you may notify: {tokens}."
        return CatchUp(remarks, state, "\n".join(notes), guidance)


def people_in(message: Json) -> list[str]:
    author = [] if message.get("bot_id") or not message.get("user") else [message["user"]]
    return [*author, *plain_text.users_in(plain_text.markup_of(message))]


def _text(message: Json, names: Mapping[str, str]) -> str:
    return cut_remark(plain_text.readable(plain_text.markup_of(message), names))


def _latest(people: Mapping[str, str]) -> dict[str, str]:
    return dict(list(people.items())[-MOST_PEOPLE:])


def _unread(error: errors.SlackError) -> str:
    return (
        f"The thread could not be read to its end ({error}). "
        "People may have written things that are not shown here."
    )
