"""Forgetting a person. Only their id stays, so that catching up skips what they wrote."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db import tables
from checkback_scheduler.db.columns import mentions, one_of
from checkback_scheduler.db.rows import APPROVALS, FOLLOW_UPS
from checkback_scheduler.db.tables import follow_ups, inbox, outbox, transcript, turns
from checkback_scheduler.mailbox import people, threads
from checkback_scheduler.mailbox.approvals.editing import ThreadApprovals
from checkback_scheduler.mailbox.erasing import traces
from checkback_scheduler.mailbox.erasing.traces import Traces
from checkback_scheduler.model import progress
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import Json, TurnRecord

# These are found by the rows of other tables, and so go before them.
_FIRST = (tables.shown, transcript, outbox)


async def preview(connection: AsyncConnection, person: str) -> dict[str, int]:
    counts = Counter[str]()
    for id in await _as_known(connection, person):
        found = await traces.find(connection, id, await traces.threads_of(connection, id))
        counts.update(await traces.count(connection, found))
    return dict(counts)


async def forget(connection: AsyncConnection, person: str, now: datetime) -> dict[str, int]:
    """Returns the same counts as `preview`."""
    counts = Counter[str]()
    for id in await _as_known(connection, person):
        counts.update(await _forget(connection, id, now))
    return dict(counts)


async def _as_known(connection: AsyncConnection, person: str) -> list[str]:
    """With any id under which they had a thread before it was known to be theirs."""
    c, owner = tables.aliases.c, tables.threads.c.owner
    query = sa.select(c.id).where(c.person == person, c.id != person, c.id == owner).distinct()
    return [person, *await connection.scalars(query)]


async def _forget(connection: AsyncConnection, person: str, now: datetime) -> dict[str, int]:
    locked = await threads.lock(connection, await traces.threads_of(connection, person))
    found = await traces.find(connection, person, list(locked))
    counts = await traces.count(connection, found)
    unsent = sa.select(outbox.c.turn).where(found.rows[outbox], outbox.c.finished_at.is_(None))
    unanswered = set(await connection.scalars(unsent)) & {turn.id for turn in found.shared_turns}

    await _withdraw_approvals(connection, found, now)
    for table in dict.fromkeys([*_FIRST, *found.rows]):
        await connection.execute(table.delete().where(found.rows[table]))
    for turn in found.shared_turns:
        await _erase_text(connection, turn, person, now)
    await _clear_threads(connection, found)
    for document in traces.CHANNEL_DOCUMENTS:
        await _remove_name(connection, document, found)
    blank = {"timezone": None, "quiet_hours": None, "private_thread": None}
    await people.change(connection, person, {**blank, "forgotten_at": now})

    await _answer_again(connection, found.threads, unanswered, now)
    await _free_stranded(connection, found.threads, now)
    await threads.refresh_due(connection, found.threads)
    return counts


async def _withdraw_approvals(connection: AsyncConnection, found: Traces, now: datetime) -> None:
    """Others' requests stay, but none runs on this person's word or for their follow-up."""
    c = tables.approvals.c
    theirs = c.follow_up.in_(sa.select(follow_ups.c.id).where(found.rows[follow_ups]))
    unfinished = one_of(c.thread, found.threads) & c.finished_at.is_(None)
    # One that is about to be deleted may have lifted the quiet hours of someone else's follow-up.
    ending = theirs | (c.decided_by == found.person) | found.rows[tables.approvals]
    for each in await APPROVALS.where(connection, unfinished, ending):
        await ThreadApprovals(connection, each.thread, now).withdraw([each], Reason.FORGOTTEN)


async def _erase_text(
    connection: AsyncConnection, turn: TurnRecord, person: str, now: datetime
) -> None:
    """Its cost stays, and so do the ids by which others' stories find it."""
    here = sa.select(follow_ups.c.id).where(follow_ups.c.thread == turn.thread)
    ids = list(await connection.scalars(here))

    def bare(call: Json) -> Json:
        named = " ".join(id for id in ids if id in str(call.get("result")))
        return {"name": call.get("name"), "ok": call.get("ok"), "arguments": {}, "result": named}

    erased = turns.update().values(
        calls=[bare(call) for call in turn.calls],
        detail=turn.detail if turn.outcome == "capped" else "",
        person=None if turn.person == person else turn.person,
        erased_at=now,
    )
    await connection.execute(erased.where(turns.c.id == turn.id))
    c = follow_ups.c
    remembers_it = mentions(c.last_run, turn.id)
    await connection.execute(
        follow_ups.update().where(c.thread == turn.thread, remembers_it).values(last_run=None)
    )


async def _clear_threads(connection: AsyncConnection, found: Traces) -> None:
    update, c = tables.threads.update(), tables.threads.c
    # A turn that is running has read their text, and must not write it back.
    await connection.execute(update.where(one_of(c.id, found.threads)).values(stops=c.stops + 1))
    await connection.execute(update.where(found.titles_and_zones).values(title="", timezone=None))
    # The row that would have ended a pause is gone.
    emptied = update.values(channel_state={}, paused_at=None, paused_until=None, last_notice=None)
    await connection.execute(emptied.where(one_of(c.id, found.private_threads)))


async def _remove_name(
    connection: AsyncConnection, document: sa.Column[Any], found: Traces
) -> None:
    table = document.table
    query = sa.select(table.c.id, document).where(found.named_in(document))
    for id, value in (await connection.execute(query)).all():
        cleaned = _without(value, traces.keys_of(found.person))
        await connection.execute(
            sa.update(table).where(table.c.id == id).values({document: cleaned})
        )


def _without(value: Any, keys: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {key: _without(each, keys) for key, each in value.items() if key not in keys}
    return [_without(each, keys) for each in value] if isinstance(value, list) else value


async def _answer_again(
    connection: AsyncConnection, thread_ids: list[str], turn_ids: set[str], now: datetime
) -> None:
    """Others' messages may have been waiting for a reply that was deleted."""
    await connection.execute(
        transcript.delete().where(
            one_of(transcript.c.thread, thread_ids),
            one_of(transcript.c.turn, turn_ids),
            transcript.c.source.in_(["person", "notification"]),
        )
    )
    await connection.execute(
        inbox.update()
        .where(one_of(inbox.c.thread, thread_ids), one_of(inbox.c.turn, turn_ids))
        .values(status="pending", finished_at=None, next_at=now, attempts=0, turn=None)
    )


async def _free_stranded(connection: AsyncConnection, thread_ids: list[str], now: datetime) -> None:
    """Others' follow-ups may have been waiting for a post that was deleted."""
    posts, c = outbox.c, follow_ups.c
    unsent = sa.exists().where(
        posts.thread == c.thread, posts.finished_at.is_(None), posts.turn == c.turn
    )
    found = await FOLLOW_UPS.where(
        connection, one_of(c.thread, thread_ids), c.finished_at.is_(None), ~unsent
    )
    freed = [
        progress.ended(item, now, "done", item.reason)  # it had a post of its own
        if item.post_as_is
        else progress.rescheduled(item, item.slot_at, now)
        for item in found
        if item.delivering
    ]
    await FOLLOW_UPS.save(connection, freed)
