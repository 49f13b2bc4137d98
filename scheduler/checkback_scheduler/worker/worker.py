"""The loop that starts whatever is due, and sleeps until the next thing is."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.db.signals import wait_for
from checkback_scheduler.mailbox import claims
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.store import Store
from checkback_scheduler.worker.check_lane import CheckLane, RunCheck
from checkback_scheduler.worker.due_times import DueTimes
from checkback_scheduler.worker.event_lane import EventLane, MatchEvent
from checkback_scheduler.worker.lane import RELEASE_SECONDS, Lane, end_tasks, log
from checkback_scheduler.worker.probe_lane import ProbeLane, RunProbe
from checkback_scheduler.worker.send_lane import PostSender, SendLane
from checkback_scheduler.worker.tick import Overtime, Tick
from checkback_scheduler.worker.turn_lane import RunTurn, TurnLane
from checkback_scheduler.worker.unprompted_lane import Crowded, UnpromptedLane

_HOLD_BACK_SECONDS = 0.1


class Worker:
    """Does a store's due work: turns, sends, checks, events and probes, each in a lane of its own.

    `start` it to run until `stop`, give it a `tick` now and then, or drive it by hand with
    `run_until_idle`. Any number of workers may share a database, since each job is leased.
    """

    def __init__(
        self,
        store: Store,
        options: WorkerOptions,
        run_turn: RunTurn,
        sender: PostSender,
        channels: Sequence[str],
        run_check: RunCheck | None = None,
        run_probe: RunProbe | None = None,
        match_event: MatchEvent | None = None,
        crowded: Crowded = lambda: False,
    ) -> None:
        self._store = store
        self._options = options
        lease = options.lease_seconds
        self._lanes: list[Lane[Any]] = [
            TurnLane(store, claims.PEOPLE, options.people_slots, lease, run_turn),
            *(SendLane(store, channel, options, sender) for channel in channels),
            *([EventLane(store, lease, match_event)] if match_event else []),
            *([CheckLane(store, options, run_check)] if run_check else []),
            *([ProbeLane(store, lease, run_probe)] if run_probe else []),
            UnpromptedLane(store, options, run_turn, crowded),
            TurnLane(store, claims.REMINDERS, options.unprompted_slots, lease, run_turn),
            TurnLane(store, claims.SUSPECTS, 1, lease, run_turn),
        ]
        self._due_times = DueTimes(store, self._lanes)
        self._ticks: set[Tick] = set()
        self._claiming: asyncio.Task[None] | None = None
        self._renewing: asyncio.Task[None] | None = None
        self._stopping = False

    def start(self) -> None:
        self._claiming = asyncio.create_task(self._claim_until_stopped())
        self._renewing = asyncio.create_task(self._renew_forever())

    async def stop(self) -> None:
        """Stop claiming, give running work some time to finish, and release the rest."""
        self._stopping = True
        self._store.database.signals.emit("work")
        if self._claiming:
            await end_tasks([self._claiming], RELEASE_SECONDS)
        for lane in self._lanes:
            lane.closing = True
        await end_tasks(self._jobs(), self._options.shutdown_seconds)
        if self._renewing:
            await end_tasks([self._renewing], 0)

    async def tick(self, seconds: float, overtime: Overtime | None = None) -> None:
        """Do what is due, and what that makes due. After `seconds`, only finish what has started.

        A turn that is cut off, by cancelling this or by `end_ticks`, uses an attempt.
        """
        self._ticks.add(tick := Tick(self._store, self._options, self._due_times, seconds))
        renewing = asyncio.create_task(self._renew_forever())
        try:
            await tick.run(overtime, lambda: bool(self._claiming and self._jobs()))
        finally:
            self._ticks.discard(tick)
            await end_tasks([renewing], 0)

    @property
    def is_ticking(self) -> bool:
        """Whether a tick is still claiming."""
        return any(tick.is_claiming for tick in self._ticks)

    async def end_ticks(self) -> None:
        await asyncio.gather(*(tick.end(self._options.shutdown_seconds) for tick in self._ticks))

    async def next_claim(self) -> datetime | None:
        """When to tick again. Unlike `next_due`, it counts leased work, and is never past."""
        return await self._due_times.next_claim()

    async def run_once(self) -> datetime | None:
        """Start what is due. Returns when to look again, unless a signal comes first."""
        due = await self._due_times.by_lane()
        now = self._store.clock.now()
        started = 0
        for lane in self._lanes:
            if lane not in due or due[lane] > now:
                lane.rest()
            elif lane.free_slots:
                started += await lane.fill()
        return now if started else min((at for at in due.values() if at > now), default=None)

    async def run_until_idle(self) -> None:
        """For a clock that stands still: do all that is due, and all that this makes due."""
        while True:
            busy = bool(self._jobs())
            again = await self.run_once()
            busy |= again is not None and again <= self._store.clock.now()  # it may have ended too
            if jobs := self._jobs():
                await asyncio.wait(jobs)
            elif not busy:
                return

    async def next_due(self) -> datetime | None:
        return min((await self._due_times.by_lane()).values(), default=None)

    def _jobs(self) -> list[asyncio.Task[None]]:
        return [task for lane in self._lanes for task in lane.running]

    async def _claim_until_stopped(self) -> None:
        with self._store.database.signals.watch("work") as signal:
            while not self._stopping:
                await wait_for(signal, await self._claim_and_plan_sleep())

    async def _claim_and_plan_sleep(self) -> float:
        poll = self._options.poll_seconds
        try:
            at = await self.run_once()
        except DatabaseUnavailable as error:
            log.warning("the database is unavailable: %s", error)
            return poll
        except Exception:
            log.exception("could not claim work")
            return poll
        if any(lane.holding_back for lane in self._lanes):
            poll = min(poll, _HOLD_BACK_SECONDS)
        return poll if at is None else min(poll, (at - self._store.clock.now()).total_seconds())

    async def _renew_forever(self) -> None:
        with self._store.database.signals.watch("stop") as signal:
            while True:
                await wait_for(signal, self._options.lease_seconds / 3)
                for lane in self._lanes:
                    try:
                        if lane.running:
                            await lane.renew()
                    except Exception as error:
                        log.warning("could not renew leases: %s", error)
