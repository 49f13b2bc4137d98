"""Running watches' checks. They have leases of their own, so they never hold up a turn.

A source may take a slot only while it holds fewer than are free. So one slow host gets half of
them at most, and several still leave a share for the rest.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.columns import NOW, among
from checkback_scheduler.db.rows import FOLLOW_UPS
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import follow_ups
from checkback_scheduler.mailbox import seen_keys, threads
from checkback_scheduler.mailbox.approvals.editing import end_with
from checkback_scheduler.mailbox.leases import CHECK, Queue
from checkback_scheduler.model.arrival import BURST
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.progress import ended, held, rescheduled
from checkback_scheduler.model.values import Json
from checkback_scheduler.store import Store
from checkback_scheduler.worker.lane import Lane, log, retry_while_unavailable


@dataclass(frozen=True)
class Checked:
    """A check ran. This is what the watch now holds, and what comes next."""

    watch: Json | None
    check_at: datetime | None
    """When to check again."""
    wake_at: datetime | None = None
    """When to wake the agent, if the wait is over."""
    source: str | None = None
    """For a watch that was stored without one."""


@dataclass(frozen=True)
class Held:
    """No checks until the policy changes."""

    reason: str
    policy_version: int


@dataclass(frozen=True)
class Blocked:
    """The watch may not go on, and ends."""

    reason: str


CheckOutcome = Checked | Held | Blocked
RunCheck = Callable[[FollowUp], Awaitable[CheckOutcome]]
_Job = tuple[FollowUp, str]
_TAKE = Statement(CHECK.taking.returning(*FOLLOW_UPS.columns))
_QUEUE = Queue(CHECK, follow_ups.c.check_at)
_DUE = Statement(
    _QUEUE.waiting(follow_ups.c.id, follow_ups.c.source)
    .where(follow_ups.c.check_at <= NOW)
    .where(follow_ups.c.source.is_(None) | sa.not_(among(follow_ups.c.source, "full").self_group()))
    .limit(sa.bindparam("limit", type_=sa.Integer))
    .with_for_update(skip_locked=True)
)


class CheckLane(Lane[_Job]):
    """Claims watches whose check is due, and stores each outcome."""

    def __init__(self, store: Store, options: WorkerOptions, run_check: RunCheck) -> None:
        super().__init__(store, _QUEUE, options.check_slots, options.lease_seconds)
        self._run_check = run_check
        self._finish = Batcher(self._finish_all)

    async def claim(self, limit: int) -> Sequence[_Job]:
        taken = Counter(watch.source for watch, _ in self.running.values())
        free, ids = self.free_slots, []
        full = [source for source, count in taken.items() if source and count >= free]
        async with self.store.database.write() as connection:
            due = await _DUE.run(connection, now=self.store.clock.now(), full=full, limit=limit)
            for id, source in due:
                if taken[source] < free:
                    taken[source] += 1
                    free -= 1
                    ids.append(id)
            token, rows = await CHECK.take(connection, _TAKE, ids, self.lease_seconds)
        return [(FOLLOW_UPS.value(row), token) for row in rows]

    def lease_of(self, job: _Job) -> tuple[str, str]:
        return job[0].id, job[1]

    async def run(self, job: _Job) -> None:
        watch = job[0]
        # If this is cancelled, the watch is stored as it was.
        checked: CheckOutcome = Checked(watch.watch, watch.check_at)
        try:
            checked = await self._run_check(watch)
        except Exception:
            ids = {"thread_id": watch.thread, "follow_up_ids": [watch.id]}
            log.exception("check failed", extra=ids)
            checked = Checked(watch.watch, self.store.clock.now() + timedelta(minutes=1))
        finally:
            await retry_while_unavailable(lambda: self._finish((job, checked)))

    async def _finish_all(self, batch: Sequence[tuple[_Job, CheckOutcome]]) -> list[None]:
        async with self.store.database.write() as connection:
            locked = await threads.lock(connection, {job[0].thread for job, _ in batch})
            query = sa.select(follow_ups.c.check_token, *FOLLOW_UPS.columns).where(
                follow_ups.c.id.in_([job[0].id for job, _ in batch])
            )
            rows = await connection.execute(query.with_for_update())
            current = {(row.id, row[0]): FollowUp(*row[1:]) for row in rows}
            now = self.store.clock.now()
            changed = [
                (watch, _apply(watch, checked, now, rung=watch.ring != job[0].ring))
                for job, checked in batch
                if (watch := current.get(self.lease_of(job)))
            ]
            await FOLLOW_UPS.save(connection, [new for _, new in changed])
            await seen_keys.note_holds(connection, [new for _, new in changed], now)
            await end_with(connection, [new for _, new in changed if new.finished_at], now)
            await CHECK.release(connection, [watch.id for watch, _ in changed])
            if any((a.next_at, a.reason) != (b.next_at, b.reason) for a, b in changed):
                await threads.refresh_due(connection, locked)
        return [None] * len(batch)


def _apply(watch: FollowUp, checked: CheckOutcome, now: datetime, rung: bool) -> FollowUp:
    """If it was `rung` during this look, the look may be too old, so another follows."""
    if watch.status not in ("pending", "held") or watch.check_at is None:
        return replace(watch, check_at=None)  # it was cancelled, or its deadline came, meanwhile
    if isinstance(checked, Blocked):
        return ended(watch, now, "blocked", checked.reason)
    if isinstance(checked, Held):
        return replace(held(watch, checked.reason, checked.policy_version), check_at=None)
    check_at = checked.check_at
    if rung and check_at:
        check_at = min(check_at, now + BURST)
    if check_at and check_at >= watch.due_at:  # the wake takes the last look
        check_at = None
    source = watch.source or checked.source
    watch = replace(watch, watch=checked.watch, check_at=check_at, source=source)
    return rescheduled(watch, checked.wake_at, checked.wake_at) if checked.wake_at else watch
