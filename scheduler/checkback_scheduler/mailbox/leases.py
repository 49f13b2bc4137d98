"""Leases with tokens: on a thread for its turns and its posts, on a watch, an event or a model."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import NOW, ONE, RealNow, among
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import arrivals, follow_ups, threads

# Without a number of milliseconds, this is NULL.
_LATER = RealNow() + sa.bindparam("milliseconds", type_=sa.BigInteger)


class Lease:
    """A right to work on a row, which lapses unless it is renewed. Its token proves who has it."""

    def __init__(self, table: sa.Table, token: sa.Column[Any], until: sa.Column[Any]) -> None:
        self.table = table
        self.token = token
        self.is_free = sa.func.coalesce(until, 0) < RealNow()
        self.milliseconds_left = sa.func.coalesce(until, 0) - RealNow()
        extending = table.update().where(among(table.c.id)).values({until: _LATER})
        self.taking = extending.values({token: sa.bindparam("token", type_=token.type)})
        """For a statement that `take` runs."""
        self._extend = Statement(extending)
        self._release = Statement(extending.values({token: sa.null()}))

    async def take(
        self, connection: AsyncConnection, taking: Statement, ids: Sequence[str], seconds: float
    ) -> tuple[str, list[list[Any]]]:
        """Give these locked rows a fresh token. Returns it, and what the statement returns."""
        token = secrets.token_hex(8)
        milliseconds = int(seconds * 1000)
        return token, await taking.run(connection, ids=ids, token=token, milliseconds=milliseconds)

    async def extend(
        self, connection: AsyncConnection, ids: Collection[str], seconds: float
    ) -> None:
        if ids:
            await self._extend.run(connection, ids=ids, milliseconds=int(seconds * 1000))

    async def release(
        self, connection: AsyncConnection, ids: Collection[str], rest_seconds: float = 0
    ) -> None:
        """Give the rows up. Nobody can take them for `rest_seconds` of real time."""
        if ids:
            rest = int(rest_seconds * 1000) or None
            await self._release.run(connection, ids=ids, milliseconds=rest)

    async def renew(
        self, connection: AsyncConnection, tokens: dict[str, str], seconds: float
    ) -> set[str]:
        """Extend the leases that are still ours, and name the rows that someone else took."""
        # A locked row is being committed. Waiting for it would hold up every other renewal.
        query = sa.select(self.table.c.id, self.token).where(self.table.c.id.in_(tokens))
        rows = (await connection.execute(query.with_for_update(skip_locked=True))).all()
        ours = {id for id, token in rows if tokens[id] == token}
        await self.extend(connection, ours, seconds)
        return {id for id, _ in rows} - ours


TURN = Lease(threads, threads.c.turn_token, threads.c.turn_until)
SEND = Lease(threads, threads.c.send_token, threads.c.send_until)
CHECK = Lease(follow_ups, follow_ups.c.check_token, follow_ups.c.check_until)
MATCH = Lease(arrivals, arrivals.c.match_token, arrivals.c.match_until)


@dataclass(frozen=True, eq=False)
class Queue:
    """The rows that one kind of work is claimed from, soonest first."""

    lease: Lease
    due_at: sa.ColumnElement[Any]
    conditions: Sequence[Any] = ()

    def waiting(self, *columns: Any) -> sa.Select[Any]:
        conditions = [self.due_at.is_not(None), self.lease.is_free, *self.conditions]
        return sa.select(*columns).where(*conditions).order_by(self.due_at)

    def next_due(self) -> sa.ScalarSelect[Any]:
        return self.waiting(self.due_at).limit(ONE).scalar_subquery()

    async def lock_due(
        self, connection: AsyncConnection, now: datetime, limit: int, **more: Any
    ) -> list[str]:
        """`more` is for the parameters of its conditions."""
        return [
            row[0] for row in await self._lock_due.run(connection, now=now, limit=limit, **more)
        ]

    @cached_property
    def _lock_due(self) -> Statement:
        query = self.waiting(self.lease.table.c.id).where(self.due_at <= NOW)
        limit = sa.bindparam("limit", type_=sa.Integer)
        return Statement(query.limit(limit).with_for_update(skip_locked=True, of=self.lease.table))
