"""Who did what, and when."""

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import AUDIT
from checkback_scheduler.db.tables import audit
from checkback_scheduler.model.values import AuditEntry


async def actions(
    database: Database, limit: int, before: int | None = None, **equal: str
) -> dict[int, AuditEntry]:
    """By position, the latest first. `equal` filters by column; blank means any."""
    query = sa.select(audit.c.position, *AUDIT.columns).where(
        *(audit.c[name] == value for name, value in equal.items() if value)
    )
    if before is not None:
        query = query.where(audit.c.position < before)
    async with database.read() as connection:
        rows = await connection.execute(query.order_by(audit.c.position.desc()).limit(limit))
        return {row[0]: AuditEntry(*row[1:]) for row in rows}
