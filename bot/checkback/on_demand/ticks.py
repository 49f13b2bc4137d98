"""What `POST /tick`, `checkback tick` and `bot.run_due()` do."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime

from checkback.dispatch.housekeeping import Housekeeping
from checkback.on_demand.requests import Requests
from checkback.settings.on_demand import LONGEST_TICK_SECONDS
from checkback_scheduler import Clock, Worker

_SECONDS_TO_WIND_UP = 5


@dataclass(eq=False)
class _Run:
    seconds: float
    """For how long it may claim work. A shutdown sets it to 0."""
    started: float = field(default_factory=time.monotonic)
    over: asyncio.Future[None] = field(default_factory=asyncio.Future)

    def has_time(self) -> bool:
        return time.monotonic() < self.started + self.seconds


class Ticks:
    """Runs ticks, any number at once. They work beside an always-on worker too."""

    def __init__(
        self,
        worker: Worker,
        clock: Clock,
        housekeeping: Housekeeping,
        requests: Requests | None,
        usual_seconds: float,
    ) -> None:
        self._worker = worker
        self._clock = clock
        self._housekeeping = housekeeping
        self._requests = requests
        self._usual_seconds = usual_seconds
        self._runs: set[_Run] = set()

    async def run(self, seconds: float | None = None) -> datetime | None:
        """Returns the next due time. Raises `NoTask` if the work was done but no task was made."""
        if seconds is not None and not 0 <= seconds <= LONGEST_TICK_SECONDS:
            raise ValueError(f"seconds must be from 0 to {LONGEST_TICK_SECONDS:,}.")
        self._runs.add(run := _Run(self._usual_seconds if seconds is None else seconds))
        try:
            if self._requests:
                return await self._on_demand(self._requests, run)
            await self._housekeeping.catch_up()
            await self._worker.tick(run.seconds)
            return await self._worker.next_claim()
        finally:
            self._runs.discard(run)
            run.over.set_result(None)

    async def finish(self) -> None:
        """For a shutdown. A turn that outlasts `shutdown_seconds` is cut off."""
        if runs := list(self._runs):
            for run in runs:
                run.seconds = 0
            await self._worker.end_ticks()
            await asyncio.wait([run.over for run in runs], timeout=_SECONDS_TO_WIND_UP)

    async def _on_demand(self, requests: Requests, run: _Run) -> datetime | None:
        async def hand_over() -> None:
            """What comes due from now on must not wait for this tick's slowest turn."""
            if not self._worker.is_ticking:
                await requests.try_to_make_task()

        async with requests.one() as request:
            request.needs_a_task = True  # also if this is cancelled
            upkeep = await self._housekeeping.begin_upkeep()
            await self._housekeeping.catch_up()
            await self._worker.tick(run.seconds, hand_over)
            unfinished = upkeep and not await self._housekeeping.finish_upkeep(run.has_time)
            # A turn may have committed a hold under a policy that had just been changed.
            await self._housekeeping.catch_up()
            due = self._clock.now() if unfinished else await self._worker.next_claim()
            request.needs_a_task = False
            # A tick that still claims takes the backlog. Else each tick would call up two more.
            if due and not (due <= self._clock.now() and self._worker.is_ticking):
                await requests.make_task(due, afresh=True)
        return due
