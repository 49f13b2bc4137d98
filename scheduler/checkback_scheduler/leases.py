"""Leases with tokens: on a thread for its turns and for its posts, on a watch for its checks."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.columns import RealNow, real_time_in
from checkback_scheduler.tables import follow_ups, threads


@dataclass(frozen=True, eq=False)
class Lease:
    table: sa.Table
    token: sa.Column[Any]
    until: sa.Column[Any]

    @property
    def is_free(self) -> sa.ColumnElement[bool]:
        return sa.func.coalesce(self.until, 0) < RealNow()

    def taking(self, ids: Sequence[str], seconds: float) -> tuple[str, sa.Update]:
        """A fresh token, and the statement that gives it these locked rows."""
        token = secrets.token_hex(8)
        return token, self.extending(ids, seconds).values({self.token: token})

    def extending(self, ids: Collection[str], seconds: float) -> sa.Update:
        update = self.table.update().where(self.table.c.id.in_(ids))
        return update.values({self.until: real_time_in(seconds)})

    async def release(
        self, connection: AsyncConnection, ids: Collection[str], rest_seconds: float = 0
    ) -> None:
        """Give the rows up. Nobody can take them for `rest_seconds` of real time."""
        if ids:
            until = real_time_in(rest_seconds) if rest_seconds else None
            update = self.table.update().where(self.table.c.id.in_(ids))
            await connection.execute(update.values({self.token: None, self.until: until}))

    async def renew(
        self, connection: AsyncConnection, tokens: dict[str, str], seconds: float
    ) -> set[str]:
        """Extend the leases that are still ours, and name the rows that someone else took."""
        # A locked row is being committed. Waiting for it would hold up every other renewal.
        query = sa.select(self.table.c.id, self.token).where(self.table.c.id.in_(tokens))
        rows = (await connection.execute(query.with_for_update(skip_locked=True))).all()
        ours = {id for id, token in rows if tokens[id] == token}
        await connection.execute(self.extending(ours, seconds))
        return {id for id, _ in rows} - ours


TURN = Lease(threads, threads.c.turn_token, threads.c.turn_until)
SEND = Lease(threads, threads.c.send_token, threads.c.send_until)
CHECK = Lease(follow_ups, follow_ups.c.check_token, follow_ups.c.check_until)


@dataclass(frozen=True, eq=False)
class Queue:
    """The rows that one kind of work is claimed from, soonest first."""

    lease: Lease
    due_at: sa.ColumnElement[Any]
    conditions: Sequence[Any] = ()

    def _waiting(self, column: Any) -> sa.Select[Any]:
        conditions = [self.due_at.is_not(None), self.lease.is_free, *self.conditions]
        return sa.select(column).where(*conditions).order_by(self.due_at)

    def next_due(self) -> sa.ScalarSelect[Any]:
        return self._waiting(self.due_at).limit(1).scalar_subquery()

    async def lock_due(self, connection: AsyncConnection, now: Any, limit: int) -> Sequence[str]:
        query = self._waiting(self.lease.table.c.id).where(self.due_at <= now).limit(limit)
        return (await connection.scalars(query.with_for_update(skip_locked=True))).all()
