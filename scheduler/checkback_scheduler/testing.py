"""For simulations: a database in memory, and a worker taken one job at a time."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from functools import cache
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.migrations import REVISIONS, VERSION_TABLE
from checkback_scheduler.db.signals import Topic
from checkback_scheduler.db.tables import metadata
from checkback_scheduler.worker.send_lane import SendLane
from checkback_scheduler.worker.turn_lane import TurnLane
from checkback_scheduler.worker.worker import Worker


class ScratchDatabase(Database):
    """The same SQL, on one connection in the caller's thread: nothing here waits on a disk."""

    def __init__(self) -> None:
        super().__init__("sqlite:///never-opened.db")
        self._plain = _engine().connect()
        _driver(self._plain).deserialize(empty_database())
        self._connection = cast(AsyncConnection, _Awaitable(self._plain))

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        yield self._connection

    @asynccontextmanager
    async def write(self, *topics: Topic) -> AsyncIterator[AsyncConnection]:
        async with self._writer:
            with _driver(self._plain) as driver:  # commits, or rolls back
                driver.execute("BEGIN")
                yield self._connection
        for topic in topics:
            self.signals.emit(topic)

    async def close(self) -> None:
        self._plain.close()


class Stepper:
    """Drives a worker that was not started, so that jobs run in the same order every time."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.next_due: datetime | None = None
        """As the last `run_next` found it."""

    async def run_next(self, *, turns: bool = True) -> bool:
        """Run one job to its end, posts first. False if none is due."""
        due, now = await self._worker._due_times.by_lane(), self._worker._store.clock.now()
        self.next_due = min(due.values(), default=None)
        for lane in sorted(due, key=lambda lane: not isinstance(lane, SendLane)):
            if due[lane] <= now and (turns or not isinstance(lane, TurnLane)) and await lane.fill():
                await asyncio.wait(lane.running)
                return True
        return False


class _Awaitable:
    """A plain connection, with the methods that the store awaits on an async one."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.sync_connection = connection
        self.dialect = connection.dialect

    async def execute(self, statement: Any, parameters: Any = None) -> Any:
        result = self._connection.execute(statement, parameters)
        # An unread cursor would keep its transaction from committing.
        return result.freeze()() if result.returns_rows else result

    async def scalar(self, statement: Any, parameters: Any = None) -> Any:
        return self._connection.scalar(statement, parameters)

    async def scalars(self, statement: Any, parameters: Any = None) -> Any:
        return (await self.execute(statement, parameters)).scalars()

    async def run_sync(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self._connection, *arguments)


@cache
def _engine() -> sa.Engine:
    """One for the process, to share compiled statements. Each connection is a new database."""
    return sa.create_engine(
        "sqlite://", poolclass=sa.NullPool, connect_args={"isolation_level": None}
    )


@cache
def empty_database() -> bytes:
    """An SQLite file in the current format. Copying it is far quicker than migrating."""
    with _engine().connect() as connection:
        metadata.create_all(connection)
        stamp = f"CREATE TABLE {VERSION_TABLE} AS SELECT ? AS version_num"
        connection.exec_driver_sql(stamp, (REVISIONS[-1],))
        return _driver(connection).serialize()


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)
