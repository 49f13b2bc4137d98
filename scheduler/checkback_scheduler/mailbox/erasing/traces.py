"""Finding all that is stored about a person. The preview counts what forgetting then deletes."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db import tables
from checkback_scheduler.db.columns import one_of
from checkback_scheduler.db.rows import TURNS
from checkback_scheduler.db.tables import follow_ups, inbox, outbox, people, threads, transcript
from checkback_scheduler.model.values import TurnRecord

Condition = sa.ColumnElement[bool]

# Any table whose rows name a thread and a person, so that a new one is not overlooked.
_OF_THREADS = [t for t in tables.metadata.sorted_tables if {"thread", "person"} <= set(t.c.keys())]
_KINDS = {
    follow_ups: "follow_ups",
    inbox: "messages",
    transcript: "transcript_entries",
    tables.shown: "web_messages",
    outbox: "posts",
    tables.turns: "turns",
    tables.approvals: "approvals",
    tables.records: "records",
    tables.passes: "sign_ins",
    tables.thread_tokens: "sign_ins",
}
# What channels and watches wrote, in which they may keep people's names and words by id.
CHANNEL_DOCUMENTS = (threads.c.channel_state, inbox.c.data, outbox.c.data, follow_ups.c.watch)


@dataclass(frozen=True)
class Traces:
    """Where one person is found."""

    person: str
    private_threads: list[str]
    """Everything in these goes, whoever wrote it."""
    threads: list[str]
    """Every thread that has a trace of them."""
    shared_turns: list[TurnRecord]
    """Turns that read their text but served someone else too. These lose only their text."""
    rows: dict[sa.Table, Condition]
    """What is deleted."""

    @property
    def titles_and_zones(self) -> Condition:
        """A shared thread has the zone of whoever wrote last, which may be them."""
        c = threads.c
        filled = (c.title != "") | c.timezone.is_not(None)
        return filled & one_of(c.id, self.threads) & (c.owner.is_(None) | (c.owner == self.person))

    @property
    def thread_details(self) -> Condition:
        """The threads whose own row has their title, zone or name."""
        c = threads.c
        has_state = one_of(c.id, self.private_threads) & (c.channel_state != {})
        return self.titles_and_zones | has_state | self.named_in(c.channel_state)

    def named_in(self, document: sa.Column[Any]) -> Condition:
        return one_of(_thread_of(document), self.threads) & _naming(document, self.person)


async def find(connection: AsyncConnection, person: str, found: list[str]) -> Traces:
    """`found` is from `threads_of`, the one search that reads whole tables."""
    private = list(await connection.scalars(_private_threads(person)))
    shared = await _shared_turns(connection, person, set(found) - set(private))
    rows: dict[sa.Table, Condition] = {
        t: (t.c.person == person) | one_of(t.c.thread, private) for t in _OF_THREADS
    }
    rows[tables.turns] &= ~one_of(tables.turns.c.id, [turn.id for turn in shared])
    for table, quoting in _quotations(person, shared).items():
        rows[table] |= quoting
    rows = {table: one_of(table.c.thread, found) & theirs for table, theirs in rows.items()}
    rows[tables.records] = tables.records.c.owner == person
    for tokens in (tables.passes, tables.thread_tokens):  # a token's thread may have no row
        rows[tokens] = tokens.c.person == person
    linked = tables.aliases.c.person == person
    # After a STOP their ids stay linked, or a post to one of the others would reach them.
    said_stop = sa.exists().where(threads.c.id == person, threads.c.opted_out)
    if await connection.scalar(sa.select(sa.exists().where(linked) & ~said_stop)):
        rows[tables.aliases] = linked
    return Traces(person, private, found, shared, rows)


async def count(connection: AsyncConnection, traces: Traces) -> dict[str, int]:
    async def rows_of(table: sa.Table, *conditions: Condition) -> int:
        query = sa.select(sa.func.count()).select_from(table).where(*conditions)
        return await connection.scalar(query) or 0

    counts = Counter(dict.fromkeys(_KINDS.values(), 0))
    for table, condition in traces.rows.items():
        kind = _KINDS.get(table, table.name.removeprefix("checkback_"))
        counts[kind] += await rows_of(table, condition)
    counts["notifications"] = await rows_of(
        inbox, traces.rows[inbox], inbox.c.kind == "notification"
    )
    counts["messages"] -= counts["notifications"]
    counts["shared_turns"] = len(traces.shared_turns)
    counts["thread_details"] = await rows_of(threads, traces.thread_details)
    for table, document in ((inbox, "data"), (outbox, "data"), (follow_ups, "watch")):
        kept = traces.rows[table].is_not(True)
        counts["mentions"] += await rows_of(table, kept, traces.named_in(table.c[document]))
    for column in (people.c.timezone, people.c.quiet_hours):
        counts["preferences"] += await rows_of(
            people, people.c.id == traces.person, column.is_not(None)
        )
    return dict(counts)


async def threads_of(connection: AsyncConnection, person: str) -> list[str]:
    query = sa.union(
        sa.select(threads.c.id).where(threads.c.owner == person),
        sa.select(tables.approvals.c.thread).where(tables.approvals.c.decided_by == person),
        *(sa.select(table.c.thread).where(table.c.person == person) for table in _OF_THREADS),
        *(sa.select(_thread_of(c)).where(_naming(c, person)) for c in CHANNEL_DOCUMENTS),
    )
    return list(await connection.scalars(query))


def keys_of(person: str) -> tuple[str, str]:
    """A channel may file them under their whole id, or under the platform's part of it."""
    return person, person.partition(":")[2]


