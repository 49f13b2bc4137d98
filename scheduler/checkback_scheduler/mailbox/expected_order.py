"""Reading follow-ups in the order of `expected_at`, the time that people are shown.

That is `due_at` for most rows and `asked_for` for a far date. Each kind is read by its own index
and the two pages are merged, so a page costs the same however many rows there are.
"""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.rows import FOLLOW_UPS
from checkback_scheduler.db.tables import follow_ups
from checkback_scheduler.model.values import FollowUp

_c = follow_ups.c
# `FollowUp.expected_at > due_at`, in SQL.
_FAR = sa.and_(
    _c.asked_for.is_not(None),
    _c.asked_for > _c.due_at,
    _c.asked_for >= _c.slot_at,
    _c.watch.is_(None),
    _c.status != "done",
)


async def read(
    connection: AsyncConnection,
    query: sa.Select[Any],
    limit: int | None,
    after: tuple[datetime, str] | None = None,
    latest_first: bool = False,
) -> list[FollowUp]:
    """`after` is the last row's expected time and id."""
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
