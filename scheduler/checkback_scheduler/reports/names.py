"""What people and destinations are called, where their platform has said."""

from collections.abc import Iterable

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import inbox, threads
from checkback_scheduler.reports.matching import contains

_IDS_A_QUERY = 100
_HAS_LABEL = threads.c.destination_label.is_not(None)


async def of(database: Database, ids: Iterable[str | None]) -> dict[str, str]:
    """The name on a person's latest message, or on a destination's newest thread."""
    wanted = sorted({id for id in ids if id})
    found: dict[str, str] = {}
    async with database.read() as connection:
        for start in range(0, len(wanted), _IDS_A_QUERY):
            some = wanted[start : start + _IDS_A_QUERY]
            row = (await connection.execute(sa.select(*map(_name_of, some)))).one()
            found |= {id: name for id, name in zip(some, row, strict=True) if name}
    return found


def people_called(text: str) -> sa.Select[str]:
    """Those who wrote under a name with this in it."""
    named = sa.select(inbox.c.person, inbox.c.name).where(inbox.c.person.is_not(None))
    return _called(named, text.removeprefix("@") or text)


def destinations_called(text: str) -> sa.Select[str]:
    labelled = sa.select(threads.c.destination, threads.c.destination_label).where(_HAS_LABEL)
    return _called(labelled, text)


def _called(pairs: sa.Select[str, str], text: str) -> sa.Select[str]:
    id, name = pairs.distinct().subquery().c
    return sa.select(id).where(*(contains(name, word) for word in text.split()))


def _name_of(id: str) -> sa.ColumnElement[str]:
    person = sa.select(inbox.c.name).where(inbox.c.person == id, inbox.c.name != "")
    place = sa.select(threads.c.destination_label).where(threads.c.destination == id, _HAS_LABEL)
    return sa.func.coalesce(
        person.order_by(inbox.c.created_at.desc()).limit(1).scalar_subquery(),
        place.order_by(threads.c.created_at.desc()).limit(1).scalar_subquery(),
    )
