"""Keeping the posts that confirmed follow-ups true. The caller holds the thread's lock."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import mentions
from checkback_scheduler.db.rows import OUTBOX
from checkback_scheduler.db.tables import outbox
from checkback_scheduler.model.values import REFRESH, OutboxPost


async def refresh(
    connection: AsyncConnection, thread: str, ids: Collection[str], now: datetime
) -> None:
    """Queue an edit of each post that confirmed one of these. An unsent one is written later."""
    if not ids:
        return
    query = sa.select(outbox.c.id).where(
        outbox.c.thread == thread,
        outbox.c.status.in_(["running", "done"]),
        sa.or_(*(mentions(outbox.c.data, f'"{id}"') for id in ids)),
    )
    edits = [
        OutboxPost(thread, post, now, now, role="cleanup", data=REFRESH)
        for post in await connection.scalars(query)
    ]
    await OUTBOX.insert(connection, edits)
