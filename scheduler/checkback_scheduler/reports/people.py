"""Who the bot knows."""

from collections.abc import Collection

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import follow_ups, inbox, people, records


async def known(database: Database, limit: int, after: str = "", text: str = "") -> list[str]:
    """The ids, in order, of those with a message, a follow-up, a record or a preference.

    `text` is part of an id, or of a name that they wrote under.
    """
    sources = [(c, c) for c in (inbox.c.person, follow_ups.c.person, records.c.owner, people.c.id)]
    pages = [
        sa.select(column.label("id"))
        .where(column > after, *([searched.icontains(text, autoescape=True)] if text else []))
        .distinct()
        .order_by(column)
        .limit(limit)
        .subquery()
        for column, searched in sources + ([(inbox.c.person, inbox.c.name)] if text else [])
    ]
    [id] = sa.union(*map(sa.select, pages)).subquery().c
    async with database.read() as connection:
        return list(await connection.scalars(sa.select(id).order_by(id).limit(limit)))


async def names(database: Database, ids: Collection[str]) -> dict[str, str]:
    """The name on each one's latest message, where it had one."""
    ordered = list(ids)
    if not ordered:
        return {}
    latest = sa.select(inbox.c.name).order_by(inbox.c.created_at.desc()).limit(1)
    query = sa.select(*(latest.where(inbox.c.person == id).scalar_subquery() for id in ordered))
    async with database.read() as connection:
        found = (await connection.execute(query)).one()
    return {id: name for id, name in zip(ordered, found, strict=True) if name}
