"""People's preferences, and who has asked to be forgotten."""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import one_of
from checkback_scheduler.db.rows import upsert
from checkback_scheduler.db.tables import inbox, people


async def change(connection: AsyncConnection, person: str, changes: Mapping[str, Any]) -> None:
    insert = upsert(connection, people).values(id=person, **changes)
    await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes))


async def forgotten(connection: AsyncConnection, ids: Collection[str]) -> set[str]:
    """Those of them who were forgotten, and have not written to the bot since."""
    wrote = sa.exists().where(inbox.c.person == people.c.id)
    query = sa.select(people.c.id).where(
        one_of(people.c.id, ids), people.c.forgotten_at.is_not(None), ~wrote
    )
    return set(await connection.scalars(query))
