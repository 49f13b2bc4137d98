"""Small JSON documents, by collection and id."""

import json
from collections.abc import Mapping
from typing import Any

from checkback_scheduler import Record, RecordStore

MAX_RECORD_BYTES = 64_000
MAX_NAME_CHARS = 200


class Records:
    """Where tools and the application keep what they must remember, in the bot's database."""

    def __init__(self, store: RecordStore, *, staged: bool = False) -> None:
        """If `staged`, writes wait in `changes` for the turn's commit."""
        self._store = store
        self._staged = staged
        self.changes: dict[tuple[str, str], Record] = {}

    async def get(self, collection: str, id: str) -> dict[str, Any] | None:
        staged = self.changes.get((collection, id))
        found = [staged] if staged else await self._store.find(collection=collection, id=id)
        return _copy(found[0].value) if found and found[0].value is not None else None

    async def list(self, collection: str, *, owner: str | None = None) -> dict[str, dict[str, Any]]:
        """The documents by id: all of them, or one person's."""
        stored = await self._store.find(collection=collection, owner=owner)
        latest = {(record.collection, record.id): record for record in stored} | self.changes
        return {
            id: _copy(record.value)
            for (within, id), record in sorted(latest.items())
            if within == collection and record.value is not None and owner in (None, record.owner)
        }

    async def put(
        self, collection: str, id: str, value: Mapping[str, Any], *, owner: str | None = None
    ) -> None:
        """Forgetting the `owner`, a person, deletes the document."""
        if not all(0 < len(name) <= MAX_NAME_CHARS for name in (collection, id)):
            raise ValueError(f"a collection and an id each have 1 to {MAX_NAME_CHARS} characters")
        if len(json.dumps(dict(value), allow_nan=False)) > MAX_RECORD_BYTES:
            raise ValueError(f"a record holds at most {MAX_RECORD_BYTES:,} bytes of JSON")
        await self._write(Record(collection, id, _copy(value), owner))

    async def delete(self, collection: str, id: str) -> None:
        await self._write(Record(collection, id, None))

    async def _write(self, record: Record) -> None:
        if self._staged:
            self.changes[record.collection, record.id] = record
        else:
            await self._store.write(record)


def _copy(value: Mapping[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(dict(value))))
