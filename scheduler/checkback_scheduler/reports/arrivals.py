"""What was lately sent to an event."""

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import ARRIVALS
from checkback_scheduler.db.tables import arrivals, follow_ups
from checkback_scheduler.model.arrival import Arrival


async def latest(database: Database, name: str, limit: int, refused: bool = False) -> list[Arrival]:
    """The latest first: those that were stored, or those that were not."""
    which = arrivals.c.refusal.is_not(None) if refused else arrivals.c.refusal.is_(None)
    query = ARRIVALS.select.where(arrivals.c.name == name, which)
    async with database.read() as connection:
        return await ARRIVALS.read(
            connection, query.order_by(arrivals.c.number.desc()).limit(limit)
        )


async def watches_by_event(database: Database) -> dict[str, int]:
    """How many wait on each."""
    c = follow_ups.c
    query = sa.select(c.event, sa.func.count()).where(c.event.is_not(None), c.finished_at.is_(None))
    async with database.read() as connection:
        return dict((await connection.execute(query.group_by(c.event))).all())
