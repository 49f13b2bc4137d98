"""The few named values that every replica shares, such as the policy."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import AUDIT, upsert
from checkback_scheduler.db.tables import state
from checkback_scheduler.model.values import AuditEntry


@dataclass
class Versioned:
    """A shared value. Its version rises with every change."""

    value: dict[str, Any]
    version: int = 0
    action: AuditEntry | None = None
    """Set it while editing, to log the change with it."""


class SharedState:
    """Reads the shared values, and changes one under its lock."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self) -> dict[str, Versioned]:
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(state))
            return {row.name: Versioned(row.value, row.version) for row in rows}

    @asynccontextmanager
    async def edit(self, name: str) -> AsyncIterator[Versioned]:
        """Lock a value. If the block changes it, it is stored under the next version."""
        async with self._database.write("state") as connection:
            insert = upsert(connection, state).values(name=name, version=0, value={})
            await connection.execute(insert.on_conflict_do_nothing())
            query = sa.select(state).where(state.c.name == name).with_for_update()
            row = (await connection.execute(query)).one()
            edited = Versioned(dict(row.value), row.version)
            yield edited
            if edited.value != row.value:
                update = state.update().where(state.c.name == name)
                await connection.execute(update.values(value=edited.value, version=row.version + 1))
                await AUDIT.insert(connection, [edited.action] if edited.action else [])
