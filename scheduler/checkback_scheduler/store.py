"""The door to everything that is stored."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.migrations import migrate
from checkback_scheduler.db.rows import AUDIT, OUTBOX, PEOPLE, THREADS, TURNS
from checkback_scheduler.db.signals import Topic
from checkback_scheduler.mailbox import (
    claims,
    commits,
    events,
    follow_ups,
    people,
    snapshot,
    threads,
    upkeep,
)
from checkback_scheduler.mailbox.approvals import finding
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.mailbox.editing import ThreadEdit
from checkback_scheduler.mailbox.erasing import forgetting
from checkback_scheduler.mailbox.events import matches
from checkback_scheduler.mailbox.leases import Queue
from checkback_scheduler.mailbox.records import RecordStore
from checkback_scheduler.mailbox.seen_keys import SeenKeys
from checkback_scheduler.mailbox.windows import waiting
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.ids import channel_name
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.values import AuditEntry, OutboxPost, Person, Thread, TurnRecord
from checkback_scheduler.observer import Observer
from checkback_scheduler.stores.access_tokens import AccessTokens
from checkback_scheduler.stores.aliases import Aliases
from checkback_scheduler.stores.feed import Feed
from checkback_scheduler.stores.models import ModelStates
from checkback_scheduler.stores.pacing import Paces
from checkback_scheduler.stores.spend import Ledger
from checkback_scheduler.stores.state import SharedState
from checkback_scheduler.stores.thread_tokens import ThreadTokens
from checkback_scheduler.stores.uploads import Uploads


class Store:
    """All that a bot stores. `open` it first, which migrates the database.

    Change a thread inside `edit`, which holds its lock. The other methods read, or do one whole
    job in a transaction. Any of them may raise `DatabaseUnavailable`.
    """

    def __init__(
        self, url: str | Database, clock: Clock, lease_seconds: float = WorkerOptions.lease_seconds
    ) -> None:
        self.database = Database(url, lease_seconds) if isinstance(url, str) else url
        self.clock = clock
        self.state = SharedState(self.database)
        self.ledger = Ledger(self.database, clock)
        self.models = ModelStates(self.database)
        self.seen_keys = SeenKeys(self.database)
        self.paces = Paces(self.database, clock)
        self.aliases = Aliases(self.database, clock)
        self.records = RecordStore(self.database)
        self.uploads = Uploads(self.database)
        self.feed = Feed(self.database)
        self.access_tokens = AccessTokens(self.database)
        self.thread_tokens = ThreadTokens(self.database, clock)
        self.observer = Observer()
        self.snapshot = Batcher(self._load_snapshots)
        self.finish_turn = Batcher(self._finish_turns)
        self.add_event = Batcher(partial(events.add_all, self.database))
        self.settle_event = Batcher(partial(matches.settle_all, self.database))

    async def open(self) -> None:
        await migrate(self.database)

    async def close(self) -> None:
        await self.database.close()

    @asynccontextmanager
    async def edit(self, thread_id: str, *topics: Topic) -> AsyncIterator[ThreadEdit]:
        """Lock a thread, making it if it is new. The block's changes commit together."""
        async with self.database.write("work", *topics) as connection:
            new = Thread(thread_id, channel_name(thread_id), self.clock.now())
            thread = await threads.lock_or_create(connection, new)
            edit = ThreadEdit(connection, thread, self.clock.now())
            yield edit
            await threads.save(connection, edit.thread)

    async def claim_turns(
        self,
        queue: Queue,
        limit: int,
        lease_seconds: float,
        shares: Mapping[str, int] | None = None,
    ) -> list[Claim]:
        async with self.database.write() as connection:
            now = self.clock.now()
            return await claims.claim(connection, queue, now, limit, lease_seconds, shares)

    async def thread(self, id: str) -> Thread | None:
        async with self.database.read() as connection:
            return next(iter(await THREADS.where(connection, THREADS.table.c.id == id)), None)

    async def follow_ups(self, **filters: Any) -> list[FollowUp]:
        """See `follow_ups.find`."""
        async with self.database.read() as connection:
            return await follow_ups.find(connection, **filters)

    async def approvals(self, **filters: Any) -> list[Approval]:
        """See `finding.find`."""
        async with self.database.read() as connection:
            return await finding.find(connection, **filters)

    async def requests_of(self, approval: Approval) -> list[OutboxPost]:
        async with self.database.read() as connection:
            return await finding.requests_of(connection, approval)

    async def count_armed(self, column: str, value: str, at_most: int) -> int:
        async with self.database.read() as connection:
            return await follow_ups.count_armed(connection, column, value, at_most)

    async def posts(self, ids: Collection[str]) -> list[OutboxPost]:
        async with self.database.read() as connection:
            return await OUTBOX.where(connection, OUTBOX.table.c.id.in_(ids))

    async def unsent_posts(self, thread: str) -> list[OutboxPost]:
        async with self.database.read() as connection:
            return await waiting.unsent(connection, thread)

    async def turns(self, thread: str, limit: int | None = None) -> list[TurnRecord]:
        """The latest first."""
        query = TURNS.select.where(TURNS.table.c.thread == thread).limit(limit)
        async with self.database.read() as connection:
            return await TURNS.read(connection, query.order_by(TURNS.table.c.created_at.desc()))

    async def people(self, ids: Collection[str]) -> dict[str, Person]:
        """Everyone asked for; a stranger has no preferences."""
        async with self.database.read() as connection:
            known = await PEOPLE.where(connection, PEOPLE.table.c.id.in_(ids))
        return {id: Person(id) for id in ids} | {person.id: person for person in known}

    async def person(self, id: str) -> Person:
        return (await self.people([id]))[id]

    async def forgotten(self, ids: Collection[str]) -> set[str]:
        """See `people.forgotten`."""
        async with self.database.read() as connection:
            return await people.forgotten(connection, ids)

    async def count_traces(self, person: str) -> dict[str, int]:
        async with self.database.read() as connection:
            return await forgetting.preview(connection, person)

    async def forget(self, person: str) -> dict[str, int]:
        async with self.database.write("work", "stop") as connection:
            return await forgetting.forget(connection, person, self.clock.now())

    async def log(self, actor: str, action: str, subject: str = "", **detail: Any) -> None:
        entry = AuditEntry(self.clock.now(), actor, action, subject, detail)
        async with self.database.write() as connection:
            await AUDIT.insert(connection, [entry])

    async def release_holds(self, policy_version: int) -> None:
        await upkeep.release_holds(self.database, policy_version, self.clock.now())

    async def _load_snapshots(self, batch: Sequence[Claim]) -> list[snapshot.ThreadSnapshot]:
        async with self.database.read() as connection:
            return await snapshot.load(connection, batch)

    async def _finish_turns(self, batch: Sequence[commits.Finish]) -> list[commits.Verdict]:
        async with self.database.write() as connection:
            return await commits.finish(connection, batch)
