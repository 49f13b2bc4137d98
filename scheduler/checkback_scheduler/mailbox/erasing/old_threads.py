"""Pruning what a thread's own row keeps of people: its title, their names and their zone."""

from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db import tables
from checkback_scheduler.db.columns import mentions, one_of
from checkback_scheduler.db.database import Database
from checkback_scheduler.mailbox import threads

_t = tables.threads.c


def is_waiting(thread: sa.Column[str]) -> sa.ColumnElement[bool]:
    """A thread with work ahead keeps its history: that work will need it."""
    return sa.or_(
        *(sa.exists().where(t.c.thread == thread, t.c.finished_at.is_(None)) for t in tables.WORK)
    )


async def prune(database: Database, before: datetime, limit: int) -> int:
    """Clear up to `limit` threads. Returns how many were found."""
    old_title = (_t.title != "") & (sa.func.coalesce(_t.titled_at, _t.created_at) < before)
    has_names = mentions(_t.channel_state, '"people": {"')
    # A private thread's zone is a preference. Another's is just that of whoever wrote last.
    has_zone = _t.owner.is_(None) & _t.timezone.is_not(None)
    forsaken = (
        (has_names | has_zone)
        & (sa.func.coalesce(_t.person_wrote_at, _t.created_at) < before)
        & ~sa.exists().where(tables.transcript.c.thread == _t.id)
    )
    query = sa.select(_t.id, _t.channel_state, old_title, forsaken).where(
        old_title | forsaken, ~is_waiting(_t.id)
    )
    async with database.read() as connection:  # no index serves it, so it must not block writers
        ids = list(await connection.scalars(query.limit(limit)))
    if not ids:
        return 0
    async with database.write() as connection:
        await threads.lock(connection, ids)
        for id, state, untitle, unname in await connection.execute(query.where(one_of(_t.id, ids))):
            update = tables.threads.update().where(_t.id == id)
            if untitle:
                await connection.execute(update.values(title="", titled_at=None))
            if unname:
                zone = sa.case((_t.owner.is_not(None), _t.timezone))
                nameless = _without_people(state)
                await connection.execute(update.values(channel_state=nameless, timezone=zone))
    return len(ids)


def _without_people(value: object) -> object:
    if isinstance(value, dict):
        return {
            key: {} if key == "people" and isinstance(each, dict) else _without_people(each)
            for key, each in value.items()
        }
    return [_without_people(each) for each in value] if isinstance(value, list) else value
