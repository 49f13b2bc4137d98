"""A real bot on a frozen clock, which works only when it is told to."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from checkback.apps.isolation import isolated_copy
from checkback.bot import Bot
from checkback.core.agent import Agent
from checkback.policy.destinations import is_own
from checkback.testing.faults import Faults
from checkback.testing.memory_channel import MemoryChannel
from checkback_channels.controls import Actor, Decide
from checkback_channels.files import File
from checkback_channels.posts import Post
from checkback_channels.values import Message
from checkback_channels.windows import Template
from checkback_scheduler import Approval, ApprovalStatus, FrozenClock, new_id
from checkback_scheduler.testing import ScratchDatabase, empty_database

START = datetime(2027, 3, 2, 12, tzinfo=UTC)
THREAD = "web:test"
PERSON = "web:tester"


class Testbed:
    """Runs a copy of a bot, with a throwaway database and with follow-ups on.

    The bot's channels are left out, unless `keep_channels`. `web` is a `MemoryChannel`.
    With another as `channel`, follow-ups are allowed there, and people write there by default.
    `model` takes the place of every agent's. If `strict`, an exception in an agent, a tool or a
    check is raised in the test; otherwise the bot gets over it as it would in production.
    """

    __test__ = False

    def __init__(
        self,
        bot: Bot | None = None,
        *,
        start: datetime = START,
        timezone: str | None = None,
        policy: Mapping[str, Any] | None = None,
        database_url: str | None = None,
        keep_channels: bool = False,
        model: Any = None,
        strict: bool = False,
        in_memory: bool = False,
        channel: MemoryChannel | None = None,
    ) -> None:
        self._original = bot or Bot()
        self._timezone = timezone
        allowed = {"allowed_destinations": [channel.name]} if channel else {}
        self._policy = {"enabled": True, **allowed, **(policy or {})}
        self._database_url = database_url
        self._channels = self._original.channels if keep_channels else []
        self._model = model
        self._strict = strict
        self._in_memory = in_memory and database_url is None
        self._faults = Faults()
        self._exits = AsyncExitStack()
        self.clock = FrozenClock(start)
        self.channel = channel or MemoryChannel()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as exits:
            file = Path(exits.enter_context(tempfile.TemporaryDirectory()), "checkback.db")
            file.write_bytes(empty_database())
            if self._strict:
                exits.enter_context(self._faults)
            self.bot = self._copy(self._database_url or f"sqlite:///{file}")
            if self._in_memory:
                self.bot._assemble(database=ScratchDatabase())
            self.worker = await self.bot._start(work=False)
            exits.push_async_callback(self.bot.stop)
            own = [channel.name for channel in self._original.channels if is_own(channel)]
            self.bot.policy.destinations.trust(own)
            await self.bot.policy.update(self._policy)
            self._exits = exits.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    @property
    def posts(self) -> list[Post]:
        return self.channel.posts

    def give_reply_window(
        self, thread: str | None = None, *, hours: float = 24, templates: Sequence[Template] = ()
    ) -> None:
        """Close one thread, or all, to free text that long after its person's last message."""
        self.channel.give_reply_window(thread, hours=hours, templates=templates)

    async def say(
        self, text: str, *, thread: str = THREAD, person: str = PERSON, **more: Any
    ) -> list[Post]:
        """As `send`, but let the bot work, and return what it posted."""
        await self.send(text, thread=thread, person=person, **more)
        return await self.settle()

    async def send(
        self,
        text: str,
        *,
        thread: str = THREAD,
        person: str = PERSON,
        private: bool = True,
        admin: bool = False,
        guest: bool = False,
        files: Mapping[str, bytes] | None = None,
        sent_at: datetime | None = None,
    ) -> None:
        """Write as a person, without letting the bot work. A thread is shared unless `private`.

        `sent_at` is for a message that the platform delivers late.
        """
        thread, person = self._on_the_channel(thread), self._on_the_channel(person)
        attached = []
        for called, content in (files or {}).items():
            attached.append(File(called, new_id(), size=len(content)))
            self.channel.files[attached[-1].source] = content
        name = person.partition(":")[2]
        message = Message(
            thread, person, text, new_id(), name=name, private=private, admin=admin, guest=guest
        )
        await self.bot.runtime.intake.receive(replace(message, files=attached, sent_at=sent_at))

    async def approvals(
        self, *, thread: str | None = None, status: ApprovalStatus | None = None
    ) -> list[Approval]:
        """The requests for approval so far, oldest first."""
        return await self.bot.runtime.store.approvals(thread=thread, status=status)

    async def approve(
        self,
        id: str | None = None,
        *,
        person: str = PERSON,
        admin: bool = False,
        guest: bool = False,
    ) -> list[Post]:
        """Press Approve, on the one open request if no id is given, and return what was posted.

        Raises PermissionError, which says who can, if that person may not decide it.
        """
        return await self._decide(id, True, Actor(person, person.partition(":")[2], admin, guest))

    async def deny(
        self,
        id: str | None = None,
        *,
        person: str = PERSON,
        admin: bool = False,
        guest: bool = False,
    ) -> list[Post]:
        """As `approve`."""
        return await self._decide(id, False, Actor(person, person.partition(":")[2], admin, guest))

    async def settle(self) -> list[Post]:
        """Do all that is due now, and return what was posted."""
        before = len(self.posts)
        await self.worker.run_until_idle()
        await self.bot.runtime.acknowledgements.finished()
        self._faults.raise_first()
        return self.posts[before:]

    async def advance(self, **duration: float) -> list[Post]:
        """Let time pass, as in `advance(minutes=2)`. Each thing happens at its own time."""
        end = self.clock.now() + timedelta(**duration)
        posts = await self.settle()
        while (now := self.clock.now()) < end:
            due = await self.worker.next_due()
            self.clock.advance((due if due and now < due < end else end) - now)
            posts += await self.settle()
        return posts

    def _on_the_channel(self, id: str) -> str:
        return id.replace("web", self.channel.name, 1) if id in (THREAD, PERSON) else id

    async def _decide(self, id: str | None, approve: bool, actor: Actor) -> list[Post]:
        actor = replace(actor, person=self._on_the_channel(actor.person))
        wanted = {"id": id} if id else {"status": "pending"}
        found = await self.bot.runtime.store.approvals(**wanted)
        if len(found) != 1:
            raise LookupError(f"{len(found)} requests match, and there must be one")
        result = await self.bot.runtime.actions.perform(actor, Decide(found[0].id, approve))
        if not result.ok:
            raise PermissionError(result.text)
        return await self.settle()

    def _copy(self, database_url: str) -> Bot:
        changed: dict[str, Any] = {"timezone": self._timezone} if self._timezone else {}
        if self._model is not None:
            changed["fallback_model"] = None
        channels = [self.channel, *self._channels]
        return isolated_copy(
            self._original,
            channels,
            self.clock,
            self._with_model,
            database_url=database_url,
            **changed,
        )

    def _with_model(self, agent: Agent) -> Agent:
        return agent if self._model is None else replace(agent, model=self._model)
