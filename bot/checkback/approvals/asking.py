"""Asking for approval in a turn. Nothing runs here, except a call that was approved in advance."""

import json
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from checkback.approvals import wording
from checkback.approvals.arguments import JsonText, as_json, object_in, same_call
from checkback.core.context import ToolContext
from checkback.core.tool import (
    REQUEST_APPROVAL,
    WAITING_FOR_APPROVAL,
    Tool,
    ToolError,
    as_needing_approval,
    tool,
)
from checkback.policy import gate
from checkback.proactivity.staging import StagedFollowUps
from checkback.text import one_line, suggest
from checkback.watches.wording import is_waiting
from checkback_channels.posts import ApprovalCard
from checkback_channels.protocol import Channel
from checkback_scheduler import Approval, FollowUp

EXPIRY = timedelta(days=1)
MAX_OPEN = 5
MAX_CALL_CHARS = 2_500
_ASKED = (
    "Nothing has run. The thread is shown this exact call under your reply, so do not repeat it. "
    "Say briefly that it waits for approval."
)


@dataclass(frozen=True)
class AskingTurn:
    """What asking for approval must know of its turn."""

    id: str
    channel: Channel
    muted: bool
    has_asker: bool
    """False if a notification is among its inputs, since nobody asked for that."""
    in_advance: Sequence[Approval]
    """Those that hold in this turn, and those that an earlier try of it has used."""
    run: Callable[[Approval, Tool], Awaitable[Approval]]
    """Makes an approved call, and returns its row."""


