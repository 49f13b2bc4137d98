"""Who the bot knows."""

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import follow_ups, inbox, people, records
from checkback_scheduler.reports import names
from checkback_scheduler.reports.matching import contains


async def known(database: Database, limit: int, after: str = "", text: str = "") -> list[str]:
    """The ids, in order, of those with a message, a follow-up, a record or a preference.

    `text` is part of an id, or of a name that they wrote under.
    """
    sources = [inbox.c.person, follow_ups.c.person, records.c.owner, people.c.id]
    found = [sa.select(column.label("id")).where(column > after).distinct() for column in sources]
    ids = [query.subquery().c.id for query in found]
    queries = [sa.select(id).where(contains(id, text)) for id in ids] if text else found
    if text:
        [called] = names.people_called(text).subquery().c
        queries.append(sa.select(called.label("id")).where(called > after).distinct())
    pages = [query.order_by("id").limit(limit).subquery() for query in queries]
    [id] = sa.union(*map(sa.select, pages)).subquery().c
    async with database.read() as connection:
        return list(await connection.scalars(sa.select(id).order_by(id).limit(limit)))
