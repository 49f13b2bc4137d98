"""Spacing out what all replicas do in one place. It goes by the database's own clock."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import sqlalchemy as sa

from checkback_scheduler.db.columns import RealNow
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import upsert
from checkback_scheduler.db.tables import notes
from checkback_scheduler.model.clock import Clock

_LONGEST_WAIT_MS = 3_600_000  # a slot that is further away means that the clock has stepped back


class Paces:
    """Each key has a next free slot, or the times of its latest uses, kept as a note."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def take(self, key: str, seconds: float, within: float) -> float:
        """The seconds until the next slot. If it is `within` reach, it is taken for `seconds`."""
        async with self._note(key) as (kept, now):
            wait = kept.get("next", 0) - now
            wait = wait if 0 < wait < _LONGEST_WAIT_MS else 0
            if wait <= within * 1000:
                kept["next"] = now + wait + round(seconds * 1000)
        return float(wait / 1000)

    async def take_one_of(self, key: str, most: int, seconds: float) -> float:
        """0 if fewer than `most` were taken in so many seconds. Else the seconds until then."""
        span = round(seconds * 1000)
        async with self._note(key) as (kept, now):
            taken = [at for at in kept.get("taken", ()) if now - span < at <= now]
            if len(taken) >= most:
                return float((taken[-most] + span - now) / 1000)
            kept["taken"] = [*taken, now]
        return 0

    @asynccontextmanager
    async def _note(self, key: str) -> AsyncIterator[tuple[dict[str, Any], int]]:
        """Its locked value, which is stored if it is changed, and the time in milliseconds."""
        row = {"key": f"pace/{key}", "created_at": self._clock.now(), "value": {}}
        this = notes.c.key == row["key"]
        async with self._database.write() as connection:
            await connection.execute(upsert(connection, notes).values(row).on_conflict_do_nothing())
            kept = await connection.scalar(sa.select(notes.c.value).where(this).with_for_update())
            value = dict(kept or {})
            yield value, await connection.scalar(sa.select(RealNow())) or 0
            if value != kept:
                await connection.execute(notes.update().where(this).values(row | {"value": value}))
