"""Moving between tables and values."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler import tables, values

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

V = TypeVar("V", bound="DataclassInstance")


def upsert(connection: AsyncConnection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take `on_conflict_…`."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


class Rows(Generic[V]):
    """A table whose columns are a dataclass's fields."""

    def __init__(self, table: sa.Table, kind: type[V], changing: str = "") -> None:
        self.table = table
        self.kind = kind
        self.columns = [table.c[field.name] for field in fields(kind)]
        self.select = sa.select(*self.columns)
        self._changing = changing.split()

    async def read(self, connection: AsyncConnection, query: sa.Executable) -> list[V]:
        return [self.kind(*row) for row in await connection.execute(query)]

    async def where(self, connection: AsyncConnection, *conditions: Any) -> list[V]:
        return await self.read(connection, self.select.where(*conditions))

    async def insert(self, connection: AsyncConnection, items: Iterable[V]) -> None:
        if rows := [vars(item) for item in items]:
            await connection.execute(self.table.insert(), rows)

    async def save(self, connection: AsyncConnection, items: Sequence[V]) -> None:
        """Write back the columns that can change, by id."""
        rows = [
            {"row_id": vars(item)["id"], **{name: vars(item)[name] for name in self._changing}}
            for item in items
        ]
        if rows:
            by_id = self.table.update().where(self.table.c.id == sa.bindparam("row_id"))
            await connection.execute(by_id, rows)


_PROGRESS = "status reason attempts next_at held_under finished_at"

THREADS = Rows(
    tables.threads,
    values.Thread,
    " ".join(
        f.name for f in fields(values.Thread) if f.name not in ("id", "channel", "created_at")
    ),
)
INBOX = Rows(tables.inbox, values.Incoming, f"{_PROGRESS} turn")
FOLLOW_UPS = Rows(
    tables.follow_ups,
    values.FollowUp,
    f"{_PROGRESS} turn slot_at due_at asked_at asked_for until watch check_at",
)
OUTBOX = Rows(tables.outbox, values.Outgoing, f"{_PROGRESS} faults first_sent_at receipt")
TRANSCRIPT = Rows(tables.transcript, values.Entry)
TURNS = Rows(tables.turns, values.TurnRecord)
PEOPLE = Rows(tables.people, values.Person)
RECORDS = Rows(tables.records, values.Record)
SHOWN = Rows(tables.shown, values.Shown)
AUDIT = Rows(tables.audit, values.Action)
