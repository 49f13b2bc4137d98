"""What a platform says of a post after its send. The caller holds the thread's lock.

Its word may come twice, out of order, or before the send has returned. So each failure counts
once, an arrival outranks any failure, and each change counts in `reports`, which makes a sender
that still has the post leave it alone.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.rows import FOLLOW_UPS, OUTBOX
from checkback_scheduler.db.tables import follow_ups, notes, outbox
from checkback_scheduler.mailbox import post_fates, resending, seen_keys
from checkback_scheduler.mailbox.post_fates import End
from checkback_scheduler.mailbox.windows import waiting
from checkback_scheduler.model import progress
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import OutboxPost, Thread


@dataclass(frozen=True)
class LateWord:
    """Changes one thread's posts. A `receipt` is the platform's id for one attempt, or empty."""

    connection: AsyncConnection
    thread: Thread
    now: datetime

    async def arrived(self, id: str, receipt: str, certain: bool) -> list[FollowUp]:
        """Unless it is `certain`, the platform only has the post, and may yet fail it.

        Returns the repeats that had failed with the post, which the caller may revive.
        """
        if (post := await self._post(id)) is None:
            return []
        if certain:
            await seen_keys.add_keys(self.connection, [_arrival(id)], self.now)
        elif await self._is_known(_failure(id, receipt), _failure(id, "")):
            return []
        if post.status == "done":
            return []
        behind = await self._ended_with(post)
        await self._reopen([item for item in behind if not item.repeats])
        if post.status == "failed":
            await self._restore_the_rest(post)
        elif post.waits_for_person:  # it arrived, so what was held behind it may be tried
            await waiting.release(self.connection, post.thread, self.now)
        post = await self._take_over(post)
        await post_fates.record_sent(self.connection, [(post, receipt)], self.now)
        await post_fates.mark_entry(self.connection, post, post.role)
        return [item for item in behind if item.repeats]

    async def refused(self, id: str, receipt: str, reason: str) -> bool:
        """Whether that was news."""
        if post := await self._undelivered(id, receipt):
            post = await self._take_back(post)
            failure = End("failed", reason, afresh=True)
            await post_fates.end(self.connection, post, failure, self.now)
        return post is not None

    async def closed(self, id: str, receipt: str) -> None:
        """It waits for its person, unless it would have been dropped had it waited all along."""
        if (post := await self._undelivered(id, receipt)) is None:
            return
        tried_at = post.finished_at or post.next_at or self.now
        post = await self._take_back(post)
        if reason := await self._called_off(post):
            await post_fates.end(self.connection, post, End("cancelled", reason), self.now)
            return
        await post_fates.hold(self.connection, post, waiting.until_they_write(self.now), self.now)
        if self.thread.person_wrote_at and self.thread.person_wrote_at > tried_at:
            await waiting.release(self.connection, post.thread, self.now)

    async def _undelivered(self, id: str, receipt: str) -> OutboxPost | None:
        """The post, if this is the first word that its latest attempt has failed."""
        post = await self._post(id)
        if not post or not await seen_keys.add_keys(
            self.connection, [_failure(id, receipt)], self.now
        ):
            return None
        is_out = post.status in ("running", "done") or post.reason == Reason.UNCONFIRMED
        of_another_attempt = receipt and post.receipt and receipt != post.receipt
        if not is_out or of_another_attempt or await self._is_known(_arrival(id)):
            return None
        return post

    async def _take_back(self, post: OutboxPost) -> OutboxPost:
        """Make it unsent again, with the one-offs that had ended with it."""
        await self._reopen([item for item in await self._ended_with(post) if not item.repeats])
        return await self._take_over(replace(post, receipt=None))

    async def _take_over(self, post: OutboxPost) -> OutboxPost:
        post = replace(post, status="pending", finished_at=None, reports=post.reports + 1)
        await OUTBOX.save(self.connection, [post])
        return post

    async def _ended_with(self, post: OutboxPost) -> list[FollowUp]:
        def by_it(item: FollowUp) -> bool:
            if post.status == "done":
                return item.status == "done" and item.reason in (None, Reason.RAN_OUT)
            ending = item.status, item.reason, item.finished_at
            return ending == ("failed", post.reason, post.finished_at)

        return list(filter(by_it, await self._behind(post)))

    async def _reopen(self, items: list[FollowUp]) -> None:
        again = [progress.delivering(replace(item, finished_at=None)) for item in items]
        await FOLLOW_UPS.save(self.connection, again)

    async def _restore_the_rest(self, post: OutboxPost) -> None:
        """The parts that failed with it, without ever being tried."""
        c = outbox.c
        query = OUTBOX.select.where(c.thread == post.thread, c.turn == (post.turn or ""))
        parts = await OUTBOX.read(self.connection, query.order_by(c.position))
        untried = [
            replace(progress.postponed(part, self.now, None), finished_at=None)
            for part in parts
            if (part.status, part.finished_at, part.attempts) == ("failed", post.finished_at, 0)
        ]
        await OUTBOX.save(self.connection, untried)
        if not post.is_template:
            await resending.unmark(self.connection, post.thread, post.turn or "", parts)

    async def _called_off(self, post: OutboxPost) -> Reason | None:
        said_stop_at = self.thread.opted_out_at
        if self.thread.opted_out or (said_stop_at and said_stop_at > post.created_at):
            return Reason.OPTED_OUT
        statuses = {item.status for item in await self._behind(post)}
        return Reason.FOLLOW_UP_CHANGED if statuses == {"cancelled"} else None

    async def _behind(self, post: OutboxPost) -> list[FollowUp]:
        c = follow_ups.c
        return await FOLLOW_UPS.where(
            self.connection, c.thread == post.thread, c.turn == (post.turn or "")
        )

    async def _post(self, id: str) -> OutboxPost | None:
        c = outbox.c
        found = await OUTBOX.where(self.connection, c.id == id, c.thread == self.thread.id)
        return next(iter(found), None)

    async def _is_known(self, *keys: str) -> bool:
        query = sa.select(notes.c.key).where(notes.c.key.in_(keys)).limit(1)
        return await self.connection.scalar(query) is not None


def _arrival(post: str) -> str:
    return f"arrived/{post}"


def _failure(post: str, receipt: str) -> str:
    # A receipt may spell out its recipient, and a note is not erased with them.
    return f"failed/{post}/{sha256(receipt.encode(errors='replace')).hexdigest()[:16]}"
