"""What each request does in place of the loops of an always-on bot.

Before it, the shared state is read. After it, a task is made if it committed work, and background
work ends. A call from the application's own code has no request of ours around it, so there the
database's hooks do the first two.
"""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime

from checkback.dispatch.housekeeping import Housekeeping
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.on_demand.alarm import Alarm
from checkback.on_demand.background import Background
from checkback.on_demand.database import HookedDatabase
from checkback.on_demand.errors import NoTask
from checkback_scheduler import DatabaseUnavailable

log = logging.getLogger("checkback")

NextDue = Callable[[], Awaitable[datetime | None]]

_FRESH_SECONDS = 1
_PATIENCE_SECONDS = 10
_PATIENCE_OF_A_PLATFORM_SECONDS = 1


@dataclass
class Request:
    """One request, or one tick."""

    is_open: bool = True
    needs_a_task: bool = False
    hurried: bool = False
    """A platform is waiting, and will send its message again if the answer is late."""


class Requests:
    """Wrap each request in `one`. Until `begin`, as in a test or a simulation, no task is made."""

    def __init__(
        self,
        database: HookedDatabase,
        housekeeping: Housekeeping,
        acknowledgements: Acknowledgements,
        background: Background,
        alarm: Alarm | None,
    ) -> None:
        self.alarm = alarm
        self._database = database
        self._housekeeping = housekeeping
        self._acknowledgements = acknowledgements
        self._background = background
        self._next_due: NextDue | None = None
        self._current: ContextVar[Request | None] = ContextVar("request", default=None)
        self._refreshing = ContextVar("refreshing", default=False)
        self._fresh_until = 0.0

    def begin(self, next_due: NextDue) -> None:
        self._next_due = next_due
        self._database.before_use = self._stay_fresh
        self._database.after_work = self._after_work

    async def close(self) -> None:
        self._next_due = self._database.before_use = self._database.after_work = None
        if self.alarm:
            await self.alarm.tasks.close()

    @asynccontextmanager
    async def one(self) -> AsyncIterator[Request]:
        """Inside another, it is part of that one."""
        if request := self._open_request():
            yield request
            return
        await self._background.enter()
        token = self._current.set(request := Request())
        try:
            with suppress(DatabaseUnavailable):  # whatever needs the database will say so
                await self._refresh()
            yield request
        finally:
            request.is_open = False
            self._current.reset(token)
            try:
                if request.needs_a_task:
                    await self.try_to_make_task()
            finally:
                seconds = _PATIENCE_OF_A_PLATFORM_SECONDS if request.hurried else _PATIENCE_SECONDS
                await self._background.leave(seconds)

    async def before_acknowledging(self, request: Request) -> None:
        """Make the task before the sender is told that its work is taken. Raises `NoTask`.

        A message that came twice needs this too: it may have been sent again because this failed.
        """
        request.hurried, request.needs_a_task = True, False
        # The tick may run on another instance, which could take the sign off before it is on.
        await self._acknowledgements.finished(_PATIENCE_OF_A_PLATFORM_SECONDS)
        if self.alarm and self._next_due:
            await self.make_task(await self._next_due())

    async def make_task(self, due: datetime | None, *, afresh: bool = False) -> None:
        """Have Cloud Tasks ask for a tick at `due`. Raises `NoTask`."""
        if due and self.alarm and self._next_due:
            try:
                await self.alarm.set(due, afresh=afresh)
            except NoTask as error:
                log.warning("no task was made, so work may wait for a tick. %s", str(error))
                raise

    async def try_to_make_task(self) -> None:
        """For a change that has been made, and that its maker must not be told to repeat."""
        if self.alarm and self._next_due:
            with suppress(NoTask, DatabaseUnavailable):
                await self.make_task(await self._next_due())

    def _open_request(self) -> Request | None:
        """A background task keeps the context of the request that began it."""
        request = self._current.get()
        return request if request and request.is_open else None

    async def _after_work(self) -> None:
        if request := self._open_request():
            request.needs_a_task = True
        else:
            await self.try_to_make_task()

    async def _stay_fresh(self) -> None:
        if time.monotonic() >= self._fresh_until and not self._refreshing.get():
            await self._refresh()

    async def _refresh(self) -> None:
        """Callers that come side by side each read, or all but one would use the old copy."""
        began, token = time.monotonic(), self._refreshing.set(True)  # it uses the database too
        try:
            await self._housekeeping.follow_shared_state()
        finally:
            self._refreshing.reset(token)
        self._fresh_until = began + _FRESH_SECONDS
