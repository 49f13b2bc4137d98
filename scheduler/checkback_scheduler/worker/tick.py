"""One stretch of work for a host that runs nothing between requests.

Ticks that overlap in a process share its lanes, and so its slots. Each waits only for the jobs that
it claimed itself, so a long turn keeps one request open and no other.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.db.signals import wait_for
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.store import Store
from checkback_scheduler.worker.due_times import DueTimes
from checkback_scheduler.worker.lane import Lane, end_tasks, log
from checkback_scheduler.worker.send_lane import SendLane
from checkback_scheduler.worker.turn_lane import TurnLane

Overtime = Callable[[], Awaitable[None]]
"""Called once, if jobs still run when the tick stops claiming."""


class Tick:
    """Claims until nothing is due or its time is up, and ends when its jobs have."""

    def __init__(self, store: Store, options: WorkerOptions, due: DueTimes, seconds: float) -> None:
        self._store = store
        self._options = options
        self._due = due
        self._deadline = time.monotonic() + seconds
        self._sends_until = 0.0
        self._cut_off = False
        self._over: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @property
    def is_claiming(self) -> bool:
        return time.monotonic() < self._deadline

    async def run(self, overtime: Overtime | None, others_busy: Callable[[], bool]) -> None:
        """If this is cancelled, so are its jobs. Until the deadline it also waits for `others`."""
        try:
            with self._store.database.signals.watch("work") as signal:
                while True:
                    # A job that ends during the look may leave work that the look did not see.
                    busy = bool(self._jobs()) or (self.is_claiming and others_busy())
                    pause = await self._claim_through_an_outage()
                    if pause is None and not busy:
                        return
                    if overtime and self._jobs() and not self.is_claiming:
                        await overtime()
                        overtime = None
                    await wait_for(signal, self._options.poll_seconds if pause is None else pause)
        finally:
            self._over.set_result(None)
            await end_tasks(self._jobs(), 0)

    async def end(self, seconds: float) -> None:
        """For a shutdown: claim no more, and cut off what still runs after `seconds`."""
        self._deadline = 0
        self._store.database.signals.emit("work")
        await asyncio.wait([self._over], timeout=seconds)
        self._cut_off = True
        await end_tasks(self._jobs(), 0)

    async def _claim_through_an_outage(self) -> float | None:
        try:
            return await self._claim()
        except DatabaseUnavailable as error:
            if not self._jobs():
                raise
            log.warning("the database is unavailable: %s", error)
            return self._options.poll_seconds

    async def _claim(self) -> float | None:
        """The seconds until it should look again. None if nothing is due that it may take."""
        if not (lanes := self._open_lanes()):
            return None
        due, now, pause = await self._due.by_lane(), self._store.clock.now(), None
        for lane in lanes:
            if lane not in due or due[lane] > now:
                lane.rest()
            elif lane.free_slots and await lane.fill(tick=self):
                pause = 0.0
            elif pause is None:  # its slots are taken, or the rows are being written
                pause = self._options.poll_seconds
        return pause

    def _open_lanes(self) -> Sequence[Lane[Any]]:
        """A turn that ends after the deadline still gets its reply sent, if that is quick."""
        lanes, now = self._due.lanes, time.monotonic()
        if any(self in lane.ticks.values() for lane in lanes if isinstance(lane, TurnLane)):
            self._sends_until = now + self._options.send_timeout_seconds
        if self.is_claiming:
            return lanes
        if now < self._sends_until and not self._cut_off:
            return [lane for lane in lanes if isinstance(lane, SendLane) and not lane.is_slow]
        return []

    def _jobs(self) -> list[asyncio.Task[None]]:
        lanes = self._due.lanes
        return [job for lane in lanes for job, tick in lane.ticks.items() if tick is self]
