"""What the web channel has shown. Rows are added under the thread's lock, so in order."""

import sqlalchemy as sa

from checkback_scheduler import threads
from checkback_scheduler.database import Database
from checkback_scheduler.rows import SHOWN, THREADS, upsert
from checkback_scheduler.tables import shown
from checkback_scheduler.values import Shown, Thread


class Feed:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, message: Shown) -> None:
        """Adding the same id again changes nothing."""
        async with self._database.write("shown") as connection:
            await threads.lock(connection, [message.thread])
            insert = upsert(connection, shown).on_conflict_do_nothing()
            await connection.execute(insert, vars(message))

    async def after(self, thread: str, position: int, limit: int) -> list[tuple[int, Shown]]:
        query = sa.select(shown.c.position, *SHOWN.columns).where(
            shown.c.thread == thread, shown.c.position > position
        )
        async with self._database.read() as connection:
            rows = await connection.execute(query.order_by(shown.c.position).limit(limit))
            return [(row[0], Shown(*row[1:])) for row in rows]

    async def threads(self, owner: str | None, offset: int, limit: int) -> list[Thread]:
        """Web threads, the newest first: everyone's, or one person's."""
        c = THREADS.table.c
        query = THREADS.select.where(c.channel == "web", *([c.owner == owner] if owner else []))
        query = query.order_by(c.created_at.desc(), c.id).offset(offset).limit(limit)
        async with self._database.read() as connection:
            return await THREADS.read(connection, query)
