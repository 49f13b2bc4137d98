"""Invites and browser sessions. They expire in real time, wherever the bot's clock stands."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import Rows
from checkback_scheduler.db.tables import passes

Kind = Literal["invite", "session"]


@dataclass(frozen=True)
class AccessToken:
    """An invite or a browser's session."""

    digest: str
    """Of the token, which is never stored."""
    kind: Kind
    person: str
    name: str
    admin: bool
    expires_at: datetime


_TOKENS = Rows(passes, AccessToken)
_c = passes.c


class AccessTokens:
    """Keeps invites and sessions, and finds those that have not expired."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, new: AccessToken) -> None:
        async with self._database.write() as connection:
            await connection.execute(passes.delete().where(_c.expires_at <= datetime.now(UTC)))
            await _TOKENS.insert(connection, [new])

    async def find(self, kind: Kind, digest: str) -> AccessToken | None:
        valid = _c.digest == digest, _c.kind == kind, _c.expires_at > datetime.now(UTC)
        async with self._database.read() as connection:
            return next(iter(await _TOKENS.where(connection, *valid)), None)

    async def valid(self) -> list[AccessToken]:
        query = _TOKENS.select.where(_c.expires_at > datetime.now(UTC))
        async with self._database.read() as connection:
            return await _TOKENS.read(connection, query.order_by(_c.person, _c.expires_at))

    async def remove(self, digest: str) -> bool:
        async with self._database.write() as connection:
            return bool(
                (await connection.execute(passes.delete().where(_c.digest == digest))).rowcount
            )

    async def exchange(self, invite: AccessToken, session: AccessToken) -> bool:
        """False if the invite has been used or revoked meanwhile."""
        async with self._database.write() as connection:
            used = await connection.execute(passes.delete().where(_c.digest == invite.digest))
            await _TOKENS.insert(connection, [session] if used.rowcount else [])
            return bool(used.rowcount)

    async def revoke(self, person: str) -> int:
        async with self._database.write() as connection:
            return (await connection.execute(passes.delete().where(_c.person == person))).rowcount
