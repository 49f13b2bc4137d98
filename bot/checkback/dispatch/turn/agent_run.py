"""Running the routed agent on a turn's open inputs, and holding it to its word."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from checkback.agents import prompt
from checkback.agents.reconsidering import can_reconsider
from checkback.approvals.asking import StagedRequests
from checkback.core.context import ToolContext
from checkback.core.records import Records
from checkback.core.tool import Tool
from checkback.core.turn import AgentFunction, Correction, Reply, Silence, ToolCall, Turn
from checkback.dispatch.turn.agent_tools import AgentTools
from checkback.dispatch.turn.approved.in_advance import InAdvance
from checkback.dispatch.turn.budget import Budget, meter_of
from checkback.dispatch.turn.inputs import owes_answer
from checkback.dispatch.turn.memory import reuse
from checkback.dispatch.turn.memory.recall import Recall
from checkback.dispatch.turn.promises import (
    claims_to_have_scheduled,
    doubt,
    may_promise,
    promises_to_return,
)
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.toolbox import Toolbox
from checkback.dispatch.turn.turn_context import Speaker
from checkback.dispatch.turn.window import briefing
from checkback.dispatch.turn.window.templates import StagedTemplates
from checkback.policy import gate
from checkback.proactivity import describe, urgency
from checkback.proactivity.askers import with_askers
from checkback.proactivity.grant import maybe_grant_schedule_follow_up_tool
from checkback.proactivity.planning import Planner
from checkback.proactivity.staging import StagedFollowUps, TurnFollowUps
from checkback.proactivity.watch_setting import WatchSetter
from checkback.routines import last_run
from checkback.text import one_line
from checkback.watches.watches import Watches
from checkback_channels.values import CatchUp
from checkback_scheduler import FollowUp, Store, TranscriptEntry, storable

_UNPROMPTED = (
    "No person is speaking in this turn. Do what is due, then reply to the thread, or call "
    "stay_silent if there is nothing to say. You may schedule again."
)
_UNBACKED_PROMISE = (
    "Your reply was not posted: it says that you will come back later, but nothing is scheduled. "
    "Schedule it now, or write the reply again without that promise."
)
_ANSWER_OWED = (
    "The thread is waiting for an answer to this follow-up. Reply now, even if only to say what "
    "you could not find out, or schedule another follow-up."
)
_NOTHING_SCHEDULED = "_Note: nothing is scheduled, so I will not come back by myself._"


class AgentRun:
    """One agent's run in one turn: the `Turn` that it gets, and what it has staged and spent."""

    def __init__(
        self,
        store: Store,
        watches: Watches,
        budget: Budget,
        builder: ResultBuilder,
        speaker: Speaker,
        in_advance: InAdvance,
        recall: Recall,
    ) -> None:
        context, claim = builder.context, builder.context.claim
        self._builder = builder
        self._speaker = speaker
        self._checks = watches.checks
        planner = _planner(builder, speaker)
        watch_setter = WatchSetter(
            store, watches, planner, context.agent, builder.open, claim.human_initiated
        )
        self.staged = StagedFollowUps(store, watch_setter, context.snapshot.active, context.person)
        self.records = Records(store.records, staged=True)
        self.meter = meter_of(builder, budget)
        self._tool_context = ToolContext(
            claim.thread.id,
            speaker.person.id if speaker.person else None,
            builder.now.astimezone(speaker.zone),
            claim.human_initiated,
            _identity(builder),
            self.records,
            TurnFollowUps(self.staged),
        )
        self.requests = StagedRequests(self.staged, in_advance.setting)
        self.templates = StagedTemplates(builder.templates, claim.thread.templates or 0)
        self.recall = recall
        self.doubted: str | None = None
        """A doubtful reply that has gone back to the model. It stands if that request fails."""

    async def prepare(
        self,
        known: AgentTools,
        tools: list[Tool],
        news: CatchUp,
        remarks: Sequence[TranscriptEntry],
    ) -> None:
        """Make its `toolbox` and its `turn`."""
        agent, policy = self._builder.context.agent, self._builder.context.policy
        granted = maybe_grant_schedule_follow_up_tool(tools, agent.id, policy)
        brought = known.brought_for_approval(agent, tools)
        if brought or any(each.needs_approval for each in tools):
            await self.requests.load()
            granted = self.requests.offer(granted, brought, can_follow_up=granted is not tools)
        granted = granted if self.staged.planner.may_wake else urgency.without_urgent(granted)
        await self.recall.load(tools, news, remarks)
        taken = {each.name for each in granted}  # an application's own tool keeps its name
        extras = [*self.recall.shelf.tools, *self.templates.tools]
        granted = [*granted, *(each for each in extras if each.name not in taken)]
        granted = with_askers(granted, self.recall.inputs)
        self.toolbox = Toolbox(granted, self._tool_context, self._builder.progress.running)

        async def call_own(name: str, arguments: Mapping[str, Any]) -> ToolCall:
            if own := known.brought(agent, name):
                return await self.toolbox.call_unlisted(self.requests.guarded(own), arguments)
            return await self.toolbox.call(name, arguments)

        turn = self._turn(self._tool_context, self._speaker, news)
        self.turn = replace(turn, call_own=call_own) if agent.run else turn

    async def reply(self, agent: AgentFunction) -> str | Silence:
        """The agent's reply. One that breaks its word, or may do, goes back to it, once."""
        reply = self._understood(await agent(self.turn))
        if note := self._objection(reply):
            reply = self._understood(await agent(self._again(reply, note)))
        elif isinstance(reply, str) and self._is_doubtful(reply):
            self.doubted = reply
            answer = doubt.rewritten(await agent(self._again(reply, doubt.QUESTION)))
            if answer is None:
                return reply
            reply = self._understood(answer)
        else:
            return reply
        if isinstance(reply, str) and self._insists(reply, note):
            return f"{reply}\n\n{_NOTHING_SCHEDULED}"
        return reply

    @property
    def owed(self) -> list[FollowUp]:
        """The follow-ups that silence would leave without an answer."""
        said = self.requests.to_show or self.templates.chosen
        if self.staged.added or said or self._builder.context.muted:
            return []
        return [item for item in self._builder.open_follow_ups if owes_answer(item)]

    def _objection(self, reply: str | Silence) -> str | None:
        if isinstance(reply, Silence):
            return _ANSWER_OWED if self.owed else None
        return _UNBACKED_PROMISE if self._unbacked and self._promises(reply) else None

    def _is_doubtful(self, reply: str) -> bool:
        return self._unbacked and can_reconsider(self._builder.context.agent) and may_promise(reply)

    def _insists(self, reply: str, note: str | None) -> bool:
        """Turning "I'll remind you" into "Your reminder is set" takes nothing back."""
        claims = note == _UNBACKED_PROMISE and claims_to_have_scheduled(reply)
        return self._unbacked and (claims or self._promises(reply))

    def _promises(self, reply: str) -> bool:
        return promises_to_return(reply, self.turn.text if self.turn.human_initiated else "")

    def _again(self, draft: str | Silence, note: str) -> Turn:
        return replace(self.turn, correction=Correction(draft, note))

    @property
    def _unbacked(self) -> bool:
        """The reply will be posted, and nothing will bring the agent back afterwards."""
        ending = {f.id for f in self._builder.open_follow_ups if not self._builder.next_slot(f)}
        will_come_back = any(item.id not in ending for item in self.staged.armed)
        will_come_back |= any(not each.follow_up for each in self.requests.waiting)
        return not will_come_back and not self._builder.context.muted

    def _understood(self, reply: Reply) -> str | Silence:
        if isinstance(reply, Silence):
            return reply
        if reply and reply.strip():
            return storable(reply.strip())
        if not self.turn.human_initiated or self.templates.chosen:
            return Silence()
        if self.requests.to_show:
            return "That needs approval first."
        if self.staged.confirmed:
            return "Scheduled."  # the channel adds the time, from the stored row
        return "Cancelled." if self.staged.cancelled else "I have no answer to that. Try again?"

    def _turn(self, tool_context: ToolContext, speaker: Speaker, news: CatchUp) -> Turn:
        context, now, zone = self._builder.context, tool_context.now, speaker.zone
        pending = self.staged.cancellable
        refusal = gate.agent_refusal_reason(context.policy, [context.agent.id])
        why_not = gate.explain(refusal, context.agent.id, context.destination) if refusal else None
        advice = [
            f"You cannot come back later; say so if asked. {why_not}" if why_not else "",
            "" if tool_context.human_initiated else _UNPROMPTED,
            briefing.of_reach(self._builder, zone),
            self.requests.briefing(),
            last_run.briefing(self._builder.open_follow_ups, self.recall.history, zone),
            news.guidance,
            self._checks.briefing(tool_context.thread, context.destination, can_watch=not refusal),
        ]
        listed = [self._listed(replace(item, timezone=zone.key)) for item in pending]
        # A channel need not subclass the protocol, and then has no default.
        time_is_shown = getattr(context.channel, "shows_confirmations", False)
        return Turn(
            tool_context.thread,
            context.agent.id,
            tool_context.person,
            tool_context.human_initiated,
            now,
            zone,
            history=self.recall.history,
            inputs=self.recall.inputs,
            pending=pending,
            tools=self.toolbox.specs,
            call=self.toolbox.call,
            meter=self.meter,
            instructions=prompt.instructions(
                context.agent.instructions, time_is_shown, not refusal
            ),
            briefing=self.recall.findings
            + prompt.briefing(now, zone, listed, self.recall.about, advice),
            about=news.about,
            cannot_follow_up=why_not,
            calls=self.toolbox.calls,
            reply_states_time=not time_is_shown,
            media=self.recall.shelf.media,
            running=self._builder.progress.running,
            read_again_soon=reuse.is_likely(self._builder),
            already_answered=briefing.has_just_been_released(self._builder),
        )

    def _listed(self, item: FollowUp) -> str:
        key = f" (key {one_line(item.key, 200)})" if item.key else ""
        summary = describe.card(
            item, self._builder.context.policy, self.staged.planner.turns_used
        ).summary
        return f"{item.id}{key}, {summary}: {one_line(item.instruction, 300)}"


def _planner(builder: ResultBuilder, speaker: Speaker) -> Planner:
    context, claim = builder.context, builder.context.claim
    inherited = max((f.asked_at for f in builder.open_follow_ups if f.asked_at), default=None)
    return Planner(
        claim.thread.id,
        context.destination,
        context.agent.id,
        speaker.person,
        speaker.zone,
        builder.now,
        context.policy,
        asked_at=builder.now if claim.human_initiated else inherited,
        turns_used=context.turns_used,
        is_paused_at=claim.thread.is_paused,
        human_initiated=claim.human_initiated,
        closes_at=context.closes_at,
        may_wake=urgency.who_may_be_woken(builder.open),
    )


def _identity(builder: ResultBuilder) -> str:
    """The oldest input. Each run of a repeat is another input, with the same id."""
    oldest = min(builder.open, key=lambda item: item.created_at)
    return f"{oldest.id}/{oldest.due_at}" if isinstance(oldest, FollowUp) else oldest.id
