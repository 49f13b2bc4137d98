"""Calling off follow-ups and unsent posts. The caller holds the thread's lock."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.progress import ended
from checkback_scheduler.rows import FOLLOW_UPS
from checkback_scheduler.tables import follow_ups, outbox, transcript
from checkback_scheduler.values import FollowUp, Status


async def active_follow_ups(connection: AsyncConnection, thread: str) -> list[FollowUp]:
    query = FOLLOW_UPS.select.where(
        follow_ups.c.thread == thread, follow_ups.c.finished_at.is_(None)
    )
    return await FOLLOW_UPS.read(connection, query.order_by(follow_ups.c.due_at, follow_ups.c.id))


async def cancel_follow_ups(
    connection: AsyncConnection, thread: str, ids: Collection[str], now: datetime, reason: str
) -> list[FollowUp]:
    active = await active_follow_ups(connection, thread)
    cancelled = [ended(item, now, "cancelled", reason) for item in active if item.id in ids]
    await FOLLOW_UPS.save(connection, cancelled)
    await drop_posts_for(connection, thread, active, ids, now)
    return cancelled


async def drop_posts_for(
    connection: AsyncConnection,
    thread: str,
    active: Collection[FollowUp],
    ids: Collection[str],
    now: datetime,
) -> None:
    """Drop these follow-ups' unsent posts, unless one also answers another follow-up."""
    theirs = {item.turn for item in active if item.id in ids and item.turn}
    shared = {item.turn for item in active if item.id not in ids}
    await end_posts(connection, thread, theirs - shared, now, "cancelled", "follow_up_changed")


async def end_posts(
    connection: AsyncConnection,
    thread: str,
    turns: Collection[str | None],
    now: datetime,
    status: Status,
    reason: str,
) -> None:
    """End these turns' unsent posts, and keep the agent from believing that it sent them."""
    if not turns:
        return
    unsent = await connection.scalars(
        outbox.update()
        .where(outbox.c.thread == thread, outbox.c.finished_at.is_(None), outbox.c.turn.in_(turns))
        .values(status=status, reason=reason, finished_at=now, next_at=None, held_under=None)
        .returning(outbox.c.turn)
    )
    if affected := set(unsent):
        await connection.execute(
            transcript.update()
            .where(transcript.c.thread == thread, transcript.c.turn.in_(affected))
            .where(transcript.c.source.in_(["agent", "notice"]))
            .values(source="unsent")
        )
