"""The thread's row: its lock, and the due times derived from its other rows.

Every write to a thread's rows locks the thread first and calls `refresh_due` last. Without the
lock, PostgreSQL loses a wake-up when one transaction schedules while another recomputes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import ONE, among, unindexed
from checkback_scheduler.db.rows import THREADS
from checkback_scheduler.db.statements import ForEach, Statement
from checkback_scheduler.db.tables import follow_ups, inbox, outbox, threads
from checkback_scheduler.model.values import Thread


@dataclass(frozen=True)
class Locked:
    """A thread's row, as read under its lock."""

    thread: Thread
    turn_token: str | None
    message_waiting: bool


def _active(table: sa.Table, column: Any, *conditions: Any) -> sa.Select[Any]:
    of_thread = table.c.thread == threads.c.id
    query = sa.select(column).where(of_thread, table.c.finished_at.is_(None), *conditions)
    return query.correlate(threads)


POST_ORDER = unindexed(outbox.c.position)
# A held post steps aside, until its time if it has one. Any other keeps those behind it waiting.
_is_held = outbox.c.status == "held"
NEXT_POST = (
    _active(outbox, outbox.c.position, ~_is_held | outbox.c.next_at.is_not(None))
    .order_by(sa.case((_is_held, outbox.c.next_at)).nulls_first(), POST_ORDER)
    .limit(ONE)
)

# A held message must not keep the thread's follow-ups waiting behind it.
_goes_first = (inbox.c.kind == "message") & (inbox.c.status != "held")
_message_at = _active(inbox, sa.func.min(inbox.c.next_at), _goes_first)
_wakes = sa.union_all(
    _active(inbox, inbox.c.next_at, ~_goes_first), _active(follow_ups, follow_ups.c.next_at)
).subquery()
DUE_TIMES = {
    "message_at": _message_at.scalar_subquery(),
    "wake_at": sa.select(sa.func.min(_wakes.c.next_at)).scalar_subquery(),
    "send_at": NEXT_POST.with_only_columns(outbox.c.next_at).scalar_subquery(),
}
_REFRESH = Statement(threads.update().where(among(threads.c.id)).values(DUE_TIMES))
_TOUCH = Statement(threads.update().where(among(threads.c.id)).values(title=threads.c.title))
_CREATE = ForEach(
    THREADS.columns,
    lambda new: new.inserted_into(threads).on_conflict_do_nothing().returning(threads.c.id),
)
_SAVE = THREADS.saving(**DUE_TIMES)
_SAVE_AND_RELEASE = THREADS.saving(turn_token=sa.null(), turn_until=sa.null(), **DUE_TIMES)


def _locking(*columns: sa.Column[Any]) -> Statement:
    """Always in the order of ids, so that two batches cannot deadlock."""
    query = sa.select(threads.c.id, *columns).where(among(threads.c.id))
    return Statement(query.order_by(threads.c.id).with_for_update())


_LOCK = _locking(*THREADS.columns[1:], threads.c.turn_token, threads.c.message_at)
_LOCK_FOR_SENDING = _locking(threads.c.send_token)


async def lock(connection: AsyncConnection, ids: Collection[str]) -> dict[str, Locked]:
    rows = await _LOCK.run(connection, ids=ids)
    return {row[0]: Locked(THREADS.value(row), row[-2], row[-1] is not None) for row in rows}


async def lock_for_sending(
    connection: AsyncConnection, ids: Collection[str]
) -> dict[str, str | None]:
    """The same lock. Returns each thread's send token."""
    return {row[0]: row[1] for row in await _LOCK_FOR_SENDING.run(connection, ids=ids)}


async def refresh_due(connection: AsyncConnection, ids: Collection[str]) -> None:
    if ids:
        await _REFRESH.run(connection, ids=ids)


async def touch(connection: AsyncConnection, ids: Collection[str]) -> None:
    """Count a change that open pages show, and that moves no due time."""
    await _TOUCH.run(connection, ids=ids)


async def lock_or_create(connection: AsyncConnection, new: Thread) -> Thread:
    """The stored thread with this one's id, locked. If there is none, this one is stored."""
    locked = await lock(connection, [new.id])
    if not locked and await _CREATE.run(connection, [vars(new)]):
        return new
    [row] = (locked or await lock(connection, [new.id])).values()
    return row.thread


async def save(connection: AsyncConnection, thread: Thread) -> None:
    """Includes `refresh_due`."""
    await _SAVE.run(connection, [vars(thread)])


async def save_and_release(connection: AsyncConnection, changed: Sequence[Thread]) -> None:
    """Also gives up the turn's lease."""
    await _SAVE_AND_RELEASE.run(connection, [vars(thread) for thread in changed])
