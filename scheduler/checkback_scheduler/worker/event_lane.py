"""Matching stored events against the watches, after their senders have been answered."""

from collections.abc import Awaitable, Callable, Sequence

from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.db.rows import ARRIVALS
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import arrivals
from checkback_scheduler.mailbox.leases import MATCH, Queue
from checkback_scheduler.model.arrival import Arrival
from checkback_scheduler.store import Store
from checkback_scheduler.worker.lane import Lane, log

MatchEvent = Callable[[Arrival], Awaitable[object]]
"""It must end with `matches.settle_all`. Doing that twice is harmless."""

_SLOTS = 16
_TAKE = Statement(MATCH.taking.returning(*ARRIVALS.columns))
_Job = tuple[Arrival, str]


class EventLane(Lane[_Job]):
    """One that could not be matched keeps its lease, and is tried again when that lapses."""

    def __init__(self, store: Store, lease_seconds: float, match: MatchEvent) -> None:
        super().__init__(store, Queue(MATCH, arrivals.c.match_at), _SLOTS, lease_seconds)
        self._match = match

    async def claim(self, limit: int) -> Sequence[_Job]:
        async with self.store.database.write() as connection:
            ids = await self.queue.lock_due(connection, self.store.clock.now(), limit)
            token, rows = await MATCH.take(connection, _TAKE, ids, self.lease_seconds)
        return [(ARRIVALS.value(row), token) for row in rows]

    def lease_of(self, job: _Job) -> tuple[str, str]:
        return job[0].id, job[1]

    async def run(self, job: _Job) -> None:
        try:
            await self._match(job[0])
        except DatabaseUnavailable:
            pass  # the worker logs it
        except Exception:
            log.exception("could not match an event")
