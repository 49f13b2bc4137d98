"""Named events. They are kept, so that a watch that is stored a moment later still hears them.

`add` wakes the watches that it can see. A new watch reads what came before it, once. Both take
one lock first: so either `add` sees the watch, or the watch sees the event.
"""

from collections.abc import AsyncIterator, Callable
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import FOLLOW_UPS
from checkback_scheduler.db.tables import events, follow_ups
from checkback_scheduler.mailbox import seen_keys, threads
from checkback_scheduler.model.values import FollowUp

_LOCK_ID = 0x6362_6576_656E_7473  # "cbevents"
_PAGE = 50

Wake = Callable[[FollowUp], FollowUp | None]
"""The watch as it should be stored, or None if it goes on waiting."""


async def add(
    database: Database, name: str, text: str, now: datetime, key: str | None, wake: Wake
) -> int | None:
    """How many watches it woke, or None if the key was used before."""
    async with database.write("work") as connection:
        await _take_lock(connection)
        if key and not await seen_keys.add_keys(connection, [key], now):
            return None
        await connection.execute(events.insert().values(name=name, text=text, created_at=now))
        waiting = [follow_ups.c.event == name, follow_ups.c.finished_at.is_(None)]
        theirs = await connection.scalars(sa.select(follow_ups.c.thread).where(*waiting))
        locked = list(await threads.lock(connection, set(theirs)))
        # One that is running reads the events again before any later turn.
        watches = await FOLLOW_UPS.where(
            connection, *waiting, follow_ups.c.thread.in_(locked), follow_ups.c.status != "running"
        )
        woken = [watch for watch in map(wake, watches) if watch]
        await FOLLOW_UPS.save(connection, woken)
        await threads.refresh_due(connection, {watch.thread for watch in woken})
    return len(woken)


async def read(
    database: Database, name: str, since: datetime, after: int
) -> AsyncIterator[tuple[int, str]]:
    """Positions and texts, oldest first."""
    query = sa.select(events.c.position, events.c.text).order_by(events.c.position).limit(_PAGE)
    query = query.where(events.c.name == name, events.c.created_at >= since)
    while True:
        async with database.write() as connection:
            await _take_lock(connection)
            page = (await connection.execute(query.where(events.c.position > after))).all()
        for after, text in page:
            yield after, text
        if len(page) < _PAGE:
            return


async def _take_lock(connection: AsyncConnection) -> None:
    """Until the transaction ends. SQLite's one writer has it already."""
    if connection.dialect.name != "sqlite":
        lock_id = sa.literal(_LOCK_ID, sa.BigInteger)
        await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(lock_id)))
