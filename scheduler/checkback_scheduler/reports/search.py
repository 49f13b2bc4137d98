"""Finding follow-ups, each with its thread."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import one_of
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import FOLLOW_UPS, THREADS
from checkback_scheduler.db.tables import follow_ups, threads
from checkback_scheduler.mailbox.follow_ups import in_order_shown
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import ACTIVE, Thread
from checkback_scheduler.reports import names
from checkback_scheduler.reports.matching import contains

_c = follow_ups.c


@dataclass(frozen=True)
class Listed:
    """A follow-up with its thread."""

    follow_up: FollowUp
    thread: Thread


@dataclass(frozen=True)
class Filter:
    """Blank means any."""

    status: str = ""
    """A status, or `active`."""
    kind: str = ""
    """`once`, `repeat` or `watch`."""
    channel: str = ""
    agent: str = ""
    person: str = ""
    thread: str = ""
    text: str = ""
    """An id, or a person's or a destination's name; or words, outside confidential threads."""

    @property
    def soonest_first(self) -> bool:
        return self.status in ("active", *ACTIVE)


async def search(
    database: Database, wanted: Filter, limit: int, after: tuple[datetime, str] | None = None
) -> list[Listed]:
    """In the order of the times shown. `after` is the last row's expected time and id."""
    conditions = _conditions(wanted)
    async with database.read() as connection:
        if wanted.text:
            conditions.append(await _matches(connection, wanted.text))
        query = FOLLOW_UPS.select.where(*conditions)
        found = await in_order_shown(connection, query, limit, after, not wanted.soonest_first)
        return await _with_threads(connection, found)


async def listed(
    connection: AsyncConnection, conditions: Sequence[Any], order: Sequence[Any], limit: int
) -> list[Listed]:
    query = FOLLOW_UPS.select.where(*conditions).order_by(*order).limit(limit)
    return await _with_threads(connection, await FOLLOW_UPS.read(connection, query))


async def _with_threads(connection: AsyncConnection, found: Sequence[FollowUp]) -> list[Listed]:
    homes = await threads_by_id(connection, [item.thread for item in found])
    return [Listed(item, homes[item.thread]) for item in found]


async def threads_by_id(connection: AsyncConnection, ids: Sequence[str]) -> dict[str, Thread]:
    return {t.id: t for t in await THREADS.where(connection, threads.c.id.in_(set(ids)))}


async def threads_of(database: Database, ids: Sequence[str]) -> dict[str, Thread]:
    if not ids:
        return {}
    async with database.read() as connection:
        return await threads_by_id(connection, ids)


async def existing(database: Database, ids: Collection[str]) -> set[str]:
    """Those of these follow-ups that have not been pruned or forgotten."""
    async with database.read() as connection:
        return set(await connection.scalars(sa.select(_c.id).where(_c.id.in_(ids))))


async def confidential(database: Database, ids: Collection[str]) -> set[str]:
    """Those of these threads whose text is private."""
    query = sa.select(threads.c.id).where(threads.c.id.in_(ids), threads.c.confidential)
    async with database.read() as connection:
        return set(await connection.scalars(query))


def _conditions(wanted: Filter) -> list[Any]:
    conditions: list[Any] = [
        _c[name] == value
        for name in ("agent", "person", "thread")
        if (value := getattr(wanted, name))
    ]
    if wanted.status:
        conditions.append(_c.status.in_(ACTIVE if wanted.status == "active" else [wanted.status]))
    if wanted.channel:
        conditions.append(_c.thread.startswith(f"{wanted.channel}:", autoescape=True))
    if wanted.kind:
        repeats = _c.every_minutes.is_not(None) | _c.cron.is_not(None)
        watches = _c.watch.is_not(None) | _c.event.is_not(None)
        kinds = {"once": ~repeats & ~watches, "repeat": repeats & ~watches, "watch": watches}
        conditions.append(kinds[wanted.kind])
    return conditions


async def _matches(connection: AsyncConnection, text: str) -> sa.ColumnElement[bool]:
    """Whether a confidential follow-up is found must not depend on what it says."""
    people = list(await connection.scalars(names.people_called(text)))
    places = list(await connection.scalars(names.destinations_called(text)))
    said = _c.instruction + " " + sa.func.coalesce(_c.key, "")
    every_word = [contains(said, word) for word in text.split()]
    public = sa.exists().where(threads.c.id == _c.thread, ~threads.c.confidential)
    there = sa.select(threads.c.id).where(
        (sa.func.lower(threads.c.destination) == text.lower())
        | one_of(threads.c.destination, places)
    )
    return sa.or_(
        _c.id == text.lower(),
        sa.func.lower(_c.person) == text.lower(),
        one_of(_c.person, people),
        _c.thread == text,
        _c.thread.in_(there),
        sa.and_(*every_word, public),
    )
