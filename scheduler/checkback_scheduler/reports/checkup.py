"""What `checkback doctor` asks of a database that it must not change."""

from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.errors import DatabaseRefused
from checkback_scheduler.db.migrations import revision_of
from checkback_scheduler.db.postgresql.parameters import NO_CHANNEL_BINDING
from checkback_scheduler.db.tables import turns
from checkback_scheduler.model.values import Thread
from checkback_scheduler.reports.search import threads_by_id


@dataclass(frozen=True)
class Remark:
    """Something about the connection that its URL does not tell."""

    text: str
    fix: str = ""
    """Given if the URL asks for something that is not done."""


def remarks(database: Database) -> list[Remark]:
    """Ask once it has connected."""
    if not (server := database.server):
        return []
    found = []
    for name in server.parameters.ignored:
        instead = ", and set database_pool" if name == "connection_limit" else ""
        text = f"The driver cannot honour {name} in the database URL, and goes without it"
        found.append(Remark(text, f"Remove it{instead}."))
    if server.parameters.asks_for_binding:
        found.append(Remark(NO_CHANNEL_BINDING))
    if not server.can_listen:
        why = "Behind a pooler" if server.pooled else f"With a database_pool of {server.pool_size}"
        found.append(Remark(f"{why}, other replicas' work is found by polling, not by LISTEN"))
    return found


def sqlite_file(database: Database) -> Path | None:
    return Path(database.url.database or "").absolute() if database.is_sqlite else None


def location(database: Database) -> str:
    """Without the password, which may also be in the query."""
    url = database.url.set(drivername="postgresql", query={})
    return str(sqlite_file(database) or url.render_as_string(hide_password=True))


async def revision(database: Database) -> str | None:
    """None if Checkback has never used it. Connecting would create a missing file."""
    if (file := sqlite_file(database)) and not file.exists():
        return None
    try:
        async with database.read() as connection:
            return await revision_of(connection)
    except sa.exc.DBAPIError as error:
        raise DatabaseRefused(str(error.orig)) from None


async def may_create_tables(database: Database) -> bool:
    """On PostgreSQL."""
    allowed = sa.func.has_schema_privilege(sa.func.current_schema(), "CREATE")
    async with database.read() as connection:
        return bool(await connection.scalar(sa.select(allowed)))


async def recent_threads(database: Database, among: int = 200) -> list[Thread]:
    """Those of the latest turns, the latest first."""
    latest = sa.select(turns.c.thread).order_by(turns.c.created_at.desc()).limit(among)
    async with database.read() as connection:
        ids = list(dict.fromkeys(await connection.scalars(latest)))
        found = await threads_by_id(connection, ids)
    return [found[id] for id in ids if id in found]
