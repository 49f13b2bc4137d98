"""People's preferences, and forgetting a person."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db import tables
from checkback_scheduler.db.rows import FOLLOW_UPS, upsert
from checkback_scheduler.db.tables import follow_ups, people
from checkback_scheduler.mailbox import threads
from checkback_scheduler.mailbox.cancelling import cancel_follow_ups
from checkback_scheduler.model import progress
from checkback_scheduler.model.reasons import Reason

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
# A notice that belongs to someone else, such as the answer to `list`, may quote their follow-ups.
_NOTICES = {
    "transcript_entries": tables.transcript.c.source.in_(["notice", "unsent"]),
    "web_messages": tables.shown.c.role == "notice",
    "posts": tables.outbox.c.role == "notice",
}


async def change(connection: AsyncConnection, person: str, changes: Mapping[str, Any]) -> None:
    insert = upsert(connection, people).values(id=person, **changes)
    await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes))


async def count_traces(connection: AsyncConnection, person: str) -> dict[str, int]:
    counts: dict[str, Any] = {}
    for name, column in _THEIRS.items():
        counts[name] = await connection.scalar(sa.select(sa.func.count()).where(column == person))
    for name in _NOTICES:
        quoting = sa.select(sa.func.count()).select_from(_THEIRS[name].table)
        counts[name] += await connection.scalar(quoting.where(_quoting(name, person)))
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
        await cancel_follow_ups(connection, thread, [id], now, Reason.FORGOTTEN)
    for name in _NOTICES:
        await connection.execute(sa.delete(_THEIRS[name].table).where(_quoting(name, person)))
    for column in _THEIRS.values():
        await connection.execute(sa.delete(column.table).where(column == person))
    await _free_stranded(connection, ids, now)
    await connection.execute(tables.passes.delete().where(tables.passes.c.person == person))
    # A turn that is running has read their text, and must not write it back.
    interrupted = thread_rows.update().values(stops=thread_rows.c.stops + 1)
    await connection.execute(interrupted.where(thread_rows.c.id.in_(ids)))
    untitled = thread_rows.update().values(title="", timezone=None)
    await connection.execute(untitled.where(thread_rows.c.owner == person))
    blank = {"timezone": None, Reason.QUIET_HOURS: None, "private_thread": None}
    await change(connection, person, {**blank, "forgotten_at": now})
    await threads.refresh_due(connection, ids)
    return counts


def _quoting(name: str, person: str) -> sa.ColumnElement[bool]:
    notices, theirs = _THEIRS[name].table.c, follow_ups.c.person == person
    names_one = sa.exists().where(
        theirs, follow_ups.c.thread == notices.thread, notices.text.contains(follow_ups.c.id)
    )
    nearby = notices.thread.in_(sa.select(follow_ups.c.thread).where(theirs))
    return nearby & _NOTICES[name] & notices.person.is_distinct_from(person) & names_one


async def _free_stranded(connection: AsyncConnection, thread_ids: list[str], now: datetime) -> None:
    """Others' follow-ups may have been waiting for a post that was deleted."""
    outbox, c = tables.outbox.c, follow_ups.c
    unsent = sa.exists().where(
        outbox.thread == c.thread, outbox.finished_at.is_(None), outbox.turn == c.turn
    )
    found = await FOLLOW_UPS.where(
        connection, c.thread.in_(thread_ids), c.finished_at.is_(None), ~unsent
    )
    freed = [
        progress.ended(item, now, "done", item.reason)  # it had a post of its own
        if item.post_as_is
        else progress.rescheduled(item, item.slot_at, now)
        for item in found
        if item.delivering
    ]
    await FOLLOW_UPS.save(connection, freed)
