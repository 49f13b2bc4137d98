"""Moving between tables and values."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db import tables
from checkback_scheduler.db.statements import ForEach, Given, Statement
from checkback_scheduler.model import arrival, values
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.follow_up import FollowUp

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
        self._names = [column.name for column in self.columns]
        self._changing = changing.split()
        self._insert = ForEach(self.columns, lambda given: given.inserted_into(table))

    def value(self, row: Iterable[Any]) -> V:
        """As `kind(*row)`, which takes three times as long for a frozen dataclass."""
        value = object.__new__(self.kind)
        vars(value).update(zip(self._names, row, strict=False))
        return value

    async def fetch(self, connection: AsyncConnection, query: Statement, **given: Any) -> list[V]:
        return [self.value(row) for row in await query.run(connection, **given)]

    async def read(self, connection: AsyncConnection, query: sa.Executable) -> list[V]:
        return [self.kind(*row) for row in await connection.execute(query)]

    async def where(self, connection: AsyncConnection, *conditions: Any) -> list[V]:
        return await self.read(connection, self.select.where(*conditions))

    async def insert(self, connection: AsyncConnection, items: Iterable[V]) -> None:
        await self._insert.run(connection, [vars(item) for item in items])

    async def save(self, connection: AsyncConnection, items: Sequence[V]) -> None:
        """Write back the columns that can change, by id."""
        latest = {vars(item)["id"]: vars(item) for item in items}
        await self._save.run(connection, list(latest.values()))

    def saving(self, *unchanged: str, **more: Any) -> ForEach:
        """What `save` runs, setting more columns in the same write.

        It leaves a row alone if any of the columns that must be `unchanged` differs.
        """

        def build(given: Given) -> sa.Update:
            same = (self.table.c[name] == given[name] for name in ("id", *unchanged))
            update = self.table.update().where(*same)
            return update.values(**{name: given[name] for name in self._changing}, **more)

        return ForEach((self.table.c[name] for name in ["id", *self._changing]), build)

    @cached_property
    def _save(self) -> ForEach:
        return self.saving()


class _Turns(Rows[values.TurnRecord]):
    """The ledger may have begun a turn's row, and keeps its cost. Inserting fills in the rest."""

    COST = ("dollars", "tokens", "requests")

    def __init__(self) -> None:
        super().__init__(tables.turns, values.TurnRecord)
        self._insert = ForEach(self.columns, self._completing)

    def _completing(self, given: Given) -> Any:
        insert = given.inserted_into(self.table)
        rest = {name: insert.excluded[name] for name in given if name not in ("id", *self.COST)}
        return insert.on_conflict_do_update(index_elements=["id"], set_=rest)


_PROGRESS = "status reason attempts next_at held_under finished_at"

THREADS = Rows(
    tables.threads,
    values.Thread,
    " ".join(
        f.name for f in fields(values.Thread) if f.name not in ("id", "channel", "created_at")
    ),
)
INBOX = Rows(tables.inbox, values.InboxItem, f"{_PROGRESS} turn")
FOLLOW_UPS = Rows(
    tables.follow_ups,
    FollowUp,
    f"{_PROGRESS} respect_quiet_hours turn slot_at due_at asked_at asked_for until watch check_at "
    "source ring person standing own_until warned adopt_by last_run",
)
OUTBOX = Rows(tables.outbox, values.OutboxPost, f"{_PROGRESS} faults first_sent_at receipt reports")
APPROVALS = Rows(
    tables.approvals,
    Approval,
    "status reason expires_at due_at decided_by decided_as decided_at started_at result "
    "finished_at",
)
TRANSCRIPT = Rows(tables.transcript, values.TranscriptEntry)
TURNS = _Turns()
PEOPLE = Rows(tables.people, values.Person)
RECORDS = Rows(tables.records, values.Record)
WEB_MESSAGES = Rows(tables.shown, values.WebMessage)
AUDIT = Rows(tables.audit, values.AuditEntry)
ARRIVALS = Rows(tables.arrivals, arrival.Arrival, "match_at woke rang")
