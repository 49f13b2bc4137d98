"""The thread's row: its lock, and the due times derived from its other rows.

Every write to a thread's rows locks the thread first and calls `refresh_due` last. Without the
lock, PostgreSQL loses a wake-up when one transaction schedules while another recomputes.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.rows import THREADS
from checkback_scheduler.tables import follow_ups, inbox, outbox, threads
from checkback_scheduler.values import Thread


@dataclass(frozen=True)
class Locked:
    thread: Thread
    turn_token: str | None
    send_token: str | None
    message_waiting: bool


def _active(table: sa.Table, column: Any, *conditions: Any) -> sa.Select[Any]:
    of_thread = table.c.thread == threads.c.id
    query = sa.select(column).where(of_thread, table.c.finished_at.is_(None), *conditions)
    return query.correlate(threads)


# A held post steps aside; any other keeps those behind it waiting.
NEXT_POST = (
    _active(outbox, outbox.c.position, outbox.c.status != "held")
    .order_by(outbox.c.position)
    .limit(1)
)

# A held message must not keep the thread's follow-ups waiting behind it.
_goes_first = (inbox.c.kind == "message") & (inbox.c.status != "held")
_message_at = _active(inbox, sa.func.min(inbox.c.next_at), _goes_first)
_notified_at = _active(inbox, sa.func.min(inbox.c.next_at), ~_goes_first).scalar_subquery()
_follow_up_at = _active(follow_ups, sa.func.min(follow_ups.c.next_at)).scalar_subquery()
_IDS = threads.c.id.in_(sa.bindparam("ids", expanding=True))
_REFRESH = (
    threads.update()
    .where(_IDS)
    .values(
        message_at=_message_at.scalar_subquery(),
        wake_at=sa.case(
            (_notified_at < _follow_up_at, _notified_at),
            else_=sa.func.coalesce(_follow_up_at, _notified_at),
        ),
        send_at=NEXT_POST.with_only_columns(outbox.c.next_at).scalar_subquery(),
    )
)
# Always in the order of ids, so that two batches cannot deadlock.
_LOCK = (
    sa.select(threads.c.turn_token, threads.c.send_token, threads.c.message_at, *THREADS.columns)
    .where(_IDS)
    .order_by(threads.c.id)
    .with_for_update()
)


async def lock(connection: AsyncConnection, ids: Collection[str]) -> dict[str, Locked]:
    rows = await connection.execute(_LOCK, {"ids": list(ids)})
    return {row.id: Locked(Thread(*row[3:]), row[0], row[1], row[2] is not None) for row in rows}


async def refresh_due(connection: AsyncConnection, ids: Collection[str]) -> None:
    await connection.execute(_REFRESH, {"ids": list(ids)})
