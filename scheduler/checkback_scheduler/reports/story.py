"""All that is stored about one follow-up. The caller hides a confidential thread's text."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import mentions
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import APPROVALS, AUDIT, INBOX, OUTBOX, TURNS
from checkback_scheduler.db.tables import approvals, audit, follow_ups, inbox, notes, outbox, turns
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import AuditEntry, InboxItem, OutboxPost, Thread, TurnRecord
from checkback_scheduler.reports.search import listed


@dataclass(frozen=True)
class Cost:
    """What a follow-up's turns have used."""

    turns: int
    dollars: float
    tokens: int
    requests: int
    share: float
    """In dollars, with each turn split evenly among its inputs. Shares add up to the spend."""


@dataclass(frozen=True)
class Hold:
    """A time at which a follow-up was held, and why."""

    at: datetime
    reason: str


@dataclass(frozen=True)
class Story:
    """A follow-up with all that led to it and came of it."""

    follow_up: FollowUp
    thread: Thread
    set_in: TurnRecord | None
    """The turn in which an agent set it."""
    asked: list[InboxItem]
    """What that turn answered."""
    turns: list[TurnRecord]
    """One page of the turns that it caused, oldest first."""
    posts: list[OutboxPost]
    """What those turns, and its latest, wrote."""
    actions: list[AuditEntry]
    """What people did to it, oldest first."""
    holds: list[Hold]
    """Each reason for which one of its runs was held, oldest first."""
    cost: Cost
    """Of all the turns that it caused. One that it shared counts in full."""
    approvals: list[Approval]
    """Those tied to it, and those that this page's turns asked for."""


async def story(database: Database, id: str, limit: int = 50, skip: int = 0) -> Story | None:
    """With its latest `limit` turns, after skipping the `skip` very latest."""
    async with database.read() as connection:
        found = await listed(connection, [follow_ups.c.id == id], [], 1)
        if not found:
            return None
        item, thread = found[0].follow_up, found[0].thread
        caused = _caused_by(item)
        latest = TURNS.select.where(*caused).order_by(turns.c.created_at.desc(), turns.c.id)
        page = (await TURNS.read(connection, latest.limit(limit).offset(skip)))[::-1]
        set_in = await _set_in(connection, item)
        logged = AUDIT.select.where(audit.c.subject == id).order_by(audit.c.position)
        return Story(
            item,
            thread,
            set_in,
            await _asked(connection, set_in) if set_in else [],
            page,
            await _posts(connection, item, page),
            await AUDIT.read(connection, logged),
            await _holds(connection, id),
            await _cost(connection, caused),
            await _approvals(connection, item, page),
        )


async def cost_since(database: Database, item: FollowUp, since: datetime) -> Cost:
    async with database.read() as connection:
        return await _cost(connection, [*_caused_by(item), turns.c.created_at > since])


def _caused_by(item: FollowUp) -> list[sa.ColumnElement[bool]]:
    return [turns.c.thread == item.thread, mentions(turns.c.inputs, f'"{item.id}"')]


async def _set_in(connection: AsyncConnection, item: FollowUp) -> TurnRecord | None:
    """A tool's result names what it scheduled."""
    query = TURNS.select.where(
        turns.c.thread == item.thread,
        turns.c.created_at <= item.created_at,
        mentions(turns.c.calls, item.id),
    )
    found = await TURNS.read(connection, query.order_by(turns.c.created_at).limit(1))
    return found[0] if found and item.set_by == "agent" else None


async def _asked(connection: AsyncConnection, turn: TurnRecord) -> list[InboxItem]:
    query = INBOX.select.where(inbox.c.id.in_(turn.inputs)).order_by(inbox.c.position)
    return await INBOX.read(connection, query)


async def _posts(
    connection: AsyncConnection, item: FollowUp, page: list[TurnRecord]
) -> list[OutboxPost]:
    ids = {item.turn, *(turn.id for turn in page)} - {None}
    query = OUTBOX.select.where(outbox.c.thread == item.thread, outbox.c.turn.in_(ids))
    return await OUTBOX.read(connection, query.order_by(outbox.c.position))


async def _approvals(
    connection: AsyncConnection, item: FollowUp, page: list[TurnRecord]
) -> list[Approval]:
    c = approvals.c
    its = (c.follow_up == item.id) | c.turn.in_([turn.id for turn in page])
    query = APPROVALS.select.where(c.thread == item.thread, its)
    return await APPROVALS.read(connection, query.order_by(c.created_at))


async def _holds(connection: AsyncConnection, id: str) -> list[Hold]:
    """See `seen_keys.note_holds`. A range can use the index, and a slot starts with a digit."""
    query = sa.select(notes.c.created_at, notes.c.key).where(
        notes.c.key.between(f"held/{id}/0", f"held/{id}/9"), notes.c.key.startswith(f"held/{id}/")
    )
    rows = await connection.execute(query.order_by(notes.c.created_at))
    return [Hold(at, key.split("/", 3)[3]) for at, key in rows]


async def _cost(connection: AsyncConnection, caused: list[sa.ColumnElement[bool]]) -> Cost:
    c, total = turns.c, sa.func.sum
    listing = sa.type_coerce(c.inputs, sa.Text)
    inputs = sa.func.length(listing) - sa.func.length(sa.func.replace(listing, ",", "")) + 1
    sums = map(total, (c.dollars, c.tokens, c.requests, c.dollars / inputs))
    query = sa.select(sa.func.count(), *sums).where(*caused)
    count, dollars, tokens, requests, share = (await connection.execute(query)).one()
    return Cost(count, dollars or 0.0, tokens or 0, requests or 0, share or 0.0)
