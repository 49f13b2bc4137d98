"""One kind of work, with slots of its own so that no other kind can crowd it out."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.mailbox.leases import Queue
from checkback_scheduler.store import Store

log = logging.getLogger("checkback.scheduler")

Job = TypeVar("Job")
T = TypeVar("T")

# So that one batch is worked on while the database is busy with another.
_LARGEST_CLAIM = 100
RELEASE_SECONDS = 2


class Lane(ABC, Generic[Job]):
    """Claims jobs from one queue, runs each in a task of its own, and renews their leases."""

    def __init__(self, store: Store, queue: Queue, slots: int, lease_seconds: float) -> None:
        self.store = store
        self.queue = queue
        self.slots = slots
        self.lease_seconds = lease_seconds
        self.running: dict[asyncio.Task[None], Job] = {}
        self.ticks: dict[asyncio.Task[None], object] = {}
        """The tick that claimed each of those, if one did."""
        self.closing = False
        """Set once the worker is about to cancel what runs here."""
        self.holding_back = False
        """It has left free slots unused for now, and no signal will say when to try again."""
        self._filling = asyncio.Lock()

    @abstractmethod
    async def claim(self, limit: int) -> Sequence[Job]: ...

    @abstractmethod
    async def run(self, job: Job) -> None:
        """Do the job and release its lease, when cancelled too."""

    @abstractmethod
    def lease_of(self, job: Job) -> tuple[str, str]:
        """The leased row's id, and the token."""

    @property
    def free_slots(self) -> int:
        return max(self.slots - len(self.running), 0)

    def rest(self) -> None:
        """Called when nothing is due here."""

    async def fill(self, tick: object = None) -> int:
        async with self._filling:  # or ticks that overlap would each count the same free slots
            jobs = await self.claim(min(self.free_slots, _LARGEST_CLAIM))
        for job in jobs:
            task = asyncio.create_task(self.run(job))
            self.running[task] = job
            if tick:
                self.ticks[task] = tick
            task.add_done_callback(self._free_slot)
        return len(jobs)

    async def renew(self) -> set[str]:
        """Extend this lane's leases, and name the rows that were lost."""
        tokens = dict(self.lease_of(job) for job in self.running.values())
        async with self.store.database.write() as connection:
            return await self.queue.lease.renew(connection, tokens, self.lease_seconds)

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        del self.running[task]
        self.ticks.pop(task, None)
        self.store.database.signals.emit("work")
        if not task.cancelled() and (error := task.exception()):
            log.error("a job ended without releasing its lease", exc_info=error)


async def end_tasks(tasks: Sequence[asyncio.Task[None]], seconds: float) -> None:
    """Wait, then cancel so that they release their leases, then cancel even that."""
    for wait in (seconds, RELEASE_SECONDS):
        if tasks:
            tasks = list((await asyncio.wait(tasks, timeout=wait))[1])
        for task in tasks:
            task.cancel()


async def retry_while_unavailable(write: Callable[[], Awaitable[T]]) -> T:
    """Repeat a finishing write until the database is back, rather than do the work again."""
    while True:
        try:
            return await write()
        except DatabaseUnavailable:
            await asyncio.sleep(0.25)
