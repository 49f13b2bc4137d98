"""Who did what, and when."""

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import AUDIT
from checkback_scheduler.db.tables import audit
from checkback_scheduler.model.values import AuditEntry
from checkback_scheduler.reports import names
from checkback_scheduler.reports.matching import contains


async def actions(
    database: Database, limit: int, before: int | None = None, actor: str = "", **equal: str
) -> dict[int, AuditEntry]:
    """By position, the latest first. `actor` is part of an id or a name; `equal` is by column."""
    query = sa.select(audit.c.position, *AUDIT.columns).where(
        *(audit.c[name] == value for name, value in equal.items() if value)
    )
    if actor:
        called = audit.c.actor.in_(names.people_called(actor))
        query = query.where(contains(audit.c.actor, actor) | called)
    if before is not None:
        query = query.where(audit.c.position < before)
    async with database.read() as connection:
        rows = await connection.execute(query.order_by(audit.c.position.desc()).limit(limit))
        return {row[0]: AuditEntry(*row[1:]) for row in rows}
