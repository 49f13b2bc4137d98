"""People's preferences, and forgetting a person."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler import tables, threads
from checkback_scheduler.cancelling import cancel_follow_ups
from checkback_scheduler.rows import upsert
from checkback_scheduler.tables import follow_ups, people

# A post, a turn or a transcript row carries the person whom it answered, and may quote them.
_THEIRS = {
    "follow_ups": follow_ups.c.person,
    "messages": tables.inbox.c.person,
    "transcript_entries": tables.transcript.c.person,
    "web_messages": tables.shown.c.person,
    "posts": tables.outbox.c.person,
    "turns": tables.turns.c.person,
    "records": tables.records.c.owner,
}


async def change(connection: AsyncConnection, person: str, changes: Mapping[str, Any]) -> None:
    insert = upsert(connection, people).values(id=person, **changes)
    await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes))


async def count_traces(connection: AsyncConnection, person: str) -> dict[str, int]:
    counts = {}
    for name, column in _THEIRS.items():
        counts[name] = await connection.scalar(sa.select(sa.func.count()).where(column == person))
    preferences = sa.func.count(people.c.timezone) + sa.func.count(people.c.quiet_hours)
    counts["preferences"] = await connection.scalar(
        sa.select(preferences).where(people.c.id == person)
    )
    return {name: count or 0 for name, count in counts.items()}


async def forget(connection: AsyncConnection, person: str, now: datetime) -> dict[str, int]:
    """Delete their rows. Only their id stays, so that catching up skips what they wrote."""
    thread_rows = tables.threads
    theirs = sa.union(
        sa.select(thread_rows.c.id).where(thread_rows.c.owner == person),
        *(
            sa.select(c.table.c.thread).where(c == person)
            for c in _THEIRS.values()
            if "thread" in c.table.c
        ),
    )
    ids = list(await threads.lock(connection, (await connection.scalars(theirs)).all()))
    counts = await count_traces(connection, person)
    active = sa.select(follow_ups.c.thread, follow_ups.c.id).where(
        follow_ups.c.person == person, follow_ups.c.finished_at.is_(None)
    )
    for thread, id in (await connection.execute(active)).all():
        await cancel_follow_ups(connection, thread, [id], now, "forgotten")
    for column in _THEIRS.values():
        await connection.execute(sa.delete(column.table).where(column == person))
    await connection.execute(tables.passes.delete().where(tables.passes.c.person == person))
    # A turn that is running has read their text, and must not write it back.
    interrupted = thread_rows.update().values(stops=thread_rows.c.stops + 1)
    await connection.execute(interrupted.where(thread_rows.c.id.in_(ids)))
    untitled = thread_rows.update().values(title="", timezone=None)
    await connection.execute(untitled.where(thread_rows.c.owner == person))
    blank = {"timezone": None, "quiet_hours": None, "private_thread": None}
    await change(connection, person, {**blank, "forgotten_at": now})
    await threads.refresh_due(connection, ids)
    return counts
