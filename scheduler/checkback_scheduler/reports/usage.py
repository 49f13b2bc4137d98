"""How promptly follow-ups ran, and what was spent."""

from datetime import date, datetime, timedelta

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import spend, turns
from checkback_scheduler.model.values import NOT_A_TURN
from checkback_scheduler.stores.spend import Amount


async def lateness(database: Database, since: datetime, among: int = 2000) -> list[float]:
    """Seconds from due to started, least first, for follow-ups `among` the latest turns."""
    latest = sa.select(turns.c.late_seconds).where(turns.c.created_at >= since)
    [late] = latest.order_by(turns.c.created_at.desc()).limit(among).subquery().c
    async with database.read() as connection:
        found = await connection.scalars(sa.select(late).where(late.is_not(None)))
        return sorted(max(seconds, 0.0) for seconds in found.all())


async def outcomes(database: Database, since: datetime, among: int = 2000) -> dict[str, int]:
    """How the latest turns ended."""
    latest = sa.select(turns.c.outcome).where(turns.c.created_at >= since)
    [outcome] = latest.order_by(turns.c.created_at.desc()).limit(among).subquery().c
    async with database.read() as connection:
        counts = await connection.execute(sa.select(outcome, sa.func.count()).group_by(outcome))
        return {name: count for name, count in counts}  # noqa: C416


async def turns_since(database: Database, thread: str, since: datetime) -> int:
    """Those of the thread's turns in which an agent ran or a reminder was written."""
    query = sa.select(sa.func.count()).where(
        turns.c.thread == thread,
        turns.c.created_at >= since,
        turns.c.outcome.not_in(NOT_A_TURN),
    )
    async with database.read() as connection:
        return await connection.scalar(query) or 0


async def balances(database: Database, first: str, before: str) -> dict[str, Amount]:
    """The accounts in a range of names. Unlike a prefix, a range can use the index."""
    query = sa.select(spend.c.account, spend.c.microdollars, spend.c.tokens, spend.c.requests)
    async with database.read() as connection:
        rows = await connection.execute(
            query.where(spend.c.account >= first, spend.c.account < before)
        )
        return {row[0]: Amount(*row[1:]) for row in rows}


async def totals(database: Database, book: str, first: date, last: date) -> dict[str, Amount]:
    """Sums the accounts `<book>/<day><rest>` over those days, by their rest."""
    c, start = spend.c, f"{book}/{first}"
    rest = sa.func.substr(c.account, sa.literal_column(str(len(start) + 1)))
    query = sa.select(rest, *map(sa.func.sum, (c.microdollars, c.tokens, c.requests))).where(
        c.account >= start, c.account < f"{book}/{last + timedelta(days=1)}"
    )
    async with database.read() as connection:
        rows = await connection.execute(query.group_by(rest))
        return {row[0]: Amount(*map(int, row[1:])) for row in rows}
