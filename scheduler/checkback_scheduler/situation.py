"""What a turn reads before it starts. Turns that start together share the queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler import follow_ups
from checkback_scheduler.claims import Claim
from checkback_scheduler.rows import PEOPLE, TRANSCRIPT
from checkback_scheduler.tables import people, threads, transcript
from checkback_scheduler.values import Entry, FollowUp, Person

HISTORY_ENTRIES = 60
# The window's start moves in steps, so that a provider's cached prefix lasts several turns.
_WINDOW_STEP = 20


@dataclass(frozen=True)
class Situation:
    history: Sequence[Entry]
    active: Sequence[FollowUp]
    people: dict[str, Person]


async def load(connection: AsyncConnection, claims: Sequence[Claim]) -> list[Situation]:
    ids = [claim.thread.id for claim in claims]
    history = await _recent_entries(
        connection, [c.thread.id for c in claims if c.thread.last_entry]
    )
    active = defaultdict(list)
    for follow_up in await follow_ups.active_in(connection, ids):
        active[follow_up.thread].append(follow_up)
    persons = {item.person for claim in claims for item in claim.inputs if item.person}
    known = await PEOPLE.where(connection, people.c.id.in_(persons)) if persons else []
    by_id = {person.id: person for person in known}
    return [Situation(history[id], active[id], by_id) for id in ids]


async def _recent_entries(
    connection: AsyncConnection, ids: Sequence[str]
) -> dict[str, list[Entry]]:
    entries = defaultdict(list)
    if ids:
        start = (threads.c.last_entry - HISTORY_ENTRIES) // _WINDOW_STEP * _WINDOW_STEP
        query = (
            sa.select(transcript.c.thread, *TRANSCRIPT.columns)
            .join_from(threads, transcript, transcript.c.thread == threads.c.id)
            .where(threads.c.id.in_(ids), transcript.c.number > start)
            .order_by(transcript.c.number)
        )
        for row in await connection.execute(query):
            entries[row[0]].append(Entry(*row[1:]))
    return entries
