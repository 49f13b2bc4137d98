"""Filling a Checkback database in bulk."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from checkback_scheduler.db import tables
from checkback_scheduler.db.rows import FOLLOW_UPS, THREADS
from checkback_scheduler.mailbox import threads
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.ids import new_id
from checkback_scheduler.model.values import Thread, TranscriptEntry
from checkback_scheduler.store import Store

INSTRUCTION = "Check whether the deploy has finished, and tell the thread."
_ROWS_AT_ONCE = 500
_FIRST_TURN = "0"
"""It set the follow-ups, so each wake has to find it at the far end of the history."""


async def add_follow_ups(
    store: Store, schedule: Sequence[tuple[int, float]], history: int = 0
) -> list[str]:
    """In new web threads, each with `history` earlier messages. Returns the threads."""
    now = store.clock.now()
    names = {number: f"web:{new_id()}" for number, _ in schedule}
    ids = list(names.values())
    async with store.database.write("work") as connection:
        await THREADS.insert(connection, (Thread(id, "web", now, last_entry=history) for id in ids))
        await FOLLOW_UPS.insert(connection, (_follow_up(names[n], now, at) for n, at in schedule))
        if history:
            await connection.execute(_earlier_messages(ids, history, now))
        for start in range(0, len(ids), _ROWS_AT_ONCE):
            await threads.refresh_due(connection, ids[start : start + _ROWS_AT_ONCE])
    return ids


async def make_tables(url: str) -> None:
    """Ahead of a run, whose memory would otherwise include the migration tool."""
    store = Store(url, Clock())
    await store.open()
    await store.close()


async def add_backlog(url: str, count: int) -> None:
    """Pending follow-ups, two to a thread, due from tomorrow on and spread over the ids."""
    store = Store(url, Clock())
    await store.open()
    [model] = await add_follow_ups(store, [(0, time.time() + timedelta(days=1).total_seconds())])
    each = _numbers(count)
    n = each.c.n
    thread = "web:" + _scattered(n // 2)
    due = sa.cast(tables.follow_ups.c.due_at, sa.BigInteger) + n * 1000
    wake = sa.cast(tables.threads.c.wake_at, sa.BigInteger) + n * 1000
    times = dict.fromkeys(["slot_at", "due_at", "next_at"], due)
    of_model = tables.follow_ups.c.thread == model
    async with store.database.write() as connection:
        await connection.execute(
            _copy(
                tables.threads,
                each,
                (tables.threads.c.id == model) & (n % 2 == 0),
                id=thread,
                wake_at=wake,
            )
        )
        await connection.execute(
            _copy(tables.follow_ups, each, of_model, id="f" + _scattered(n), thread=thread, **times)
        )
    await settle(store, "VACUUM ANALYZE", "CHECKPOINT")
    await store.close()


async def settle(store: Store, *statements: str) -> None:
    """Do now what PostgreSQL would otherwise do by itself in the middle of a run."""
    async with store.database.read() as connection:
        for statement in () if store.database.is_sqlite else statements:
            await connection.exec_driver_sql(statement)


async def nothing_due(store: Store, posts_too: bool = True) -> bool:
    rows, now = tables.threads.c, store.clock.now()
    due = [rows.wake_at, rows.send_at] if posts_too else [rows.wake_at]
    query = sa.select(
        *(sa.select(sa.func.min(at)).where(at <= now).scalar_subquery() for at in due)
    )
    async with store.database.read() as connection:
        return not any((await connection.execute(query)).one())


async def expect(store: Store, ids: Sequence[str], status: str) -> None:
    """A run counts only if every one of these threads' follow-ups was answered."""
    rows = tables.follow_ups.c
    query = sa.select(rows.status, rows.next_at).where(rows.thread.in_(ids)).distinct()
    async with store.database.read() as connection:
        if (found := (await connection.execute(query)).all()) != [(status, None)]:
            raise RuntimeError(f"every follow-up should be {status}, but some are {found}")


def _follow_up(thread: str, now: datetime, due: float) -> FollowUp:
    at = datetime.fromtimestamp(due, UTC)
    asked = {"agent": "generalist", "person": "web:dana", "asked_in": _FIRST_TURN}
    return FollowUp(thread, INSTRUCTION, now, at, at, at, **asked)


def _earlier_messages(ids: Sequence[str], count: int, now: datetime) -> sa.Insert:
    each, rows = _numbers(count), tables.transcript.c
    row = {
        name: sa.literal(v, rows[name].type)
        for name, v in vars(TranscriptEntry("", INSTRUCTION, now)).items()
    }
    source = sa.case((each.c.n % 2 == 0, "person"), else_="agent")
    row |= {"thread": tables.threads.c.id, "number": each.c.n + 1, "source": source}
    row["turn"] = sa.cast(each.c.n // 2, sa.Text)
    query = sa.select(*row.values()).join_from(tables.threads, each, tables.threads.c.id.in_(ids))
    return tables.transcript.insert().from_select(list(row), query)


def _numbers(count: int) -> sa.CTE:
    first = sa.select(sa.literal(0).label("n")).cte(recursive=True)
    return first.union_all(sa.select(first.c.n + 1).where(first.c.n < count - 1))


def _scattered(number: sa.ColumnElement) -> sa.ColumnElement:
    return sa.cast(sa.cast(number, sa.BigInteger) * 48271 % 2147483647, sa.Text)


def _copy(table: sa.Table, each: sa.CTE, model: sa.ColumnElement, **changes: object) -> sa.Insert:
    """The model row again, for each of some numbers."""
    copy = sa.select(*(changes.get(column.name, column) for column in table.c))
    return table.insert().from_select(list(table.c), copy.join_from(table, each, model))
