"""Finding approvals, and the posts that show them."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import mentions, one_of
from checkback_scheduler.db.rows import APPROVALS, OUTBOX
from checkback_scheduler.db.tables import approvals, outbox
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.values import OutboxPost

_c = approvals.c


async def find(
    connection: AsyncConnection,
    *,
    unfinished: bool = False,
    ids: Collection[str] | None = None,
    after: tuple[datetime, str] | None = None,
    latest_first: bool = False,
    limit: int | None = None,
    **equal: str | None,
) -> list[Approval]:
    """Oldest first. `equal` filters by column; `after` is the last row's `created_at` and id."""
    query = APPROVALS.select.where(*(_c[k] == v for k, v in equal.items() if v is not None))
    if unfinished:
        query = query.where(_c.finished_at.is_(None))
    if ids is not None:
        query = query.where(one_of(_c.id, ids))
    if after:
        place = sa.tuple_(_c.created_at, _c.id)
        query = query.where(place < after if latest_first else place > after)
    order = (_c.created_at.desc(), _c.id.desc()) if latest_first else (_c.created_at, _c.id)
    return await APPROVALS.read(connection, query.order_by(*order).limit(limit))


async def requests_of(connection: AsyncConnection, approval: Approval) -> list[OutboxPost]:
    """The posts that put it before its thread, sent or not."""
    names_it = mentions(outbox.c.data, f'"{approval.id}"')
    return await OUTBOX.where(connection, outbox.c.thread == approval.thread, names_it)
