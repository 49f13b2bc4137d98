"""Connections and transactions, on SQLite or PostgreSQL."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from checkback_scheduler.db import urls
from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.db.postgresql.server import Server
from checkback_scheduler.db.signals import Signals, Topic
from checkback_scheduler.db.statements import driver_of, plain_sqlite
from checkback_scheduler.model.options import WorkerOptions

POOL_SIZE = 15
# Lost connection, rollback by the server, out of resources, shut down, I/O, lock or idle timeout.
_POSTGRESQL_OUTAGES = ("08", "40", "53", "57", "58", "55P03", "25P03", "25006")
_SQLITE_OUTAGES = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "NOMEM")
_SQLITE_WAIT_SECONDS = 10


class Database:
    """One database. Use `read` or `write`; both raise `DatabaseUnavailable` in an outage."""

    def __init__(
        self,
        url: str,
        lease_seconds: float = WorkerOptions.lease_seconds,
        pool_size: int = POOL_SIZE,
    ) -> None:
        self.url = urls.parse(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.server = None if self.is_sqlite else Server(self.url, lease_seconds, pool_size)
        self.engine = self.server.engine if self.server else _sqlite(self.url)
        self.signals = Signals()
        # SQLite has one writer. A fair queue here beats its own sleeping and retrying.
        self._writer: AbstractAsyncContextManager[Any] = (
            asyncio.Lock() if self.is_sqlite else nullcontext()
        )

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """A connection on which each statement commits by itself."""
        try:
            async with self.engine.connect() as connection:
                try:
                    yield connection
                except BaseException as error:
                    await _recover(connection, error)
                    raise
        except Exception as error:
            if cause := _outage(error):
                raise DatabaseUnavailable(cause) from error
            raise

    @asynccontextmanager
    async def write(self, *topics: Topic) -> AsyncIterator[AsyncConnection]:
        """One transaction. Once it commits, every replica hears of the topics."""
        async with self._writer, self.read() as connection:
            driver = driver_of(connection)
            if self.server:
                await driver.execute(self.server.begin)
            elif not _begin_at_once(plain_sqlite(connection)):
                await driver.execute("BEGIN IMMEDIATE")
            yield connection
            if self.is_sqlite:
                await driver.commit()
            else:
                await driver.execute(f"{self.signals.notification(topics)}COMMIT")
        for topic in topics:
            self.signals.emit(topic)

    async def listen(self) -> None:
        """Pass on other replicas' signals, until cancelled. Where it cannot, polling is left."""
        if self.server:
            await self.signals.hear_replicas(self.server)

    async def close(self) -> None:
        await self.engine.dispose()


def _begin_at_once(connection: sqlite3.Connection) -> bool:
    """False if another process is writing. Only waiting for that needs SQLite's thread."""
    connection.execute("PRAGMA busy_timeout = 0")
    with suppress(sqlite3.OperationalError):
        connection.execute("BEGIN IMMEDIATE")
    connection.execute(f"PRAGMA busy_timeout = {_SQLITE_WAIT_SECONDS * 1000}")
    return connection.in_transaction


async def _recover(connection: AsyncConnection, error: BaseException) -> None:
    """Roll back what is open. A connection in an unknown state is closed, which does the same."""
    if connection.invalidated:
        return
    sound = False
    try:
        if isinstance(error, Exception) and not _outage(error):
            driver = driver_of(connection)
            if connection.dialect.name == "sqlite":
                await driver.rollback()
            elif driver.is_in_transaction():
                await driver.execute("ROLLBACK")
            sound = True
    finally:
        if not sound:
            await connection.invalidate(error)


def _sqlite(url: sa.URL) -> AsyncEngine:
    engine = create_async_engine(
        url,
        connect_args={"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None},
        pool_reset_on_return=None,
        pool_use_lifo=True,  # the connection that wrote last has the pages in its cache
        hide_parameters=True,
    )
    listen: Callable[..., Any] = sa.event.listens_for

    @listen(engine.sync_engine, "connect")  # type: ignore[untyped-decorator]
    def make_durable(connection: Any, _: Any) -> None:
        cursor = connection.cursor()
        _switch_to_wal(cursor)
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.close()

    return engine


def _switch_to_wal(cursor: Any) -> None:
    """If two processes switch a new file at once, SQLite refuses one and does not let it wait."""
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            cursor.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise


def _outage(error: Exception) -> str | None:
    """The cause, if this error says that the database is away and not that a statement is bad."""
    cause = getattr(error, "orig", None) or error
    if isinstance(cause, sqlite3.Error):
        name = getattr(cause, "sqlite_errorname", "").removeprefix("SQLITE_")
        away = name.startswith(_SQLITE_OUTAGES)
    else:
        away = (
            isinstance(cause, OSError | sa.exc.TimeoutError)
            or getattr(error, "connection_invalidated", False)
            or (getattr(cause, "sqlstate", None) or "").startswith(_POSTGRESQL_OUTAGES)
            or type(cause).__name__ in ("InterfaceError", "InternalClientError")
        )
    return (str(cause) or type(cause).__name__) if away else None
