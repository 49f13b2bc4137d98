"""The one path by which anything reaches an agent: a message, a follow-up or a notification."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial

from checkback.core.tool import Tool
from checkback.core.turn import AgentFailed, AgentFunction, Silence
from checkback.dispatch.checker import last_look
from checkback.dispatch.turn import endings, screening
from checkback.dispatch.turn.agent_run import AgentRun
from checkback.dispatch.turn.budget import OverCap
from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.start_limiter import StartLimiter
from checkback.dispatch.turn.toolbox import lookup_tool
from checkback.dispatch.turn.turn_context import Speaker, TurnContext
from checkback.proactivity.watch_tools import RUN_CHECK
from checkback.runtime import Runtime, message_key
from checkback.text import shorten
from checkback.times import first_zone
from checkback_channels.values import CatchUp, Unavailable
from checkback_scheduler import (
    Claim,
    DatabaseUnavailable,
    FollowUp,
    InboxItem,
    Reason,
    TranscriptEntry,
    TurnResult,
    channel_name,
    progress,
)

log = logging.getLogger("checkback")

_MAX_REMARKS = 50
_MAX_REMARK_CHARS = 4000


class Dispatcher:
    def __init__(
        self, runtime: Runtime, agents: Mapping[str, AgentFunction], tools: Mapping[str, list[Tool]]
    ) -> None:
        """`agents` and `tools` are by agent id."""
        self._runtime = runtime
        self._agents = agents
        self._tools = tools
        self._limiters = {
            True: StartLimiter(),
            False: StartLimiter(),
        }  # people do not queue behind a backlog
        self._timeouts = PlatformTimeouts(runtime.settings.worker)
        self._channel_tools = {
            name: [lookup_tool(lookup) for lookup in channel.tools()]
            for name, channel in runtime.channels.items()
        }

    async def __call__(self, claim: Claim) -> TurnResult:
        try:
            result = await self._dispatch(claim)
        except Unavailable:
            at = claim.now + endings.waited_so_far(
                claim, timedelta(seconds=1), timedelta(minutes=1)
            )
            return TurnResult.all_inputs(claim, progress.postponed, at, Reason.PLATFORM_UNAVAILABLE)
        for item in result.inbox:
            if item.kind == "message" and item.finished_at:
                self._runtime.acknowledge(item, working=False)
        return result

    async def _dispatch(self, claim: Claim) -> TurnResult:
        try:
            context = await TurnContext.look_up(self._runtime, claim, self._timeouts)
        except LookupError as error:  # the thread is gone from its platform
            return TurnResult.all_inputs(claim, progress.ended, claim.now, "failed", str(error))
        builder = ResultBuilder(context)
        if not claim.human_initiated:
            await screening.end_pause(builder, self._runtime.store)
            screening.apply_gate(builder, set(self._agents))
        if builder.open and claim.exhausted:
            endings.give_up(builder, Reason.KEPT_FAILING, "it kept failing", repeats_go_on=False)
        if builder.open:
            await self._take_turn(builder)
        return builder.result

    async def _take_turn(self, builder: ResultBuilder) -> None:
        claim = builder.context.claim
        asked = claim.thread.id, claim.thread.channel_state, claim.human_initiated
        news = await self._timeouts.ask(claim, partial(builder.context.channel.catch_up, *asked))
        screening.apply_news(builder, news)
        zones = await self._read_profiles(builder)
        remarks = await self._unseen_remarks(builder, news)
        screening.post_reminders(builder)
        await self._look_again(builder)
        if builder.open:
            read = await self._run_agent(builder, self._speaker(builder, zones), news, remarks)
        else:
            builder.result.entries[:0] = remarks
            read = True
        # After an error the remarks are not stored, so the next try must read them again.
        if read and news.state is not None:
            builder.result.thread_changes["channel_state"] = dict(news.state)

    async def _look_again(self, builder: ResultBuilder) -> None:
        for index, item in enumerate(builder.open):
            if isinstance(item, FollowUp) and item.watch is not None:
                builder.open[index] = await last_look(
                    self._runtime, item, builder.context.destination
                )

    async def _run_agent(
        self,
        builder: ResultBuilder,
        speaker: Speaker,
        news: CatchUp,
        remarks: list[TranscriptEntry],
    ) -> bool:
        """Whether the agent finished."""
        lent, advice = await self._runtime.mcp.tools_for(builder.context.agent.id)
        if advice:
            news = replace(news, guidance=f"{news.guidance}\n{advice}".strip())
        tools = self._own_tools(builder, lent)
        run = AgentRun(self._runtime, builder, speaker, tools, news, remarks)
        limiter = self._limiters[builder.context.claim.human_initiated]
        try:
            async with limiter.run(), asyncio.timeout(self._runtime.settings.turn_timeout_seconds):
                reply = await run.reply(self._agents[builder.context.agent.id])
        except DatabaseUnavailable:
            raise
        except OverCap as over:
            endings.capped(builder, run, over)
            return False
        except Exception as error:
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
            endings.errored(builder, run, error)
            return False
        if isinstance(reply, Silence):
            endings.silent(builder, run, reply, remarks)
        else:
            endings.replied(builder, run, reply, remarks)
        return True

    def _own_tools(self, builder: ResultBuilder, lent: list[Tool]) -> list[Tool]:
        agent = builder.context.agent
        tools = self._tools[agent.id] + self._channel_tools[builder.context.channel.name] + lent
        if self._runtime.catalogue.checks_for(
            builder.context.claim.thread.id, builder.context.destination
        ):
            tools = [RUN_CHECK, *tools]
        return [
            replace(t, people_only=True) if t.name in agent.people_only_tools else t for t in tools
        ]

    async def _read_profiles(self, builder: ResultBuilder) -> dict[str, str | None]:
        """The zones in their profiles. A follow-up whose asker was deactivated ends here."""
        zones = {}
        for person in {item.person for item in builder.open if item.person}:
            if channel_name(person) == builder.context.channel.name:
                question = partial(builder.context.channel.profile, person)
                profile = await self._timeouts.ask(builder.context.claim, question)
                zones[person] = profile.timezone
                if not profile.active:
                    theirs = [item for item in builder.open_follow_ups if item.person == person]
                    builder.end(theirs, "failed", Reason.ASKER_DEACTIVATED)
                elif profile.name:
                    builder.open = [
                        replace(i, name=profile.name)
                        if isinstance(i, InboxItem) and i.person == person and not i.name
                        else i
                        for i in builder.open
                    ]
        return zones

    def _speaker(self, builder: ResultBuilder, zones: Mapping[str, str | None]) -> Speaker:
        person = builder.context.person(
            next((i.person for i in reversed(builder.open) if i.person), None)
        )
        zone = first_zone(
            person.timezone if person else None,
            zones.get(person.id) if person else None,
            builder.context.claim.thread.timezone,
            *(item.timezone for item in builder.open_follow_ups),
            self._runtime.settings.timezone,
        )
        return Speaker(person, zone)

    async def _unseen_remarks(self, builder: ResultBuilder, news: CatchUp) -> list[TranscriptEntry]:
        """Without those that came as messages, and those of people who asked to be forgotten."""
        if not news.remarks:
            return []
        store, channel = self._runtime.store, builder.context.channel.name
        received = await store.seen_keys.known([message_key(channel, r.id) for r in news.remarks])
        people = await store.people({remark.person for remark in news.remarks})
        entries = [
            TranscriptEntry("remark", shorten(r.text, _MAX_REMARK_CHARS), r.at, r.person, r.name)
            for r in news.remarks
            if message_key(channel, r.id) not in received
            and not ((forgotten := people[r.person].forgotten_at) and r.at <= forgotten)
        ]
        # The first is often what the thread is about.
        return (
            entries if len(entries) <= _MAX_REMARKS else entries[:1] + entries[1 - _MAX_REMARKS :]
        )