class StagedRequests:
    """A thread's requests as a turn sees them: those stored, with its own on top."""

    def __init__(self, staged: StagedFollowUps, turn: AskingTurn) -> None:
        self._staged = staged
        self._planner = staged.planner
        self._turn = turn
        self._unused = list(turn.in_advance)
        self._tools: dict[str, Tool] = {}
        self._asked: list[Approval] = []
        self._shown_again: dict[str, Approval] = {}
        self.stored: Sequence[Approval] = ()
        """The thread's unfinished ones. `load` reads them, for an agent that can have any."""
        self.used: list[str] = []

    async def load(self) -> None:
        self.stored = await self._staged.store.approvals(
            thread=self._planner.thread, unfinished=True
        )

    @property
    def added(self) -> list[Approval]:
        """Without those whose follow-up this turn has cancelled since."""
        return [each for each in self._asked if self._is_alive(each)]

    @property
    def to_show(self) -> list[Approval]:
        return [*self._shown_again.values(), *self.added]

    @property
    def waiting(self) -> list[Approval]:
        return [each for each in self.stored if each.waiting and self._is_alive(each)] + self.added

    def offer(self, tools: Sequence[Tool], own: Sequence[Tool], can_follow_up: bool) -> list[Tool]:
        """The tools as the agent gets them. `own` are those that it is offered by other means."""
        self._tools = {each.name: each for each in [*own, *tools] if each.needs_approval}
        offered = [self.guarded(each) if each.needs_approval else each for each in tools]
        can_ask = can_follow_up and any(not each.people_only for each in self._tools.values())
        return (
            [*offered, tool(self._request_approval, name=REQUEST_APPROVAL)] if can_ask else offered
        )

    def guarded(self, real: Tool) -> Tool:
        spec = replace(real.spec, description=as_needing_approval(real.spec.description))
        return replace(real, spec=spec, run=partial(self._call, real))

    def card(self, approval: Approval) -> ApprovalCard:
        planner = self._planner
        tied = next((item for item in self._staged.armed if item.id == approval.follow_up), None)
        return wording.card(approval, tied, planner.policy, planner.destination.name, planner.now)

    def briefing(self) -> str:
        others = [each for each in self.waiting if each not in self._turn.in_advance]
        lines = [f"- {a.id}, {self._standing(a)}: {one_line(as_json(a), 200)}" for a in others]
        for each in self._turn.in_advance:
            holds = "approved in advance for this turn; if it is needed, make exactly this call"
            state = holds if each.waiting else wording.state(each, self._planner.now)
            lines.append(f"- {each.id}, {state}: {as_json(each)}")
        return "\n".join(["Requests for approval:", *lines]) if lines else ""

    async def _call(self, real: Tool, context: ToolContext, given: Mapping[str, Any]) -> str:
        wanted = self._new(real, given, context)
        for approved in self._unused:
            if same_call(approved, wanted):
                self._unused.remove(approved)
                return await self._use(approved, real)
        return json.dumps(await self._ask(wanted, "You get a later turn with the outcome."))

    async def _use(self, approved: Approval, real: Tool) -> str:
        """One that an earlier try of this turn has started gives its outcome again."""
        ran = await self._turn.run(approved, real) if approved.waiting else approved
        if ran.started_at is None:
            why = "An admin has paused all follow-ups." if ran.waiting else ""
            raise ToolError(f"Nothing has run. {why or wording.state(ran, self._planner.now)}")
        self.used.append(ran.id)
        if ran.status != "done":
            raise ToolError(f"{wording.state(ran, self._planner.now)} {ran.result or ''}".strip())
        return ran.result or ""

    async def _request_approval(
        self,
        context: ToolContext,
        tool: Annotated[str, Field(description="A tool that needs approval.")],
        follow_up: Annotated[str, Field(description="The id or key of a one-off or a watch.")],
        arguments: JsonText = "{}",
    ) -> Mapping[str, Any]:
        """Have one exact call approved now, so that a follow-up's turn can make it with nobody
        there. Set the follow-up first. For a call that is wanted now, call the tool itself."""
        usable = {name: each for name, each in self._tools.items() if not each.people_only}
        if tool not in usable:
            why = "only a person can ask for it" if tool in self._tools else suggest(tool, usable)
            raise ToolError(f"{tool} cannot be approved in advance: {why}")
        tied = self._tied(follow_up)
        new = self._new(usable[tool], object_in(arguments), context)
        due_at = tied.slot_at if tied.watch is None else tied.due_at
        new = replace(new, follow_up=tied.id, due_at=due_at)
        return await self._ask(new, "If it is approved, make that call in the follow-up's turn.")

    def _tied(self, id: str) -> FollowUp:
        item = self._staged.named(id)
        if item.repeats:
            raise ToolError("A repeat cannot have a call approved in advance. Each run must ask.")
        if item.post_as_is:
            raise ToolError("A plain reminder makes no call. Set it without post_as_is.")
        if item.far_date and item.far_date > item.slot_at:
            days = self._planner.policy.max_delay_days
            raise ToolError(f"A call can be approved at most {days} days in advance.")
        if item.watch is not None and not is_waiting(item):
            raise ToolError("That watch has already ended its wait. Call the tool itself.")
        return item

    def _new(self, real: Tool, given: Mapping[str, Any], context: ToolContext) -> Approval:
        planner = self._planner
        try:
            arguments = json.loads(json.dumps(dict(real.exact(given)), allow_nan=False))
        except (TypeError, ValueError, RecursionError):
            raise ToolError("Nothing has run: the arguments must be plain JSON.") from None
        return Approval(
            planner.thread,
            real.name,
            arguments,
            planner.agent,
            planner.now,
            planner.now + EXPIRY,
            person=context.person if self._turn.has_asker else None,
            timezone=planner.zone.key,
            human_initiated=context.human_initiated,
            turn=self._turn.id,
        )

    async def _ask(self, new: Approval, then: str) -> Mapping[str, Any]:
        self._check_it_can_be_shown(new)
        await self.load()
        now = self._planner.now
        alive = [
            each for each in self.waiting if each.status == "approved" or now < each.expires_at
        ]
        for same in alive:
            if same.follow_up == new.follow_up and same_call(same, new):
                await self._show_if_lost(same)
                note = f"That call was asked for already, and is {self._standing(same)}."
                return {"status": "exists", "id": same.id, "note": f"Nothing has run. {note}"}
        if sum(each.status == "pending" for each in alive) >= MAX_OPEN:
            raise _refusal(f"This thread has {MAX_OPEN} open requests. One must be decided first.")
        self._asked.append(new)
        return {"status": WAITING_FOR_APPROVAL, "id": new.id, "note": f"{_ASKED} {then}"}

    def _check_it_can_be_shown(self, new: Approval) -> None:
        planner = self._planner
        if not planner.policy.allows_destination(planner.destination):
            self._staged.was_refused_here = True
            why = gate.explain(gate.BLOCKED, planner.agent, planner.destination)
            raise _refusal(f"Its result could not be posted here. {why}")
        if self._turn.muted:
            raise _refusal("This thread is muted, so nobody would see the request.")
        too_long = len(json.dumps(new.arguments, ensure_ascii=False)) > 2 * MAX_CALL_CHARS
        if too_long or len((card := self.card(new)).call) > MAX_CALL_CHARS:
            raise _refusal(f"The call is too long to show: over {MAX_CALL_CHARS:,} characters.")
        if len(self._turn.channel.split(card.markdown)) > 1:
            raise _refusal("The request is too long to show in one post here.")

    async def _show_if_lost(self, approval: Approval) -> None:
        """Its post may have failed, or gone with a cancelled follow-up."""
        if approval.status == "pending" and approval not in self._asked:
            posts = await self._staged.store.requests_of(approval)
            if all(post.finished_at and post.status != "done" for post in posts):
                self._shown_again[approval.id] = approval

    def _is_alive(self, approval: Approval) -> bool:
        armed: Collection[str | None] = [None, *(item.id for item in self._staged.armed)]
        return approval.follow_up in armed

    def _standing(self, approval: Approval) -> str:
        state = "waiting for a decision" if approval.status == "pending" else "approved"
        tie = f" in advance, for {approval.follow_up} alone" if approval.follow_up else ""
        return state + tie


def _refusal(why: str) -> ToolError:
    return ToolError(f"Nothing has run, and nobody was asked. {why}")
