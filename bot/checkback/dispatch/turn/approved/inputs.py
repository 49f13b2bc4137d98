"""An approval as a turn's input: making its call, and handing its outcome to the agent."""

from dataclasses import dataclass, replace
from datetime import datetime

from checkback.approvals import wording
from checkback.approvals.calls import Calls
from checkback.dispatch.turn.approved.flight import CallsInFlight
from checkback.dispatch.turn.approved.tools import ToolDown, ToolFinder
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.times import MINUTE
from checkback_scheduler import Approval, FollowUp, InboxItem, Reason, Store, storable


@dataclass(frozen=True)
class ApprovalInputs:
    """Brings each approval among a turn's inputs to its end, before the gate sees them."""

    store: Store
    calls: Calls
    tools: ToolFinder

    async def settle(self, builder: ResultBuilder, flight: CallsInFlight) -> None:
        """What stays open has ended, and is the agent's to report."""
        for item in builder.context.claim.inbox:
            if item.kind != "approval":
                continue
            approval = await self._up_to_date(builder, item)
            if approval is None:  # asked for in a turn that a forgotten person shared
                builder.notice(wording.erased(item.ref or ""), [item])
                builder.end([item], "cancelled", Reason.FORGOTTEN)
            elif approval.status == "pending":
                builder.postpone([item], approval.expires_at)
            elif approval.status != "approved":
                _hand_on(builder, item, approval)
            elif await self._call(builder, item, approval, flight):
                # The call took time and may have changed the thread, so a new turn reports it.
                builder.leave_for_the_next_turn(builder.open)
                return

    async def _up_to_date(self, builder: ResultBuilder, item: InboxItem) -> Approval | None:
        for approval in await self.store.approvals(id=item.ref):
            if approval.running:  # whoever started it held this thread, and no longer does
                return await self.calls.declare_unknown(approval)
            if approval.waiting and approval.expires_at <= builder.now:
                return await self.calls.expire(approval)
            return approval
        return None

    async def _call(
        self, builder: ResultBuilder, item: InboxItem, approval: Approval, flight: CallsInFlight
    ) -> bool:
        """False if it has to wait."""
        if approval.follow_up:  # approved since this turn claimed its expiry
            builder.postpone([item], builder.now)
            return False
        try:
            tool = await self.tools.find(builder, approval)
        except ToolDown:
            if item.reason != Reason.TOOL_UNAVAILABLE and not builder.context.hides_requests:
                text = (
                    f"Request {wording.name(approval)} waits for up to a day: its server is down."
                )
                builder.say(text, [item], "notice", ungated=True)
            builder.postpone([item], builder.now + MINUTE, Reason.TOOL_UNAVAILABLE)
            return False
        approver, here = await self.calls.approver(approval), builder.context.destination
        with self.tools.metered(builder):
            after = await flight.run(self.calls.run(approval, approver, tool, here))
        if after.waiting:
            builder.hold([item], Reason.PAUSED, after.expires_at)
        return not after.waiting


def tell_what_ran(builder: ResultBuilder) -> None:
    """The thread must hear that a call ran, though the agent is silent, muted or out of reach."""
    record = builder.result.record
    untold = {item.id for item in builder.context.claim.inbox if item.turn is None}
    for index, item in enumerate(builder.result.inbox):
        approval = builder.approvals.get(item.id)
        if approval is None or approval.status not in ("done", "failed") or approval.follow_up:
            continue
        replied = record and record.outcome == "replied" and item.id in record.inputs
        if item.id in untold and not replied:
            builder.say(_news(builder, approval), [item], "notice", ungated=True)
            builder.result.inbox[index] = replace(item, turn=builder.id)


def _news(builder: ResultBuilder, approval: Approval) -> str:
    if not builder.context.hides_requests:
        return wording.news(approval, builder.now)
    fate = "has been done" if approval.status == "done" else "could not be done"
    return f"What our team was asked to approve {fate}."


def _hand_on(builder: ResultBuilder, item: InboxItem, approval: Approval) -> None:
    builder.approvals[item.id] = approval
    if approval.status == "cancelled":  # a call that was refused at its start has been told of
        if approval.follow_up or approval.reason == Reason.FORGOTTEN:
            builder.notice(_news(builder, approval), [item])
        builder.end([item], "cancelled", approval.reason)
    elif builder.context.claim.thread.stopped:
        builder.end([item], "cancelled", Reason.STOPPED)
    elif not approval.decided_by and (due := _after_quiet(builder, approval)) > builder.now:
        builder.postpone([item], due, Reason.QUIET_HOURS)
    else:
        text = storable(f"{wording.state(approval, builder.now)}\n{wording.call(approval)}")
        worded = replace(item, text=text, data={"result": approval.result or ""})
        builder.open = [worded if other.id == item.id else other for other in builder.open]


def _after_quiet(builder: ResultBuilder, approval: Approval) -> datetime:
    now = builder.now
    as_follow_up = FollowUp(
        approval.thread, "", now, now, now, now, person=approval.person, timezone=approval.timezone
    )
    return builder.context.due_time(as_follow_up, now)
