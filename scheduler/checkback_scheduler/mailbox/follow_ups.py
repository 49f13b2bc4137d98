"""Finding and counting follow-ups."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import among
from checkback_scheduler.db.rows import FOLLOW_UPS
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import follow_ups, threads
from checkback_scheduler.mailbox import expected_order
from checkback_scheduler.model.values import FollowUp

_c = follow_ups.c
_ACTIVE = _c.finished_at.is_(None)
# `FollowUp.armed`, in SQL.
_ARMED = sa.and_(
    _ACTIVE,
    _c.next_at.is_not(None) | _c.held_under.is_not(None),
    (_c.status != "running") | _c.every_minutes.is_not(None) | _c.cron.is_not(None),
)
_ACTIVE_IN = Statement(
    FOLLOW_UPS.select.where(among(_c.thread), _ACTIVE).order_by(
        _c.thread, _c.due_at, _c.instruction
    )
)


async def find(
    connection: AsyncConnection,
    *,
    active: bool = False,
    destination: str | None = None,
    after: tuple[datetime, str] | None = None,
    limit: int | None = None,
    as_shown: bool = False,
    **equal: str | None,
) -> list[FollowUp]:
    """Soonest first. `equal` filters by column; `after` is the last row's time and id.

    The time is `due_at`, or `as_shown` it is `expected_at`.
    """
    query = FOLLOW_UPS.select.where(*(_c[k] == v for k, v in equal.items() if v is not None))
    if active:
        query = query.where(_ACTIVE)
    if destination:
        there = sa.select(threads.c.id).where(threads.c.destination == destination)
        query = query.where(_c.thread.in_(there))
    if as_shown:
        return await expected_order.read(connection, query, limit, after)
    if after:
        query = query.where(_c.due_at >= after[0], (_c.due_at > after[0]) | (_c.id > after[1]))
    return await FOLLOW_UPS.read(connection, query.order_by(_c.due_at, _c.id).limit(limit))


async def active_in(connection: AsyncConnection, thread_ids: Sequence[str]) -> list[FollowUp]:
    return await FOLLOW_UPS.fetch(connection, _ACTIVE_IN, ids=thread_ids)


async def count_armed(connection: AsyncConnection, column: str, value: str, at_most: int) -> int:
    armed = sa.select(_c.id).where(_c[column] == value, _ARMED).limit(at_most).subquery()
    return await connection.scalar(sa.select(sa.func.count()).select_from(armed)) or 0
