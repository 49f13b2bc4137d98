"""Changing one thread from outside a turn: a new message, a command, a call from code."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import NOW, ONE
from checkback_scheduler.db.rows import AUDIT, FOLLOW_UPS, INBOX, OUTBOX, PEOPLE, WEB_MESSAGES
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import follow_ups as watches
from checkback_scheduler.db.tables import inbox
from checkback_scheduler.mailbox import (
    cancelling,
    confirmations,
    follow_ups,
    people,
    post_fates,
    resending,
    seen_keys,
)
from checkback_scheduler.mailbox.approvals.editing import ThreadApprovals
from checkback_scheduler.mailbox.windows import waiting
from checkback_scheduler.mailbox.windows.late_word import LateWord
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import (
    AuditEntry,
    InboxItem,
    OutboxPost,
    Person,
    Thread,
    WebMessage,
)

_CLOCK_SKEW = timedelta(seconds=5)  # between replicas
_MESSAGES_FROM = Statement(
    sa.select(sa.func.count()).where(
        inbox.c.person == sa.bindparam("person"),
        inbox.c.created_at > sa.bindparam("since"),
        inbox.c.created_at <= sa.bindparam("until"),
        inbox.c.kind == "message",
    )
)
_RING = Statement(
    watches.update()
    .where(watches.c.thread == sa.bindparam("of"), watches.c.finished_at.is_(None))
    # As an expression, so that a planner goes by the thread's few rows and not by the source's.
    .where(sa.func.coalesce(watches.c.source, "") == sa.bindparam("rung"))
    .where(watches.c.status == "pending")
    .values(ring=sa.func.coalesce(watches.c.ring, 0) + ONE, check_at=NOW)
)


class ThreadEdit:
    """One transaction that holds the thread's lock. `Store.edit` makes it."""

    def __init__(self, connection: AsyncConnection, thread: Thread, now: datetime) -> None:
        self._connection = connection
        self.thread = thread
        self.now = now
        self.approvals = ThreadApprovals(connection, thread.id, now)

    def change(self, **changes: Any) -> None:
        self.thread = replace(self.thread, **changes)

    def interrupt(self) -> None:
        """Keep an unprompted turn that is running from committing."""
        self.change(version=self.thread.version + 1)

    async def is_new(self, keys: Sequence[str], longer: timedelta = timedelta()) -> bool:
        """Note the keys, for that much `longer` than old rows are kept. False if any was noted."""
        return await seen_keys.add_keys(self._connection, keys, self.now + longer)

    async def receive(self, item: InboxItem) -> None:
        await INBOX.insert(self._connection, [item])

    async def post(self, posts: Sequence[OutboxPost]) -> None:
        await OUTBOX.insert(self._connection, posts)

    async def show(self, message: WebMessage) -> None:
        await WEB_MESSAGES.insert(self._connection, [message])

    async def log(self, actor: str, action: str, subject: str, **detail: Any) -> None:
        await AUDIT.insert(self._connection, [AuditEntry(self.now, actor, action, subject, detail)])

    async def logged(self, *subjects: str) -> list[AuditEntry]:
        """What was done to these, oldest first."""
        c = AUDIT.table.c
        query = AUDIT.select.where(c.subject.in_(subjects)).order_by(c.position)
        return await AUDIT.read(self._connection, query)

    async def person(self, id: str | None) -> Person | None:
        """None for someone with no preferences."""
        return next(iter(await PEOPLE.where(self._connection, PEOPLE.table.c.id == id)), None)

    async def change_person(self, person: str, **changes: Any) -> None:
        await people.change(self._connection, person, changes)

    async def messages_from(self, person: str, since: datetime) -> int:
        """In every thread. Not those that lie ahead because the clock has stepped back."""
        window = {"since": since, "until": self.now + _CLOCK_SKEW}
        [[count]] = await _MESSAGES_FROM.run(self._connection, person=person, **window)
        return int(count)

    async def active_follow_ups(self) -> list[FollowUp]:
        return await cancelling.active_follow_ups(self._connection, self.thread.id)

    async def follow_ups(self, **filters: Any) -> list[FollowUp]:
        return await follow_ups.find(self._connection, thread=self.thread.id, **filters)

    async def count_armed(self, column: str, value: str, at_most: int) -> int:
        return await follow_ups.count_armed(self._connection, column, value, at_most)

    async def add(self, follow_up: FollowUp) -> None:
        await FOLLOW_UPS.insert(self._connection, [follow_up])

    async def ring(self, source: str) -> None:
        """Have this thread's watches on that source look now."""
        await _RING.run(self._connection, of=self.thread.id, rung=source, now=self.now)

    async def cancel(self, ids: Collection[str], reason: Reason) -> list[FollowUp]:
        self.interrupt()
        return await cancelling.cancel_follow_ups(
            self._connection, self.thread.id, ids, self.now, reason
        )

    async def move(self, follow_up: FollowUp) -> None:
        """Store a follow-up's new time, and drop what it wrote at the old one but has not sent."""
        self.interrupt()
        await cancelling.drop_posts_for(
            self._connection,
            self.thread.id,
            await self.active_follow_ups(),
            [follow_up.id],
            self.now,
        )
        await self.save(replace(follow_up, turn=None))

    async def stop_turns(self, reason: Reason) -> list[InboxItem]:
        """Call off the running turn and people's waiting messages, and return those."""
        self.change(version=self.thread.version + 1, stops=self.thread.stops + 1)
        return await self.drop_waiting("message", reason)

    async def drop_waiting(self, kind: str, reason: Reason) -> list[InboxItem]:
        drop = (
            inbox.update()
            .where(inbox.c.thread == self.thread.id, inbox.c.finished_at.is_(None))
            .where(inbox.c.kind == kind)
            .values(
                status="cancelled",
                reason=reason,
                finished_at=self.now,
                next_at=None,
                held_under=None,
            )
        )
        return await INBOX.read(self._connection, drop.returning(*INBOX.columns))

    async def rerun(self, turn: str) -> int:
        """Put the messages that a turn answered back in the inbox."""
        again = (
            inbox.update()
            .where(inbox.c.thread == self.thread.id, inbox.c.turn == turn)
            .where(inbox.c.kind == "message")
            .values(status="pending", finished_at=None, next_at=self.now, attempts=0, turn=None)
        )
        return (await self._connection.execute(again)).rowcount

    async def save(self, follow_up: FollowUp) -> None:
        """Store a change that leaves its unsent posts as they are."""
        await FOLLOW_UPS.save(self._connection, [follow_up])
        await confirmations.refresh(self._connection, self.thread.id, [follow_up.id], self.now)

    async def release_posts(self, reason: Reason) -> None:
        """Send the posts that are held for this reason back to the gate."""
        c = OUTBOX.table.c
        here = (c.thread == self.thread.id) & c.finished_at.is_(None)
        held = OUTBOX.table.update().where(here, c.status == "held", c.reason == reason)
        await self._connection.execute(held.values(next_at=self.now))

    async def reopen(self) -> None:
        """Its person has written: release what waited for that, and count templates anew."""
        await waiting.release(self._connection, self.thread.id, self.now)
        if self.thread.templates:
            unsent = await waiting.unsent(self._connection, self.thread.id)
            self.change(templates=sum(post.is_template for post in unsent))

    async def unsent_posts(self) -> list[OutboxPost]:
        return await waiting.unsent(self._connection, self.thread.id)

    async def discard_post(self, post: OutboxPost, reason: Reason) -> None:
        await post_fates.end(self._connection, post, post_fates.End("cancelled", reason), self.now)

    async def discard_posts(self, reason: Reason) -> None:
        await waiting.discard(self._connection, self.thread.id, self.now, reason)

    @property
    def late_word(self) -> LateWord:
        return LateWord(self._connection, self.thread, self.now)

    async def notices_since(self, since: datetime) -> int:
        c = OUTBOX.table.c
        theirs = [c.thread == self.thread.id, c.role == "notice", c.created_at > since]
        return await self._connection.scalar(sa.select(sa.func.count()).where(*theirs)) or 0

    async def failed_posts(self, turn: str | None) -> list[OutboxPost]:
        c = OUTBOX.table.c
        of_turn = (c.thread == self.thread.id) & (c.turn == (turn or ""))
        return await OUTBOX.where(self._connection, of_turn, c.status == "failed")

    async def resend(self, turn: str) -> list[OutboxPost]:
        """Put a turn's failed posts back in the outbox, and return them as they had failed."""
        return await resending.resend(self._connection, self.thread.id, turn, self.now)
