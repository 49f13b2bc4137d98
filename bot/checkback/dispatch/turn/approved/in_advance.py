"""The calls that a follow-up's turn may make because they were approved in advance."""

from datetime import timedelta

from checkback.approvals.asking import AskingTurn
from checkback.approvals.conditions import has_come
from checkback.core.tool import Tool
from checkback.dispatch.turn.approved.flight import CallsInFlight
from checkback.dispatch.turn.approved.inputs import ApprovalInputs
from checkback.dispatch.turn.approved.tools import ToolDown
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.times import MINUTE
from checkback_channels.controls import Actor
from checkback_scheduler import Approval, FollowUp, InboxItem, Reason

_WAIT_FOR_A_SERVER = timedelta(minutes=15)


class InAdvance:
    """Finds the approvals that hold in one turn, and makes their calls.

    Call `isolate` after the gate, and `prepare` after a watch's last look. Then use `asking_turn`.
    """

    def __init__(
        self, parts: ApprovalInputs, builder: ResultBuilder, flight: CallsInFlight
    ) -> None:
        self._parts = parts
        self._builder = builder
        self._flight = flight
        self._approved: list[Approval] = []
        self._approvers: dict[str, Actor | None] = {}
        self._holding: list[Approval] = []
        """Those whose time or match has come, and those that an earlier try has started."""
        self.met_a_pause = False
        """An admin's pause kept a call from starting."""

    async def isolate(self) -> None:
        """A follow-up with an approval gets a turn of its own, so no other input borrows it."""
        builder = self._builder
        for item in builder.open_follow_ups:
            tied = await self._tied_to(item)
            self._holding += [
                each for each in tied if each.started_at and each.started_at >= item.due_at
            ]
            if approved := [each for each in tied if each.status == "approved" and each.waiting]:
                self._approved = approved
                self._holding = [each for each in self._holding if each.follow_up == item.id]
                builder.leave_for_the_next_turn([i for i in builder.open if i.id != item.id])
                return

    async def prepare(self) -> None:
        """Looks up approvers and tools now, while the follow-up can still wait out an outage."""
        builder = self._builder
        claimed = {item.id: item for item in builder.context.claim.follow_ups}
        for item in builder.open_follow_ups:
            for each in self._approved:
                if has_come(each, claimed[item.id], item, builder.now):
                    self._approvers[each.id] = await self._parts.calls.approver(each)
                    self._holding.append(each)
                    if await self._must_wait(each, item):
                        builder.postpone([item], builder.now + MINUTE, Reason.TOOL_UNAVAILABLE)
                        return

    @property
    def asking_turn(self) -> AskingTurn:
        builder, context = self._builder, self._builder.context
        notified = any(isinstance(i, InboxItem) and i.kind == "notification" for i in builder.open)
        return AskingTurn(
            builder.id, context.channel, context.muted, not notified, self._holding, self._run
        )

    async def _run(self, approval: Approval, tool: Tool) -> Approval:
        here = self._builder.context.destination
        call = self._parts.calls.run(approval, self._approvers[approval.id], tool, here)
        after = await self._flight.run(call)
        self.met_a_pause |= after.waiting
        return after

    async def _tied_to(self, item: FollowUp) -> list[Approval]:
        if not item.has_approvals:
            return []
        tied = await self._parts.store.approvals(thread=item.thread, follow_up=item.id)
        return [await self._parts.calls.declare_unknown(a) if a.running else a for a in tied]

    async def _must_wait(self, approval: Approval, item: FollowUp) -> bool:
        try:
            await self._parts.tools.find(self._builder, approval)
        except ToolDown:
            return self._builder.now - item.due_at < _WAIT_FOR_A_SERVER
        return False
