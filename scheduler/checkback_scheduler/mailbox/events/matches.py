"""Which watches an event can concern, and storing what it did to them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import among, one_of
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import ARRIVALS, FOLLOW_UPS
from checkback_scheduler.db.statements import ForEach, Statement
from checkback_scheduler.db.tables import follow_ups, matches
from checkback_scheduler.mailbox import threads
from checkback_scheduler.model.arrival import Arrival
from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.follow_up import FollowUp

_c = follow_ups.c
_WAITING = (_c.event == sa.bindparam("name")) & _c.finished_at.is_(None)
_NEXT_PATHS = Statement(
    sa.select(sa.func.min(_c.event_paths)).where(_WAITING, _c.event_paths > sa.bindparam("after"))
)
_IDLE = Statement(
    FOLLOW_UPS.select.where(among(_c.id), _c.finished_at.is_(None), _c.status != "running")
)
_KEEP = ForEach(matches.c, lambda given: given.inserted_into(matches).on_conflict_do_nothing())

Change = Callable[[FollowUp], FollowUp | None]
"""From a watch as it is under its thread's lock to how it should be stored. None leaves it."""


@dataclass(frozen=True)
class Effect:
    """What an event does to some watches."""

    watches: Sequence[FollowUp]
    change: Change


@dataclass(frozen=True)
class Matched:
    """An event, with the watches that it wakes and those that it sends to look."""

    arrival: Arrival
    wake: Effect
    ring: Effect


async def tested_paths(database: Database, name: str) -> list[str]:
    """Each `event_paths` of this event's watches. It steps through the index, and skips repeats."""
    found = [""]
    async with database.read() as connection:
        while paths := (await _NEXT_PATHS.run(connection, name=name, after=found[-1]))[0][0]:
            found.append(paths)
    return found[1:]


async def candidates(
    database: Database, name: str, values: Mapping[str, Collection[str] | None]
) -> list[FollowUp]:
    """The watches that test no paths, and those whose `event_values` are among the event's.

    `values` are by `event_paths`. None stands for any.
    """
    groups = [_c.event_paths.is_(None)] + [
        (_c.event_paths == paths) & (sa.true() if its is None else one_of(_c.event_values, its))
        for paths, its in values.items()
        if its is None or its
    ]
    found = []
    async with database.read() as connection:
        for group in groups:
            waiting = _c.event == name, _c.finished_at.is_(None)
            found += await FOLLOW_UPS.where(connection, *waiting, group)
    return found


async def settle_all(database: Database, batch: Sequence[Matched]) -> list[Arrival]:
    """A watch that is running is not changed: it reads its matches before any later turn."""
    watches = [watch for each in batch for watch in (*each.wake.watches, *each.ring.watches)]
    async with database.write("work") as connection:
        await threads.lock(connection, {watch.thread for watch in watches})
        settled = [await _settle(connection, each) for each in batch]
        await ARRIVALS.save(connection, settled)
    return settled


async def _settle(connection: AsyncConnection, matched: Matched) -> Arrival:
    arrival = matched.arrival
    kept = [(each.id, arrival.position or 0) for each in matched.wake.watches]
    await _keep(connection, kept, arrival.created_at)
    woken, rung = await _apply(connection, matched.wake), await _apply(connection, matched.ring)
    await threads.refresh_due(connection, {each.thread for each in woken})
    return replace(arrival, match_at=None, woke=len(woken), rang=len(rung))


async def keep(database: Database, follow_up: str, positions: Sequence[int], now: datetime) -> None:
    """Note matches that a watch found by reading earlier events."""
    if positions:
        async with database.write() as connection:
            await _keep(connection, [(follow_up, position) for position in positions], now)


async def of(database: Database, follow_up: str) -> set[int]:
    query = sa.select(matches.c.position).where(matches.c.follow_up == follow_up)
    async with database.read() as connection:
        return set(await connection.scalars(query))


async def _apply(connection: AsyncConnection, effect: Effect) -> list[FollowUp]:
    if not effect.watches:
        return []
    current = await FOLLOW_UPS.fetch(connection, _IDLE, ids=[each.id for each in effect.watches])
    changed = [each for each in map(effect.change, current) if each]
    await FOLLOW_UPS.save(connection, changed)
    return changed


async def _keep(
    connection: AsyncConnection, pairs: Sequence[tuple[str, int]], now: datetime
) -> None:
    rows = [{"follow_up": id, "position": at, "created_at": now} for id, at in sorted(pairs)]
    await _KEEP.run(connection, rows)
