"""Files that people upload in the web chat. Other platforms keep their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import Rows
from checkback_scheduler.db.tables import uploads


@dataclass(frozen=True)
class Upload:
    """An uploaded file, without its content."""

    id: str
    thread: str
    person: str
    name: str
    size: int
    created_at: datetime


_ROWS = Rows(uploads, Upload)


class Uploads:
    """Every read names the thread, so that a file cannot be reached from another."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, upload: Upload, content: bytes) -> None:
        async with self._database.write() as connection:
            await connection.execute(uploads.insert().values(**vars(upload), content=content))

    async def find(self, thread: str, ids: Sequence[str]) -> dict[str, Upload]:
        async with self._database.read() as connection:
            found = await _ROWS.where(connection, uploads.c.thread == thread, uploads.c.id.in_(ids))
        return {upload.id: upload for upload in found}

    async def content(self, thread: str, id: str) -> bytes | None:
        query = sa.select(uploads.c.content).where(uploads.c.thread == thread, uploads.c.id == id)
        async with self._database.read() as connection:
            content: bytes | None = await connection.scalar(query)
        return content

    async def bytes_from(self, person: str, since: datetime) -> int:
        c = uploads.c
        query = sa.select(sa.func.sum(c.size)).where(c.person == person, c.created_at > since)
        async with self._database.read() as connection:
            return int(await connection.scalar(query) or 0)
