"""Changing one thread's approvals. The caller holds the thread's lock."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.rows import APPROVALS, AUDIT, FOLLOW_UPS, INBOX
from checkback_scheduler.db.tables import follow_ups, inbox
from checkback_scheduler.mailbox import confirmations
from checkback_scheduler.mailbox.approvals import finding
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import AuditEntry, InboxItem, OutboxPost

_THE_BOT = "checkback"
# The others are said by whoever withdraws it, or would be news to nobody.
_WORTH_A_NOTICE = (
    Reason.FOLLOW_UP_CHANGED,
    Reason.HANDED_OVER,
    Reason.CANCELLED_BY_PERSON,
    Reason.CANCELLED_BY_AGENT,
    Reason.CANCELLED_BY_CODE,
    Reason.FORGOTTEN,
)


class ThreadApprovals:
    """A locked thread's approvals. Each change is logged, and brings its request up to date."""

    def __init__(self, connection: AsyncConnection, thread: str, now: datetime) -> None:
        self._connection = connection
        self._thread = thread
        self._now = now

    async def find(self, **filters: Any) -> list[Approval]:
        return await finding.find(self._connection, thread=self._thread, **filters)

    async def get(self, id: str) -> Approval | None:
        return next(iter(await self.find(id=id)), None)

    async def waiting(self, **filters: Any) -> list[Approval]:
        return [each for each in await self.find(unfinished=True, **filters) if each.waiting]

    async def requests_of(self, approval: Approval) -> list[OutboxPost]:
        return await finding.requests_of(self._connection, approval)

    async def add(self, new: Approval) -> None:
        await APPROVALS.insert(self._connection, [new])
        await self._log(new, new.person or new.agent, "ask")
        await self.wake_for(new, new.expires_at)
        if new.follow_up:
            its = follow_ups.c.id == new.follow_up
            await self._connection.execute(
                follow_ups.update().where(its).values(has_approvals=True)
            )
            # A person's turn commits whatever was done to the follow-up while it ran.
            tied = await FOLLOW_UPS.where(self._connection, its)
            if not any(item.armed and new.due_at in (item.slot_at, item.due_at) for item in tied):
                await self.withdraw([new], Reason.FOLLOW_UP_CHANGED)

    async def save(self, approval: Approval, action: str, actor: str = _THE_BOT) -> None:
        await APPROVALS.save(self._connection, [approval])
        await self._log(approval, actor, action)
        if approval.follow_up and not approval.started_at:  # the report of a call is not held
            tied = await self.find(follow_up=approval.follow_up, status="approved")
            await self.mark(approval.follow_up, approved=bool(tied))
        await confirmations.refresh(self._connection, self._thread, [approval.id], self._now)

    async def mark(self, follow_up: str, approved: bool) -> None:
        """Only this writes `FollowUp.approved`, so no turn's commit can bring it back."""
        update = follow_ups.update().where(follow_ups.c.id == follow_up)
        await self._connection.execute(update.values(approved=approved or None))

    async def move_with(self, item: FollowUp) -> None:
        """Its approvals now stand for its new time."""
        moved = [
            replace(each, due_at=item.due_at) for each in await self.waiting(follow_up=item.id)
        ]
        await APPROVALS.save(self._connection, moved)

    async def wake_for(self, approval: Approval, at: datetime) -> None:
        """Make it an input of the thread at that time, and no longer at any other."""
        await self.drop_wakes([approval.id])
        item = InboxItem(
            self._thread, "approval", "", self._now, at, person=approval.person, ref=approval.id
        )
        await INBOX.insert(self._connection, [item])

    async def drop_wakes(self, ids: Collection[str]) -> None:
        c = inbox.c
        await self._connection.execute(
            inbox.update()
            .where(c.thread == self._thread, c.finished_at.is_(None))
            .where(c.kind == "approval", c.ref.in_(ids))
            .values(
                status="done", reason=None, finished_at=self._now, next_at=None, held_under=None
            )
        )

    async def withdraw(
        self, approvals: Iterable[Approval], reason: str, actor: str = _THE_BOT, tell: bool = True
    ) -> list[Approval]:
        """Those that are still waiting. A call that has started cannot be taken back."""
        ended = [each.ended(self._now, "cancelled", reason) for each in approvals if each.waiting]
        for approval in ended:
            await self.save(approval, "withdraw", actor)
            if tell and reason in _WORTH_A_NOTICE:
                await self.wake_for(approval, self._now)
            else:
                await self.drop_wakes([approval.id])
        return ended

    async def give_up(self, item: InboxItem) -> None:
        """Its input has ended without a turn, so nothing would ever come back to it."""
        for approval in await self.find(id=item.ref, unfinished=True):
            if approval.running:
                await self.save(approval.ended(self._now, "unknown"), "call_unknown")
            else:
                await self.withdraw([approval], item.reason or Reason.ERROR)

    async def _log(self, approval: Approval, actor: str, action: str) -> None:
        """Arguments and results stay in the row, where forgetting finds them."""
        entry = AuditEntry(self._now, actor, action, approval.id, {"tool": approval.tool})
        await AUDIT.insert(self._connection, [entry])


async def end_with(connection: AsyncConnection, items: Sequence[FollowUp], now: datetime) -> None:
    """Withdraw what was approved in advance for those of these that will have no further turn."""
    for item in items:
        if item.has_approvals and not item.armed:
            theirs = ThreadApprovals(connection, item.thread, now)
            reason = item.reason if item.status == "cancelled" else None
            await theirs.withdraw(await theirs.waiting(follow_up=item.id), reason or Reason.UNUSED)
