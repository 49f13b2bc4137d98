"""Storing and reading named events. They are kept, so that a later watch still hears them.

An event commits first, and is matched against the watches afterwards: see `matches`. A watch
commits first too, and then reads what came before it. So one of the two sees the other.
"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import among
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import ARRIVALS, Rows
from checkback_scheduler.db.statements import ForEach, Statement
from checkback_scheduler.db.tables import arrivals, events, notes
from checkback_scheduler.mailbox import seen_keys
from checkback_scheduler.mailbox.leases import MATCH
from checkback_scheduler.model.arrival import Arrival, Event

REFUSALS_KEPT = 20

_LOCK_ID = 0x6362_6576_656E_7473  # "cbevents"
_PAGE = 10  # a body may have megabytes
_EVENTS = Rows(events, Event)
_ADD = ForEach(
    events.c["name", "text", "created_at", "kind"],
    lambda given: given.inserted_into(events).returning(events.c.position),
)
_KNOWN = Statement(sa.select(notes.c.key).where(among(notes.c.key)))
_LOCK = Statement(sa.select(sa.func.pg_advisory_xact_lock(sa.literal(_LOCK_ID, sa.BigInteger))))


@dataclass(frozen=True)
class Incoming:
    """An event to store, unless one of its keys was used before."""

    event: Event
    keys: Sequence[str]
    reserve_seconds: float = 0
    """A caller that matches it itself reserves it for so long, after which a worker does."""


async def add_all(database: Database, batch: Sequence[Incoming]) -> list[Arrival | None]:
    """None for a repeat."""
    async with database.write("work") as connection:
        await _wait_for_earlier_events(connection)
        return [await _add(connection, incoming) for incoming in batch]


async def _add(connection: AsyncConnection, incoming: Incoming) -> Arrival | None:
    event, now = incoming.event, incoming.event.created_at
    if incoming.keys and await _KNOWN.run(connection, ids=incoming.keys):
        return None
    await seen_keys.add_keys(connection, incoming.keys, now)
    [[position]] = await _ADD.run(connection, [vars(event)])
    arrival = Arrival(event.name, now, position=position, kind=event.kind, match_at=now)
    await ARRIVALS.insert(connection, [arrival])
    if incoming.reserve_seconds:
        await MATCH.extend(connection, [arrival.id], incoming.reserve_seconds)
    return arrival


async def note_refusal(database: Database, name: str, refusal: str, now: datetime) -> None:
    """Only the latest are kept, since any stranger can cause one."""
    refused = (arrivals.c.name == name) & arrivals.c.refusal.is_not(None)
    latest = sa.select(arrivals.c.number).where(refused).order_by(arrivals.c.number.desc())
    old = arrivals.c.number.not_in(latest.limit(REFUSALS_KEPT).correlate(None))
    async with database.write() as connection:
        await ARRIVALS.insert(connection, [Arrival(name, now, refusal=refusal)])
        await connection.execute(arrivals.delete().where(refused, old))


async def positions(database: Database, name: str, since: datetime, after: int) -> list[int]:
    """Of every event from that time and after that position, in order."""
    query = sa.select(events.c.position).where(
        events.c.name == name, events.c.created_at >= since, events.c.position > after
    )
    async with database.read() as connection:
        return sorted(await connection.scalars(query))


async def last_position(database: Database) -> int:
    async with database.read() as connection:
        return await connection.scalar(sa.select(sa.func.max(events.c.position))) or 0


async def unmatched(database: Database, name: str) -> list[int]:
    """The positions of those that have not been matched against the watches yet."""
    query = sa.select(arrivals.c.name, arrivals.c.position).where(arrivals.c.match_at.is_not(None))
    async with database.read() as connection:
        return sorted(at for of, at in await connection.execute(query) if of == name)


async def read(database: Database, wanted: Sequence[int]) -> AsyncIterator[Event]:
    """The events at these positions, but for any that were pruned."""
    for start in range(0, len(wanted), _PAGE):
        query = _EVENTS.select.where(events.c.position.in_(wanted[start : start + _PAGE]))
        async with database.read() as connection:
            page = await _EVENTS.read(connection, query.order_by(events.c.position))
        for event in page:
            yield event


async def _wait_for_earlier_events(connection: AsyncConnection) -> None:
    """So that positions commit in order, and a key is used once. SQLite has only one writer."""
    if connection.dialect.name != "sqlite":
        await _LOCK.run(connection)
