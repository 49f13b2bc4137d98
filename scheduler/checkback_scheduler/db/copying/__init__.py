"""Copying a stopped bot's SQLite database into an empty PostgreSQL one.

The target is first marked as unfinished, which keeps every bot off it: one that started on an
empty database would forget all follow-ups in silence. One transaction then makes the tables,
fills them, compares them with the source and takes the mark away.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db import migrations
from checkback_scheduler.db.copying.source import Row, Source, select_all, stopped
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.errors import DatabaseRefused
from checkback_scheduler.db.migrations import UNFINISHED_COPY, VERSION_TABLE
from checkback_scheduler.db.statements import driver_of
from checkback_scheduler.db.tables import metadata

Progress = Callable[[Literal["copied", "compared"], str, int, int], None]
"""Told what was done to which table, then its rows so far, and all its rows."""

# SQLite takes any value in any column, and the driver raises these for one that does not fit.
_WRONG_VALUE = (OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class Copied:
    """What a copy moved."""

    rows: int
    left_behind: list[str]
    """Tables in the source that are not Checkback's."""


@dataclass
class _Contents:
    """A table's rows, summed so that their order does not matter."""

    rows: int = 0
    digest: int = 0

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.rows += 1
            self.digest += int.from_bytes(blake2b(ascii(tuple(row)).encode()).digest())


async def copy_database(file: Path, target: Database, progress: Progress) -> Copied:
    async with stopped(file) as source:
        try:
            await _mark(target)
        except sa.exc.DBAPIError as error:
            raise migrations.refusal("the target", error) from None
        async with target.write() as connection:
            await _take_empty(connection)
            await connection.exec_driver_sql(f"DELETE FROM {VERSION_TABLE}")
            await connection.run_sync(migrations.upgrade)
            rows = 0
            for table in metadata.sorted_tables:
                rows += await _copy_table(source, connection, table, progress)
        return Copied(rows, sorted(source.table_names() - {*metadata.tables, VERSION_TABLE}))


async def _mark(target: Database) -> None:
    async with target.write() as connection:
        for name in await _take_empty(connection):
            await connection.exec_driver_sql(f"DROP TABLE {name}")
        columns = "version_num VARCHAR(32) PRIMARY KEY"  # as Alembic would make it
        await connection.exec_driver_sql(f"CREATE TABLE {VERSION_TABLE} ({columns})")
        mark = f"INSERT INTO {VERSION_TABLE} VALUES ('{UNFINISHED_COPY}')"
        await connection.exec_driver_sql(mark)


async def _take_empty(connection: AsyncConnection) -> list[str]:
    """Locks the schema, and returns Checkback's tables in it. A command may have made them."""
    if not await migrations.lock_schema(connection, wait=False):
        raise DatabaseRefused("another copy, or a bot that is starting, is using the target.")
    found = await connection.run_sync(lambda sync: sa.inspect(sync).get_table_names())
    ours = [name for name in found if name in metadata.tables or name == VERSION_TABLE]
    for name in sorted(set(ours) - {VERSION_TABLE}):
        if await connection.scalar(sa.text(f"SELECT EXISTS (SELECT FROM {name})")):
            raise DatabaseRefused(
                f"the target is not empty: {name} has rows. Nothing was changed. "
                "Name a database that no bot has used."
            )
    return ours


async def _copy_table(
    source: Source, connection: AsyncConnection, table: sa.Table, progress: Progress
) -> int:
    import asyncpg  # a bot on SQLite never needs it

    count, batch = source.measure(table)
    sent, columns = _Contents(), table.columns.keys()
    for rows in source.batches(table, batch):
        try:
            await driver_of(connection).copy_records_to_table(
                table.name, records=rows, columns=columns
            )
        except (asyncpg.DataError, asyncpg.ProgramLimitExceededError, *_WRONG_VALUE) as error:
            cause = str(error).partition("\n")[0]
            raise DatabaseRefused(f"PostgreSQL refused a row of {table.name}: {cause}") from None
        sent.add(rows)
        progress("copied", table.name, sent.rows, count)
    if sent.rows != count or sent != await _read_back(connection, table, batch, count, progress):
        raise DatabaseRefused(f"{table.name} differs from its source, so the copy was undone.")
    if (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        await connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    await connection.exec_driver_sql(f"ANALYZE {table.name}")
    return count


async def _read_back(
    connection: AsyncConnection, table: sa.Table, batch: int, count: int, progress: Progress
) -> _Contents:
    driver, stored = driver_of(connection), _Contents()
    await driver.execute(f"DECLARE {table.name} NO SCROLL CURSOR FOR {select_all(table)}")
    while rows := await driver.fetch(f"FETCH {batch} FROM {table.name}"):
        stored.add(rows)
        progress("compared", table.name, stored.rows, count)
    await driver.execute(f"CLOSE {table.name}")
    return stored
