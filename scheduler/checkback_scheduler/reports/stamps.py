"""Whether what many open pages show may have changed, in one query for each kind of thing.

A stamp means nothing but that it differs after a change.
"""

from collections.abc import Collection, Hashable
from datetime import UTC, datetime

import sqlalchemy as sa

from checkback_scheduler.db.columns import one_of
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.tables import approvals, passes, people, threads

_t = threads.c


async def of_threads(database: Database, ids: Collection[str]) -> dict[str, Hashable]:
    return await _by_key(database, sa.select(_t.id, _t.changes), _t.id, ids)


async def of_lists(database: Database, owners: Collection[str]) -> dict[str, Hashable]:
    """Of all the threads that each one owns."""
    query = sa.select(_t.owner, sa.func.count(), sa.func.sum(_t.changes)).group_by(_t.owner)
    return await _by_key(database, query, _t.owner, owners)


async def of_people(database: Database, ids: Collection[str]) -> dict[str, Hashable]:
    return await _by_key(database, sa.select(people.c.id, people.c.timezone), people.c.id, ids)


async def of_undecided_requests(database: Database) -> Hashable:
    query = sa.select(sa.func.count(), sa.func.max(approvals.c.created_at))
    async with database.read() as connection:
        return tuple((await connection.execute(query.where(approvals.c.status == "pending"))).one())


async def valid_sessions(database: Database, digests: Collection[str]) -> Collection[str]:
    query = sa.select(passes.c.digest).where(passes.c.expires_at > datetime.now(UTC))
    return await _by_key(database, query, passes.c.digest, digests)


async def _by_key(
    database: Database,
    query: sa.Select[*tuple[object, ...]],
    key: sa.Column[str],
    among: Collection[str],
) -> dict[str, Hashable]:
    if not among:
        return {}
    async with database.read() as connection:
        rows = (await connection.execute(query.where(one_of(key, among)))).all()
    return {str(row[0]): row[1:] for row in rows}
