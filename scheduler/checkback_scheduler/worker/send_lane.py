"""Sending one channel's posts."""

import asyncio
import time
from collections.abc import Sequence
from typing import Protocol

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.mailbox import outbox
from checkback_scheduler.mailbox.outbox import (
    Delivered,
    Delivery,
    End,
    Hold,
    RetryLater,
    SendOutcome,
    Unknown,
)
from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.reasons import Reason, reason_code
from checkback_scheduler.model.values import OutboxPost
from checkback_scheduler.observer import outcome_name
from checkback_scheduler.store import Store
from checkback_scheduler.worker.lane import Lane, log, retry_while_unavailable

_MAX_FAULTS = 5


class PostSender(Protocol):
    """What the worker is given to deliver posts with."""

    async def gate(self, delivery: Delivery) -> RetryLater | Hold | End | None:
        """None lets the post go."""

    async def send(self, delivery: Delivery) -> SendOutcome: ...

    async def reconcile(self, delivery: Delivery) -> Delivered | RetryLater | Hold | End | None:
        """None if the earlier attempt left nothing in the thread."""


class SendLane(Lane[Delivery]):
    """Sends each thread's posts in order. One in doubt is looked for before it is sent again."""

    def __init__(self, store: Store, channel: str, options: WorkerOptions, sender: PostSender):
        # Whoever takes over from a dead sender must find that its request has timed out.
        lease_seconds = max(options.lease_seconds, options.send_timeout_seconds * 1.5)
        super().__init__(store, outbox.queue_of(channel), options.send_slots, lease_seconds)
        self._timeout = options.send_timeout_seconds
        self.is_slow = channel in options.slow_channels
        self._send_timeout = options.slow_channels.get(channel, self._timeout)
        self._sender = sender
        self._begin = Batcher(self._begin_all)
        self._settle = Batcher(self._settle_all)

    async def claim(self, limit: int) -> Sequence[Delivery]:
        async with self.store.database.write() as connection:
            now = self.store.clock.now()
            return await outbox.claim(connection, self.queue, now, limit, self.lease_seconds)

    def lease_of(self, job: Delivery) -> tuple[str, str]:
        return job.thread.id, job.token

    async def run(self, job: Delivery) -> None:
        attempt = _Attempt(job)
        try:
            outcome = await self._deliver(attempt)
        except asyncio.CancelledError:
            await self._settle((attempt.delivery, attempt.interrupted(Reason.SHUT_DOWN)))
            raise
        except (TimeoutError, DatabaseUnavailable):
            outcome = attempt.interrupted(Reason.TIMEOUT)
        except Exception:
            log.exception("send failed", extra=_ids(job))
            outcome = Unknown(Reason.ERROR, our_fault=True)
        await retry_while_unavailable(lambda: self._settle((attempt.delivery, outcome)))
        if outcome:
            self.store.observer.send_ended(job, outcome)
            reason = None if isinstance(outcome, Delivered) else reason_code(outcome.reason)
            as_meant = outcome_name(outcome) in ("delivered", "held", "cancelled")
            level = log.info if as_meant else log.warning
            level("post %s", outcome_name(outcome), extra=_ids(job) | {"reason": reason})

    async def _deliver(self, attempt: "_Attempt") -> SendOutcome | None:
        if attempt.delivery.post.faults >= _MAX_FAULTS:
            return End("failed", Reason.KEPT_FAILING)
        if attempt.in_doubt:
            async with asyncio.timeout(self._timeout):
                found = await self._sender.reconcile(attempt.delivery)
            if self.is_slow or not found:  # where a second copy is harmless, no doubt is kept
                attempt.not_posted()
            if found:
                return found
        async with asyncio.timeout(self._timeout):
            if stopped := await self._sender.gate(attempt.delivery):
                return stopped
        checked_at = time.monotonic()
        post = await self._begin(attempt.delivery)
        if post is None:
            return None
        if time.monotonic() - checked_at > self.lease_seconds - self._timeout:
            return RetryLater(Reason.STALLED, 0)  # the request could outlast the lease
        attempt.delivery = replace(attempt.delivery, post=post)
        async with asyncio.timeout(self._send_timeout):
            outcome = await self._sender.send(attempt.delivery)
        if isinstance(outcome, RetryLater):
            attempt.not_posted()
        return outcome

    async def _begin_all(self, batch: Sequence[Delivery]) -> Sequence[OutboxPost | None]:
        async with self.store.database.write() as connection:
            return await outbox.begin(connection, batch, self.lease_seconds)

    async def _settle_all(self, batch: Sequence[tuple[Delivery, SendOutcome | None]]) -> list[None]:
        async with self.store.database.write() as connection:
            await outbox.settle(connection, batch, self.store.clock.now(), self._timeout)
        return [None] * len(batch)


def _ids(job: Delivery) -> dict[str, str | None]:
    return {"thread_id": job.thread.id, "turn_id": job.post.turn, "post_id": job.post.id}


class _Attempt:
    """Tracks whether the post may be in the thread, for whichever way the attempt ends."""

    def __init__(self, delivery: Delivery) -> None:
        self.delivery = delivery

    @property
    def in_doubt(self) -> bool:
        return self.delivery.post.status == "running"

    def not_posted(self) -> None:
        self.delivery = replace(self.delivery, post=replace(self.delivery.post, status="pending"))

    def interrupted(self, reason: str) -> SendOutcome:
        return Unknown(reason) if self.in_doubt else RetryLater(reason)