def _naming(document: sa.Column[Any], person: str) -> Condition:
    """Rows of their channel whose document has an entry under their id."""
    in_their_channel = _thread_of(document).startswith(
        person.partition(":")[0] + ":", autoescape=True
    )
    entries = (_has(document, f"{json.dumps(key)}: ") for key in keys_of(person))
    return in_their_channel & sa.or_(*entries)


def _thread_of(document: sa.Column[Any]) -> sa.ColumnElement[str]:
    return document.table.c["id" if document.table is threads else "thread"]


def _has(document: sa.Column[Any], text: str) -> Condition:
    """Not LIKE, which on SQLite ignores case."""
    stored = sa.type_coerce(document, sa.Text)
    return sa.func.replace(stored, text, "") != stored


def _private_threads(person: str) -> sa.Select[Any]:
    """One that is someone else's private thread too is a shared one, whoever wrote first."""
    others = sa.select(people.c.private_thread).where(
        people.c.id != person, people.c.private_thread.is_not(None)
    )
    return sa.select(threads.c.id).where(threads.c.owner == person, threads.c.id.not_in(others))


async def _shared_turns(
    connection: AsyncConnection, person: str, ids: set[str]
) -> list[TurnRecord]:
    messages, asked = [
        set(await connection.scalars(sa.select(table.c.id).where(table.c.person == person)))
        for table in (inbox, follow_ups)
    ]
    theirs = messages | asked

    def is_shared(turn: TurnRecord) -> bool:
        results = " ".join(str(call.get("result")) for call in turn.calls)
        read_them = turn.person == person or not theirs.isdisjoint(turn.inputs)
        quoted_them = any(id in results for id in asked)
        return (read_them or quoted_them) and not theirs.issuperset(turn.inputs)

    return list(filter(is_shared, await TURNS.where(connection, one_of(TURNS.table.c.thread, ids))))


def _quotations(person: str, shared: list[TurnRecord]) -> dict[sa.Table, Condition]:
    """What the bot wrote for someone else that may quote them."""
    turns, shown, entry = [turn.id for turn in shared], tables.shown.c, transcript.c
    of_shared_turn = one_of(outbox.c.turn, turns)
    # A plain reminder that went out in the same turn has only its own asker's words.
    answered_them = outbox.c.human_initiated | _has(outbox.c.data, json.dumps(person))
    posts = of_shared_turn & answered_them
    reminders = sa.select(outbox.c.text).where(of_shared_turn, ~answered_them)
    # A silence and a muted reply do not name their turn, but have its time.
    at_its_time = sa.exists().where(
        one_of(tables.turns.c.id, turns),
        tables.turns.c.thread == entry.thread,
        tables.turns.c.created_at == entry.created_at,
    )
    written = (one_of(entry.turn, turns) | (entry.turn.is_(None) & at_its_time)) & (
        entry.source.in_(["agent", "notice", "unsent", "silence"]) & entry.text.not_in(reminders)
    )
    return {
        tables.approvals: one_of(tables.approvals.c.turn, turns),
        transcript: written
        | (entry.source.in_(["notice", "unsent"]) & _lists_theirs(transcript, person)),
        tables.shown: shown.id.in_(sa.select(outbox.c.id).where(posts))
        | ((shown.role == "notice") & _lists_theirs(tables.shown, person)),
        outbox: posts | ((outbox.c.role == "notice") & _lists_theirs(outbox, person)),
    }


def _lists_theirs(table: sa.Table, person: str) -> Condition:
    """A notice such as the answer to `list` quotes each follow-up and request beside its id."""

    def quotes(rows: sa.Table, which: Condition) -> Condition:
        c = rows.c
        return sa.exists().where(which, c.thread == table.c.thread, table.c.text.contains(c.id))

    awaits_them = quotes(follow_ups, _naming(follow_ups.c.watch, person))
    if table is not transcript:
        # Someone else's request for approval is decided and updated through its post.
        post = outbox.alias().c
        awaits_them &= ~sa.exists().where(post.id == table.c.id, _has(post.data, '"approval": '))
    theirs = (quotes(rows, rows.c.person == person) for rows in (follow_ups, tables.approvals))
    return sa.or_(awaits_them, *theirs)
