"""A real store and worker, with a plain turn and a platform in memory."""

import asyncio
from collections import defaultdict, deque
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from checkback_scheduler.db import tables
from checkback_scheduler.mailbox import claims
from checkback_scheduler.mailbox.commits import TurnResult
from checkback_scheduler.mailbox.outbox import Delivered
from checkback_scheduler.model import progress
from checkback_scheduler.model.clock import FrozenClock
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.ids import new_id
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.values import InboxItem, OutboxPost, TranscriptEntry, TurnRecord
from checkback_scheduler.store import Store
from checkback_scheduler.worker.worker import Worker

START = datetime(2027, 3, 2, 12, tzinfo=UTC)
A, B, C = "chat:a", "chat:b", "chat:c"


def follow_up(thread, text, at, **more):
    return FollowUp(thread, text, at, at, at, at, **more)


def reply(claim, **more):
    """A turn that answers all its inputs with one post, which names them."""
    id, thread, now, human = new_id(), claim.thread.id, claim.now, claim.human_initiated
    text = "+".join([*(i.text for i in claim.inbox), *(f.instruction for f in claim.follow_ups)])
    result = TurnResult(
        [replace(progress.ended(item, now), turn=id) for item in claim.inbox],
        [replace(progress.delivering(item), turn=id) for item in claim.follow_ups],
        entries=[TranscriptEntry("agent", text, now, turn=id)],
        posts=[OutboxPost(thread, text, now, now, human_initiated=human, turn=id)],
        record=TurnRecord(id, thread, now, human, "replied", inputs=[i.id for i in claim.inputs]),
        counts_as_unprompted=not human,
    )
    return replace(result, **more)


class Pause:
    """Stops whoever awaits it, until the test lets them go."""

    def __init__(self):
        self.reached, self.over = asyncio.Event(), asyncio.Event()

    async def __call__(self):
        self.reached.set()
        await self.over.wait()


class Platform:
    """A sender. Each of `sends` is an outcome or an async function, and stands in for one send."""

    def __init__(self):
        self.posts = defaultdict(list)
        self.sends, self.reconciles = deque(), deque()
        self.obstacle = lambda post: None
        self.cleanups = []

    def texts(self, thread):
        return [post.text for post in self.posts[thread]]

    def accept(self, delivery):
        self.posts[delivery.thread.id].append(delivery.post)
        return Delivered(f"receipt of {delivery.post.text}")

    async def gate(self, delivery):
        return self.obstacle(delivery.post)

    async def send(self, delivery):
        if delivery.post.role == "cleanup":
            self.cleanups.append(delivery.post.text)
            return Delivered()
        if not self.sends:
            return self.accept(delivery)
        step = self.sends.popleft()
        return await step(delivery) if callable(step) else step

    async def reconcile(self, delivery):
        if self.reconciles:
            return self.reconciles.popleft()
        there = any(post.id == delivery.post.id for post in self.posts[delivery.thread.id])
        return Delivered("found") if there else None


class Rig:
    def __init__(self, url):
        self.url = url
        self.clock = FrozenClock(START)
        self.platform = Platform()
        self.turns = []
        self._stores, self._workers = [], []
        self.store = self.replica()
        self.worker = self.new_worker(self.store)

    async def think(self, claim):
        """Tests replace this."""
        return reply(claim)

    def replica(self):
        self._stores.append(Store(self.url, self.clock))
        return self._stores[-1]

    def new_worker(self, store=None, run_check=None, crowded=lambda: False, **options):
        async def run_turn(claim):
            self.turns.append(claim)
            return await self.think(claim)

        options = WorkerOptions(**{"lease_seconds": 120, "send_timeout_seconds": 60} | options)
        parts = (options, run_turn, self.platform, ["chat", "other"], run_check)
        self._workers.append(Worker(store or self.replica(), *parts, crowded=crowded))
        return self._workers[-1]

    async def close(self):
        for worker in self._workers:
            await worker.stop()
        for store in self._stores:
            await store.close()

    async def run(self, **advance):
        self.clock.advance(timedelta(**advance))
        await self.worker.run_until_idle()

    async def run_until(self, event, worker=None):
        """Keep starting what is due, without waiting for it to finish."""
        while not event.is_set():
            await (worker or self.worker).run_once()
            await asyncio.sleep(0.005)

    async def schedule(self, thread, text, minutes=0, **more):
        item = follow_up(thread, text, self.clock.now() + timedelta(minutes=minutes), **more)
        async with self.store.edit(thread) as edit:
            await edit.add(item)
        return item

    async def say(self, thread, text, kind="message"):
        async with self.store.edit(thread) as edit:
            if await edit.is_new([f"{thread}/{text}"]):
                await edit.receive(InboxItem(thread, kind, text, edit.now, edit.now))

    async def cancel(self, item):
        async with self.store.edit(item.thread) as edit:
            return await edit.cancel([item.id], "asked")

    async def move(self, item, minutes):
        at = self.clock.now() + timedelta(minutes=minutes)
        async with self.store.edit(item.thread) as edit:
            [current] = await edit.follow_ups(id=item.id)
            await edit.move(progress.rescheduled(current, at, at))

    async def claim(self, queue=claims.UNPROMPTED, limit=100):
        return await self.store.claim_turns(queue, limit, 120)

    async def claim_any(self):
        queues = (claims.PEOPLE, claims.UNPROMPTED, claims.SUSPECTS)
        return [claim for queue in queues for claim in await self.claim(queue)]

    async def finish(self, claim, **more):
        return await self.store.finish_turn((claim, reply(claim, **more)))

    async def stored(self, item):
        [current] = await self.store.follow_ups(id=item.id)
        return current

    async def status(self, item):
        return (await self.stored(item)).status

    async def expire(self, *threads):
        """Let the leases run out. They go by the database's clock, which tests cannot move."""
        rows = tables.threads
        async with self.store.database.write() as connection:
            for until in (rows.c.turn_until, rows.c.send_until):
                update = rows.update().where(until.is_not(None)).values({until: 1})
                await connection.execute(update.where(rows.c.id.in_(threads) | (not threads)))

    async def column(self, table, name, thread=None):
        """In the order of the primary key."""
        query = sa.select(table.c[name]).order_by(*table.primary_key)
        query = query.where(table.c.thread == thread) if thread else query
        async with self.store.database.read() as connection:
            return list(await connection.scalars(query))

    async def transcript(self, thread):
        return await self.column(tables.transcript, "text", thread)

    async def empty(self):
        async with self.store.database.write() as connection:
            for table in tables.metadata.sorted_tables:
                await connection.execute(table.delete())
