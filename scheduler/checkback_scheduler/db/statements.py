"""Statements on a turn's path: compiled once, and handed straight to the driver.

SQLAlchemy's work around each execution costs several times what these statements do. On SQLite
they run in the event loop's own thread, because another thread would wait for the interpreter's
lock at every row. So each must read only a batch of rows, through an index.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import decoder_of, encoder_of


def driver_of(connection: AsyncConnection) -> Any:
    """asyncpg's connection, or aiosqlite's."""
    return cast(sa.Connection, connection.sync_connection).connection.driver_connection


def plain_sqlite(connection: AsyncConnection) -> sqlite3.Connection:
    """For use in this thread. aiosqlite has no public way to it."""
    driver = driver_of(connection)
    return cast(sqlite3.Connection, getattr(driver, "_conn", driver))


class _Compiled:
    def __init__(self, clause: Any, dialect: sa.Dialect) -> None:
        compiled = clause.compile(dialect=dialect)
        self.sql: str = compiled.string
        self.order: list[str] = compiled.positiontup
        binds = {name: compiled.binds[name] for name in self.order}
        self._encoders = {name: encoder_of(bind.type, dialect) for name, bind in binds.items()}
        self.constants = self.encode(
            {n: bind.value for n, bind in binds.items() if not bind.required}
        )
        decoders = (decoder_of(column.type) for column in clause.exported_columns)
        self._decoders = [(index, decode) for index, decode in enumerate(decoders) if decode]

    def encode(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: encode(value) if (encode := self._encoders[name]) and value is not None else value
            for name, value in values.items()
        }

    def arguments(self, encoded: Mapping[str, Any]) -> list[Any]:
        return [encoded[name] if name in encoded else self.constants[name] for name in self.order]

    def decode(self, rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
        decoded = [list(row) for row in rows]
        for index, decode in self._decoders:
            for row in decoded:
                if row[index] is not None:
                    row[index] = decode(row[index])
        return decoded


class Statement:
    """Its values are `sa.bindparam`s, given by name to `run`. For a list, see `columns.among`."""

    def __init__(self, clause: sa.Executable) -> None:
        self._clause = clause
        self._compiled: dict[str, _Compiled] = {}

    async def run(self, connection: AsyncConnection, **given: Any) -> list[list[Any]]:
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = _Compiled(self._clause, dialect)
        compiled = self._compiled[dialect.name]
        arguments = compiled.arguments(compiled.encode(given))
        if dialect.name == "sqlite":
            return compiled.decode(plain_sqlite(connection).execute(compiled.sql, arguments))
        return compiled.decode(await driver_of(connection).fetch(compiled.sql, *arguments))


class Given(dict[str, Any]):
    """Stands for each of the rows given to a `ForEach`: its values, by column name."""

    def __init__(self, columns: Sequence[sa.Column[Any]], dialect: sa.Dialect) -> None:
        names = [column.name for column in columns]
        if dialect.name == "sqlite":
            self._insert: Any = sqlite.insert
            values: Iterable[Any] = (sa.bindparam(f"given_{c.name}", type_=c.type) for c in columns)
        else:
            self._insert = postgresql.insert
            arrays = (sa.bindparam(f"given_{c.name}", type_=sa.ARRAY(c.type)) for c in columns)
            values = sa.func.unnest(*arrays).table_valued(*names).render_derived().c
        super().__init__(zip(names, values, strict=True))

    def inserted_into(self, table: sa.Table) -> Any:
        return self._insert(table).from_select(list(self), sa.select(*self.values()))


class ForEach:
    """A write of many rows. PostgreSQL takes them in one statement, as an array a column."""

    def __init__(
        self, columns: Iterable[sa.Column[Any]], build: Callable[[Given], sa.Executable]
    ) -> None:
        self._columns = list(columns)
        self._build = build
        self._compiled: dict[str, _Compiled] = {}

    async def run(
        self, connection: AsyncConnection, rows: Sequence[Mapping[str, Any]]
    ) -> list[list[Any]]:
        if not rows:
            return []
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            clause = self._build(Given(self._columns, dialect))
            self._compiled[dialect.name] = _Compiled(clause, dialect)
        compiled = self._compiled[dialect.name]
        given = {f"given_{c.name}": _encode(c, rows, dialect) for c in self._columns}
        if dialect.name != "sqlite":
            arrays = compiled.arguments(given)
            return compiled.decode(await driver_of(connection).fetch(compiled.sql, *arrays))
        constants = {name: [value] * len(rows) for name, value in compiled.constants.items()}
        each = zip(*compiled.arguments(given | constants), strict=True)
        execute = plain_sqlite(connection).execute
        return compiled.decode(row for values in each for row in execute(compiled.sql, values))


def _encode(
    column: sa.Column[Any], rows: Sequence[Mapping[str, Any]], dialect: sa.Dialect
) -> list[Any]:
    name, encode = column.name, encoder_of(column.type, dialect)
    if encode is None:
        return [row[name] for row in rows]
    return [None if (value := row[name]) is None else encode(value) for row in rows]
