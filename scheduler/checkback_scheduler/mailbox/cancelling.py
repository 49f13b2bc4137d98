"""Calling off follow-ups and unsent posts. The caller holds the thread's lock."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.rows import FOLLOW_UPS, TURNS
from checkback_scheduler.db.tables import follow_ups, inbox, outbox, transcript
from checkback_scheduler.mailbox import confirmations
from checkback_scheduler.mailbox.approvals.editing import end_with
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.progress import ended
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import Status


async def active_follow_ups(connection: AsyncConnection, thread: str) -> list[FollowUp]:
    query = FOLLOW_UPS.select.where(
        follow_ups.c.thread == thread, follow_ups.c.finished_at.is_(None)
    )
    return await FOLLOW_UPS.read(connection, query.order_by(follow_ups.c.due_at, follow_ups.c.id))


async def cancel_follow_ups(
    connection: AsyncConnection, thread: str, ids: Collection[str], now: datetime, reason: Reason
) -> list[FollowUp]:
    active = await active_follow_ups(connection, thread)
    cancelled = [ended(item, now, "cancelled", reason) for item in active if item.id in ids]
    await FOLLOW_UPS.save(connection, cancelled)
    await end_with(connection, cancelled, now)
    await drop_posts_for(connection, thread, active, ids, now)
    await confirmations.refresh(connection, thread, [item.id for item in cancelled], now)
    return cancelled


async def drop_posts_for(
    connection: AsyncConnection,
    thread: str,
    active: Collection[FollowUp],
    ids: Collection[str],
    now: datetime,
    reason: Reason = Reason.FOLLOW_UP_CHANGED,
) -> None:
    """Drop these follow-ups' unsent posts, unless one also answers another input."""
    theirs = {item.turn for item in active if item.id in ids and item.turn}
    shared = {item.turn for item in active if item.id not in ids}
    # A follow-up names only its latest turn, and a repeat's earlier posts may be waiting too.
    unsent = sa.select(outbox.c.turn).where(
        outbox.c.thread == thread, outbox.c.finished_at.is_(None)
    )
    if waiting := await TURNS.where(connection, TURNS.table.c.id.in_(unsent)):
        others = {item.id for item in active if item.id not in ids}
        inputs = [id for turn in waiting for id in turn.inputs]
        others.update(await connection.scalars(sa.select(inbox.c.id).where(inbox.c.id.in_(inputs))))
        theirs |= {turn.id for turn in waiting if any(id in ids for id in turn.inputs)}
        shared |= {turn.id for turn in waiting if others.intersection(turn.inputs)}
    await end_posts(connection, thread, theirs - shared, now, "cancelled", reason)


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
    ending = await connection.execute(
        outbox.update()
        .where(outbox.c.thread == thread, outbox.c.finished_at.is_(None), outbox.c.turn.in_(turns))
        .values(status=status, reason=reason, finished_at=now, next_at=None, held_under=None)
        .returning(outbox.c.turn, outbox.c.text)
    )
    if unsent := ending.all():
        affected, texts = zip(*unsent, strict=True)
        await connection.execute(
            transcript.update()
            .where(transcript.c.thread == thread, transcript.c.turn.in_(set(affected)))
            .where(transcript.c.source.in_(["agent", "notice"]))
            # An entry with a note is a template, which may have gone though the rest has not.
            .where((transcript.c.note == "") | transcript.c.text.in_(texts))
            .values(source="unsent")
        )
