"""What the routed agent gets for a turn's open inputs: its tools, its history and its briefing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from checkback.agents import prompt
from checkback.approvals.asking import StagedRequests
from checkback.core.context import ToolContext
from checkback.core.records import Records
from checkback.core.tool import Tool
from checkback.core.turn import ToolCall, Turn
from checkback.dispatch.turn.approved.in_advance import InAdvance
from checkback.dispatch.turn.budget import Budget, meter_of
from checkback.dispatch.turn.inputs import owes_answer
from checkback.dispatch.turn.memory import reuse
from checkback.dispatch.turn.memory.recall import Recall
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.tools.agent_tools import AgentTools
from checkback.dispatch.turn.tools.toolbox import Toolbox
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
from checkback_scheduler import FollowUp, Store, TranscriptEntry

_UNPROMPTED = (
    "No person is speaking in this turn. Do what is due, then reply to the thread, or call "
    "stay_silent if there is nothing to say. You may schedule again."
)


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
        self.requests = StagedRequests(self.staged, in_advance.asking_turn)
        self.templates = StagedTemplates(builder.templates, claim.thread.templates or 0)
        self.recall = recall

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
            can_follow_up = not gate.agent_refusal_reason(policy, [agent.id])
            granted = self.requests.offer(granted, brought, can_follow_up)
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

    @property
    def owed(self) -> list[FollowUp]:
        """The follow-ups that silence would leave without an answer."""
        said = self.requests.to_show or self.templates.chosen
        if self.staged.added or said or self._builder.context.muted:
            return []
        return [item for item in self._builder.open_follow_ups if owes_answer(item)]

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
