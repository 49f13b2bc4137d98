"""The table `notes`: keys that say "this was handled", and channels' small values."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import upsert
from checkback_scheduler.db.statements import ForEach
from checkback_scheduler.db.tables import notes
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import Json

_ADD = ForEach(
    [notes.c.key, notes.c.created_at],
    lambda given: given.inserted_into(notes).on_conflict_do_nothing().returning(notes.c.key),
)


async def add_keys(connection: AsyncConnection, keys: Sequence[str], now: datetime) -> bool:
    """Whether all of them were new."""
    rows = [{"key": key, "created_at": now} for key in sorted(set(keys))]
    return len(await _ADD.run(connection, rows)) == len(rows)


async def note_holds(connection: AsyncConnection, items: Sequence[FollowUp], now: datetime) -> None:
    """A release wipes the reason from the row, and the follow-up's story must still tell it."""
    keys = [
        f"held/{item.id}/{item.slot_at:%Y%m%d%H%M%S}/{item.reason}"
        for item in items
        if item.status == "held"
    ]
    await add_keys(connection, keys, now)


class SeenKeys:
    """Reads the keys, and keeps channels' small values. A thread's edit adds the keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def known(self, keys: Sequence[str]) -> set[str]:
        async with self._database.read() as connection:
            query = sa.select(notes.c.key).where(notes.c.key.in_(keys))
            return set(await connection.scalars(query))

    async def get(self, key: str) -> Json | None:
        async with self._database.read() as connection:
            value: Json | None = await connection.scalar(
                sa.select(notes.c.value).where(notes.c.key == key)
            )
        return value

    async def put(self, key: str, value: Json, now: datetime) -> None:
        row = {"created_at": now, "value": dict(value)}
        async with self._database.write() as connection:
            insert = upsert(connection, notes).values(key=key, **row)
            await connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))
