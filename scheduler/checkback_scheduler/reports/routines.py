"""Standing repeats, those that wait for a new owner, and what their threads have used lately."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import follow_ups, turns
from checkback_scheduler.mailbox.claims import MAX_ATTEMPTS
from checkback_scheduler.model.values import NOT_A_TURN
from checkback_scheduler.reports.search import Listed, listed
from checkback_scheduler.stores.spend import Amount

_c = follow_ups.c


class Unprompted(NamedTuple):
    """What a thread's caps count."""

    turns: int
    spent: Amount


async def standing(database: Database, limit: int, after: str = "") -> list[Listed]:
    """The active ones, by id."""
    wanted = [_c.standing.is_not(None), _c.finished_at.is_(None), _c.id > after]
    async with database.read() as connection:
        return await listed(connection, wanted, [_c.id], limit)


async def ownerless(database: Database, limit: int) -> list[Listed]:
    """Those that end soonest come first."""
    wanted = [_c.adopt_by.is_not(None), _c.finished_at.is_(None)]
    async with database.read() as connection:
        return await listed(connection, wanted, [_c.adopt_by, _c.id], limit)


async def unprompted(database: Database, thread: str, since: datetime) -> Unprompted:
    """Each try of a failing run has a row, and together they are one turn."""
    c, total = turns.c, sa.func.sum
    query = sa.select(c.outcome, sa.func.count(), total(c.dollars), total(c.tokens)).where(
        c.thread == thread, c.created_at > since, ~c.human_initiated
    )
    count, spent = 0, Amount()
    async with database.read() as connection:
        for outcome, rows, dollars, tokens in await connection.execute(query.group_by(c.outcome)):
            if outcome not in NOT_A_TURN:
                count += rows // MAX_ATTEMPTS if outcome == "error" else rows
            spent = spent.plus(Amount(round(dollars * 1e6), int(tokens)))
    return Unprompted(count, spent)
