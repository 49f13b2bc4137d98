"""When the lanes next have work. It is read from the queues that they claim from."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from checkback_scheduler.db.columns import NOW, ONE
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.mailbox.leases import Queue
from checkback_scheduler.store import Store
from checkback_scheduler.worker.lane import Lane

_LEASES_READ: sa.ColumnElement[int] = sa.literal_column("500")


class DueTimes:
    """Answers for all of a worker's lanes in one query."""

    def __init__(self, store: Store, lanes: Sequence[Lane[Any]]) -> None:
        self.lanes = lanes
        self._store = store
        self._free = Statement(sa.select(*(lane.queue.next_due() for lane in lanes)))

    async def by_lane(self) -> dict[Lane[Any], datetime]:
        """Of the work that nobody holds a lease on."""
        async with self._store.database.read() as connection:
            [times] = await self._free.run(connection)
        return {lane: at for lane, at in zip(self.lanes, times, strict=True) if at}

    async def next_claim(self) -> datetime | None:
        """The first time, from now on, at which a claim can succeed if nothing else is written.

        Work under a lease counts from the lease's end, since its holder may have died.
        """
        async with self._store.database.read() as connection:
            [row] = await self._with_leases.run(connection, now=self._store.clock.now())
        now, count = self._store.clock.now(), len(self.lanes)
        # A lease goes by the database's clock, so only its remainder means anything on ours.
        lapses = [
            now + timedelta(milliseconds=left + 1) for left in row[:count] if left is not None
        ]
        times = [*lapses, *filter(None, row[count:])]
        return max(min(times), now) if times else None

    @cached_property
    def _with_leases(self) -> Statement:
        queues = [lane.queue for lane in self.lanes]
        parts = (_shortest_lease, _first_ahead, Queue.next_due)
        return Statement(sa.select(*(part(queue) for part in parts for queue in queues)))


def _first_ahead(queue: Queue) -> sa.ScalarSelect[Any]:
    """Leased or not: the lease may be gone by then."""
    query = sa.select(queue.due_at).where(queue.due_at > NOW, *queue.conditions)
    return query.order_by(queue.due_at).limit(ONE).scalar_subquery()


def _shortest_lease(queue: Queue) -> sa.ScalarSelect[Any]:
    """The milliseconds until a row that is due will be free."""
    due = sa.select(queue.lease.milliseconds_left.label("remainder")).where(
        queue.due_at <= NOW, *queue.conditions
    )
    first = due.order_by(queue.due_at).limit(_LEASES_READ).subquery()
    return sa.select(sa.func.min(first.c.remainder, type_=sa.BigInteger)).scalar_subquery()
