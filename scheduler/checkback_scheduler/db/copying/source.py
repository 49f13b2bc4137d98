"""Reading a stopped bot's SQLite database without changing a byte of it.

SQLite writes to a file that it only opens, to apply its log, and an older format must be upgraded
before it can be copied. Both happen to a temporary copy of the file.
"""

import shutil
import sqlite3
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any, BinaryIO

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.errors import DatabaseRefused, DatabaseUnavailable
from checkback_scheduler.db.migrations import migrate, revision_of

# Every open connection holds a shared lock on these bytes, as SQLite's file format lays down.
_LOCK_START, _LOCK_LENGTH = 0x40000002, 510
_MOST_ROWS = 5000
_MOST_BYTES = 16_000_000

Row = tuple[Any, ...]


class Source:
    """The rows as they are stored, in this release's format."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def table_names(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        return {name for (name,) in self._connection.execute(query)}

    def measure(self, table: sa.Table) -> tuple[int, int]:
        """How many rows it has, and how many of them fit in a batch."""
        size = " + ".join(f'coalesce(length("{column.name}"), 0)' for column in table.columns)
        query = f"SELECT count(*), max({size}) FROM {table.name}"
        count, largest = self._connection.execute(query).fetchone()
        return count, max(1, min(_MOST_ROWS, _MOST_BYTES // (largest or 1)))

    def batches(self, table: sa.Table, size: int) -> Iterator[list[Row]]:
        flags = [at for at, c in enumerate(table.columns) if isinstance(c.type, sa.Boolean)]
        cursor = self._connection.execute(select_all(table))
        while rows := cursor.fetchmany(size):
            yield [_with_booleans(row, flags) for row in rows] if flags else rows


def select_all(table: sa.Table) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    return f"SELECT {names} FROM {table.name}"


@asynccontextmanager
async def stopped(file: Path) -> AsyncIterator[Source]:
    """No bot can open the file until the block ends."""
    async with AsyncExitStack() as stack:
        try:
            original = stack.enter_context(file.open("r+b"))  # only for the lock's sake
            _lock(original, file)
            # The folder goes once the copy is open, so that a killed process leaves none.
            with tempfile.TemporaryDirectory(prefix="checkback-", ignore_cleanup_errors=True) as to:
                copy = _copy_files(original, file, Path(to))
                await _upgrade(copy, file)
                connection = sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True)
                stack.enter_context(closing(connection))
        except OSError as error:
            place = error.filename or tempfile.gettempdir()
            raise DatabaseRefused(f"cannot use {place} ({error.strerror}).") from None
        try:
            yield Source(connection)
        except sqlite3.DatabaseError as error:
            raise DatabaseRefused(f"cannot read {file} ({error}).") from None


def _lock(original: BinaryIO, file: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(original, fcntl.LOCK_EX | fcntl.LOCK_NB, _LOCK_LENGTH, _LOCK_START)
        except (BlockingIOError, PermissionError):
            raise DatabaseRefused(f"{file} is in use. Stop the bot first.") from None


def _copy_files(original: BinaryIO, file: Path, folder: Path) -> Path:
    """From the open file: closing another handle on it would give up the lock."""
    with (folder / "copy.db").open("wb") as copy:
        shutil.copyfileobj(original, copy)
    if (log := Path(f"{file.resolve()}-wal")).exists():  # a killed bot's last commits
        shutil.copyfile(log, folder / "copy.db-wal")
    return folder / "copy.db"


async def _upgrade(copy: Path, file: Path) -> None:
    database = Database(f"sqlite:///{copy}")
    try:
        async with database.read() as connection:
            if await revision_of(connection) is None:
                raise DatabaseRefused(f"no bot has used {file}, so there is nothing to copy.")
        await migrate(database)
    except (sa.exc.DBAPIError, DatabaseUnavailable) as error:
        raise DatabaseRefused(f"cannot read {file} ({getattr(error, 'orig', error)}).") from None
    finally:
        await database.close()


def _with_booleans(row: Row, flags: list[int]) -> Row:
    values = list(row)
    for at in flags:
        if values[at] is not None:
            values[at] = bool(values[at])
    return tuple(values)
