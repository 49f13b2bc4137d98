"""Taking destinations in turn while there is a backlog, so that one's rush delays no other."""

import time
from collections import Counter, deque
from collections.abc import Iterable

import sqlalchemy as sa

from checkback_scheduler.db.columns import NOW
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import threads
from checkback_scheduler.store import Store

SECONDS_BETWEEN_SURVEYS = 0.25


def _due_destinations() -> sa.Select[tuple[str]]:
    """It steps through an index from one destination to the next, however many threads each has."""
    name, waits = threads.c.destination, threads.c.wake_at.is_not(None)
    first = sa.select(sa.func.min(name).label("name")).where(waits).cte(recursive=True)
    after = sa.select(sa.func.min(name)).where(waits, name > first.c.name).scalar_subquery()
    each = first.union_all(sa.select(after).select_from(first).where(first.c.name.is_not(None)))
    at = sa.select(sa.func.min(threads.c.wake_at)).where(waits, name == each.c.name)
    return sa.select(each.c.name).where(at.scalar_subquery() <= NOW).order_by(at.scalar_subquery())


_DUE = Statement(_due_destinations())


class Rotation:
    """The destinations with work due. One more place is for the oldest work, wherever it is."""

    def __init__(self, store: Store, just_served: Iterable[str | None]) -> None:
        self._store = store
        self._next: deque[str | None] = deque(dict.fromkeys([None, *just_served]))
        self._survey_at = 0.0

    async def shares(self, slots: int) -> dict[str, int]:
        if time.monotonic() >= self._survey_at:
            await self._survey()
        chosen = Counter(self._next[index % len(self._next)] for index in range(slots))
        self._next.rotate(-slots)
        return {destination: share for destination, share in chosen.items() if destination}

    async def _survey(self) -> None:
        async with self._store.database.read() as connection:
            due = [row[0] for row in await _DUE.run(connection, now=self._store.clock.now())]
        known, kept = set(self._next), {None, *due}
        newcomers = [destination for destination in due if destination not in known]
        self._next = deque([*newcomers, *(each for each in self._next if each in kept)])
        self._survey_at = time.monotonic() + SECONDS_BETWEEN_SURVEYS
