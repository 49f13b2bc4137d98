"""Spacing out what all replicas do in one place. It goes by the database's own clock."""

import sqlalchemy as sa

from checkback_scheduler.db.columns import RealNow
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import upsert
from checkback_scheduler.db.tables import notes
from checkback_scheduler.model.clock import Clock

_LONGEST_WAIT_MS = 3_600_000  # a slot that is further away means that the clock has stepped back


class Paces:
    """Each key has a next free slot, kept as a note."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def take(self, key: str, seconds: float, within: float) -> float:
        """The seconds until the next slot. If it is `within` reach, it is taken for `seconds`."""
        row = {"key": f"pace/{key}", "created_at": self._clock.now(), "value": {"next": 0}}
        this = notes.c.key == row["key"]
        async with self._database.write() as connection:
            await connection.execute(upsert(connection, notes).values(row).on_conflict_do_nothing())
            kept = await connection.scalar(sa.select(notes.c.value).where(this).with_for_update())
            now = await connection.scalar(sa.select(RealNow())) or 0
            wait = (kept or {}).get("next", 0) - now
            wait = wait if 0 < wait < _LONGEST_WAIT_MS else 0
            if wait <= within * 1000:
                row["value"] = {"next": now + wait + round(seconds * 1000)}
                await connection.execute(notes.update().where(this).values(row))
        return float(wait / 1000)
