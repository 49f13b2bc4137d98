"""Finding and counting follow-ups."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import among
from checkback_scheduler.db.rows import FOLLOW_UPS
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import follow_ups, threads
from checkback_scheduler.model.follow_up import FollowUp

_c = follow_ups.c
_ACTIVE = _c.finished_at.is_(None)
# `FollowUp.armed`, in SQL.
_ARMED = sa.and_(
    _ACTIVE,
    _c.next_at.is_not(None) | _c.held_under.is_not(None),
    (_c.status != "running") | _c.every_minutes.is_not(None) | _c.cron.is_not(None),
)
# `FollowUp.expected_at > due_at`, in SQL.
_FAR = sa.and_(
    _c.asked_for.is_not(None),
    _c.asked_for > _c.due_at,
    _c.asked_for >= _c.slot_at,
    _c.watch.is_(None),
    _c.status != "done",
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
        return await in_order_shown(connection, query, limit, after)
    if after:
        query = query.where(_c.due_at >= after[0], (_c.due_at > after[0]) | (_c.id > after[1]))
    return await FOLLOW_UPS.read(connection, query.order_by(_c.due_at, _c.id).limit(limit))


async def in_order_shown(
    connection: AsyncConnection,
    query: sa.Select[Any],
    limit: int | None,
    after: tuple[datetime, str] | None = None,
    latest_first: bool = False,
) -> list[FollowUp]:
    """By `expected_at`, which is `due_at` for most rows and `asked_for` for a far date.

    Each kind is read by its own index and the two pages are merged, so that no query sorts the
    table. `after` is the last row's expected time and id.
    """
    found = []
    for time, kind in ((_c.due_at, ~_FAR), (_c.asked_for, _FAR)):
        page = query.where(kind)
        if after and latest_first:
            page = page.where(time <= after[0], (time < after[0]) | (_c.id < after[1]))
        elif after:
            page = page.where(time >= after[0], (time > after[0]) | (_c.id > after[1]))
        order = (time.desc(), _c.id.desc()) if latest_first else (time, _c.id)
        found += await FOLLOW_UPS.read(connection, page.order_by(*order).limit(limit))
    once = {item.id: item for item in found}.values()  # A row may change kind between the reads.
    return sorted(once, key=lambda item: (item.expected_at, item.id), reverse=latest_first)[:limit]


async def active_in(connection: AsyncConnection, thread_ids: Sequence[str]) -> list[FollowUp]:
    return await FOLLOW_UPS.fetch(connection, _ACTIVE_IN, ids=thread_ids)


async def count_armed(connection: AsyncConnection, column: str, value: str, at_most: int) -> int:
    armed = sa.select(_c.id).where(_c[column] == value, _ARMED).limit(at_most).subquery()
    return await connection.scalar(sa.select(sa.func.count()).select_from(armed)) or 0
