"""What a turn reads before it starts. Turns that start together share the queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import among
from checkback_scheduler.db.rows import PEOPLE, TRANSCRIPT
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import people, threads, transcript
from checkback_scheduler.mailbox import follow_ups
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import Person, TranscriptEntry

HISTORY_ENTRIES = 60
# The window's start moves in steps, so that a provider's cached prefix lasts several turns.
_WINDOW_STEP = 20
_window_start = (threads.c.last_entry - HISTORY_ENTRIES) // _WINDOW_STEP * _WINDOW_STEP
_RECENT = Statement(
    sa.select(*TRANSCRIPT.columns, transcript.c.thread)
    .join_from(threads, transcript, transcript.c.thread == threads.c.id)
    .where(among(threads.c.id), transcript.c.number > _window_start)
    # Always true. With both bounds, PostgreSQL expects few rows and reads only those.
    .where(transcript.c.number <= threads.c.last_entry)
    .order_by(transcript.c.number)
)
_PEOPLE = Statement(PEOPLE.select.where(among(people.c.id)))


@dataclass(frozen=True)
class ThreadSnapshot:
    """A thread's recent history, its active follow-ups, and the people behind its inputs."""

    history: Sequence[TranscriptEntry]
    active: Sequence[FollowUp]
    people: dict[str, Person]


async def load(connection: AsyncConnection, claims: Sequence[Claim]) -> list[ThreadSnapshot]:
    ids = [claim.thread.id for claim in claims]
    history = await _recent_entries(
        connection, [c.thread.id for c in claims if c.thread.last_entry]
    )
    active = defaultdict(list)
    for follow_up in await follow_ups.active_in(connection, ids):
        active[follow_up.thread].append(follow_up)
    persons = {item.person for claim in claims for item in claim.inputs if item.person}
    known = await PEOPLE.fetch(connection, _PEOPLE, ids=persons) if persons else []
    by_id = {person.id: person for person in known}
    return [ThreadSnapshot(history[id], active[id], by_id) for id in ids]


async def _recent_entries(
    connection: AsyncConnection, ids: Sequence[str]
) -> dict[str, list[TranscriptEntry]]:
    entries = defaultdict(list)
    if ids:
        for row in await _RECENT.run(connection, ids=ids):
            entries[row[-1]].append(TRANSCRIPT.value(row))
    return entries
