"""Giving a turn's agent its tools and its time, and writing down how the run ended."""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from checkback.core.agent import Agent
from checkback.core.containment import ToolTimer
from checkback.core.turn import AgentFailed, AgentFunction, Silence
from checkback.dispatch.outage.guard import InputsFault, TurnGuard
from checkback.dispatch.outage.lineup import Lineup
from checkback.dispatch.turn import endings, outage_holds
from checkback.dispatch.turn.agent_run import AgentRun
from checkback.dispatch.turn.approved.in_advance import InAdvance
from checkback.dispatch.turn.budget import Budget, OverCap
from checkback.dispatch.turn.memory.recall import Recall
from checkback.dispatch.turn.reply_review import ReplyReview
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.start_limiter import StartLimiter
from checkback.dispatch.turn.tools.agent_tools import AgentTools
from checkback.dispatch.turn.turn_context import Speaker
from checkback.files.shelf import Shelf
from checkback.watches.watches import Watches
from checkback_channels.values import CatchUp
from checkback_scheduler import (
    DatabaseUnavailable,
    Store,
    TranscriptEntry,
)

log = logging.getLogger("checkback")

_SHORT_QUEUE = 10


class AgentRunner:
    """Runs agents for the dispatcher. Whatever an agent raises becomes one of the `endings`."""

    def __init__(
        self,
        lineup: Lineup,
        tools: AgentTools,
        *,
        store: Store,
        watches: Watches,
        budget: Budget,
        timeout_seconds: float,
        tool_seconds: float | None = None,
        rule_based: Collection[str] = (),
    ) -> None:
        self._lineup = lineup
        self._tools = tools
        self._store = store
        self._watches = watches
        self._budget = budget
        self._timeout_seconds = timeout_seconds
        self._tool_seconds = tool_seconds
        self._rule_based = rule_based
        # By `human_initiated`, so that people do not queue behind a backlog.
        self._limiters = {True: StartLimiter(), False: StartLimiter()}

    def crowded(self) -> bool:
        """Whether enough unprompted turns are waiting, for the event loop or for a model."""
        throttled = sum(model.throttle.waiting for model in self._lineup.models.values())
        return self._limiters[False].waiting + throttled > _SHORT_QUEUE

    def is_rule_based(self, agent: Agent) -> bool:
        return agent.id in self._rule_based

    async def hold_in_outage(self, builder: ResultBuilder) -> None:
        await outage_holds.choose_or_hold(builder, self._lineup, self._store)

    async def run(
        self,
        builder: ResultBuilder,
        speaker: Speaker,
        news: CatchUp,
        remarks: list[TranscriptEntry],
        in_advance: InAdvance,
    ) -> bool:
        """Whether the agent finished."""
        choice = await outage_holds.choose_or_hold(builder, self._lineup, self._store)
        if not builder.open:
            return False
        builder.model = choice.run.model_name if choice else None
        tools, advice = await self._tools.offered(builder.context.agent, builder.context)
        if advice:
            news = replace(news, guidance=f"{news.guidance}\n{advice}".strip())
        context = builder.context
        shelf = Shelf(
            context.channel, context.claim.thread.id, not self.is_rule_based(context.agent)
        )
        recall = Recall(self._store, builder, speaker.zone, shelf)
        run = AgentRun(
            self._store, self._watches, self._budget, builder, speaker, in_advance, recall
        )
        await run.prepare(self._tools, tools, news, remarks)
        if choice is None:
            return await self._run(builder, run, self._lineup.functions[run.turn.agent_id], remarks)
        tell = partial(outage_holds.tell_during_turn, builder, self._store)
        guard = TurnGuard(choice.health, self._store, builder.context.claim, tell)
        return await self._run(builder, run, partial(choice.run, guard=guard), remarks, guard)

    async def _run(
        self,
        builder: ResultBuilder,
        run: AgentRun,
        agent: AgentFunction,
        remarks: list[TranscriptEntry],
        guard: TurnGuard | None = None,
    ) -> bool:
        try:
            reply = await self._reply(run, ReplyReview(builder, run), agent)
        except DatabaseUnavailable:
            raise
        except OverCap as over:
            endings.capped(builder, run, over)
            return False
        except Exception as error:
            blame = await guard.blame(error) if guard else InputsFault()
            if not isinstance(blame, InputsFault):
                endings.cut_short(builder, run, blame.cause)
                await outage_holds.wait_for_model(builder, self._lineup, self._store, blame)
                return False
            expected = isinstance(error, AgentFailed | TimeoutError)
            log.warning(
                "the agent failed: %s",
                error if isinstance(error, AgentFailed) else type(error).__name__,
                exc_info=not expected,
                extra={
                    "thread_id": run.turn.thread,
                    "follow_up_ids": [item.id for item in builder.open_follow_ups],
                },
            )
            endings.errored(builder, run, error, blame.not_before)
            return False
        if isinstance(reply, Silence):
            endings.silent(builder, run, reply, remarks)
        else:
            endings.replied(builder, run, reply, remarks)
        return True

    async def _reply(
        self, run: AgentRun, review: ReplyReview, agent: AgentFunction
    ) -> str | Silence:
        limiter = self._limiters[run.turn.human_initiated]
        try:
            async with limiter.run(), asyncio.timeout(self._timeout_seconds):
                run.toolbox.timer = ToolTimer(self._timeout_seconds, self._tool_seconds)
                return await review.reply(agent)
        except Exception as error:
            if review.doubted is None or isinstance(error, DatabaseUnavailable):
                raise
            log.info(
                "a doubtful reply stands, since asking again ended in %s",
                type(error).__name__,
                extra={"thread_id": run.turn.thread},
            )
            return review.doubted
