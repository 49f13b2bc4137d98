"""Small JSON documents that tools keep."""

from collections.abc import Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import RECORDS, upsert
from checkback_scheduler.db.tables import records
from checkback_scheduler.model.values import Record


async def write(connection: AsyncConnection, changed: Sequence[Record]) -> None:
    # Sorted, so that two commits cannot deadlock.
    for record in sorted(changed, key=lambda record: (record.collection, record.id)):
        if record.value is None:
            same = (records.c.collection == record.collection) & (records.c.id == record.id)
            await connection.execute(records.delete().where(same))
        else:
            insert = upsert(connection, records).values(vars(record))
            new = {"value": record.value, "owner": record.owner}
            await connection.execute(
                insert.on_conflict_do_update(index_elements=["collection", "id"], set_=new)
            )


class RecordStore:
    """Reads records, and writes them outside a turn."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, **equal: str | None) -> list[Record]:
        query = RECORDS.select.where(
            *(records.c[k] == v for k, v in equal.items() if v is not None)
        )
        async with self._database.read() as connection:
            return await RECORDS.read(
                connection, query.order_by(records.c.collection, records.c.id)
            )

    async def write(self, record: Record) -> None:
        async with self._database.write() as connection:
            await write(connection, [record])
