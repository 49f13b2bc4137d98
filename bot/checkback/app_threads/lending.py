"""The follow-up tools, bound to one `app:` thread, for an agent that runs elsewhere.

They are the tools that our own agents get. There is no turn to commit with, so each call reads
the policy and commits by itself.
"""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from checkback.agents.routing import Router
from checkback.app_threads import offer
from checkback.app_threads.binding import Binding, bind
from checkback.app_threads.committing import CommittedAtOnce
from checkback.core.containment import ToolTimer
from checkback.core.context import ToolContext
from checkback.core.records import Records
from checkback.core.tool import GRANTED_NAMES, Tool
from checkback.core.turn import ToolCall
from checkback.dispatch.turn.tools.toolbox import Toolbox
from checkback.dispatch.turn.turn_context import read_lately, turns_used
from checkback.messaging.running_channels import APP, RunningChannels
from checkback.policy import gate
from checkback.policy.store import PolicyStore
from checkback.proactivity.planning import Planner
from checkback.proactivity.staging import TurnFollowUps
from checkback.proactivity.watch_setting import WatchSetter
from checkback.settings import Settings
from checkback.text import one_line, suggest
from checkback.times import first_zone
from checkback.watches.watches import Watches
from checkback_channels.values import Destination
from checkback_scheduler import FollowUp, Store, Thread, new_id

Arguments = Mapping[str, Any] | str
"""As a model gives them: a mapping, or the JSON text of one."""

_HERE = Destination(APP)


@dataclass(frozen=True)
class BoundTool:
    """A follow-up tool that acts in one thread. Hand its first three fields to a model."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON Schema."""
    call: Callable[[Arguments], Awaitable[ToolCall]]
    """Mistakes and refusals come back with `ok` false, in words for the model."""


class ThreadTools(list[BoundTool]):
    """The tools that the policy grants in one thread. If there are none, `why_not` says why."""

    def __init__(
        self,
        tools: list[BoundTool],
        call: Callable[[str, Arguments], Awaitable[ToolCall]],
        why_not: str | None,
    ) -> None:
        super().__init__(tools)
        self.call = call
        """Run one by the name that a model gave."""
        self.why_not = why_not


class Lender:
    """Lends the tools. Python and MCP are its two doors."""

    def __init__(
        self,
        store: Store,
        channels: RunningChannels,
        router: Router,
        policy: PolicyStore,
        watches: Watches,
        settings: Settings,
    ) -> None:
        self._store = store
        self._router = router
        self._policy = policy
        self._watches = watches
        self._settings = settings
        self.bind = partial(bind, channels, router)

    async def tools(self, binding: Binding) -> ThreadTools:
        offered = self._offered(binding, (await self._follow_ups(binding)).planner)
        bound = [
            BoundTool(
                t.name, t.spec.description, t.spec.parameters, partial(self.call, binding, t.name)
            )
            for t in offered
        ]
        return ThreadTools(bound, partial(self.call, binding), self._why_not(binding))

    async def call(self, binding: Binding, name: str, arguments: Arguments) -> ToolCall:
        if (given := _as_mapping(arguments)) is None:
            return ToolCall(name, {}, "The arguments must be a JSON object.", ok=False)
        follow_ups = await self._follow_ups(binding)
        planner = follow_ups.planner
        offered = self._offered(binding, planner)
        if name not in (names := [each.name for each in offered]):
            refusal = self._why_not(binding) if name in GRANTED_NAMES else None
            unknown = f"There is no tool {one_line(name)}. {suggest(name, names)}"
            return ToolCall(name, given, refusal or unknown, ok=False)
        context = ToolContext(
            binding.thread,
            planner.person.id if planner.person else None,
            planner.now.astimezone(planner.zone),
            binding.human_initiated,
            new_id(),
            Records(self._store.records),
            TurnFollowUps(follow_ups),
        )
        toolbox = Toolbox(offered, context, running=lambda _: None)
        settings = self._settings
        toolbox.timer = ToolTimer(settings.turn_timeout_seconds, settings.tool_timeout_seconds)
        return await toolbox.call(name, given)

    def _offered(self, binding: Binding, planner: Planner) -> list[Tool]:
        sources = self._watches.checks.briefing(binding.thread, _HERE, can_watch=True)
        return offer.tools(binding, planner, sources)

    def _why_not(self, binding: Binding) -> str | None:
        refusal = gate.agent_refusal_reason(self._policy.current, [binding.agent])
        return gate.explain(refusal, binding.agent, _HERE) if refusal else None

    async def _planner(self, binding: Binding, active: list[FollowUp]) -> Planner:
        now, policy = self._store.clock.now(), await self._policy.refresh()
        thread = await self._store.thread(binding.thread) or Thread(binding.thread, APP, now)
        asker = binding.person or await self._person_of_the_wake(binding)
        person = await self._store.person(asker) if asker else None
        zones = person.timezone if person else None, binding.timezone, thread.timezone
        planner = Planner(
            thread.id,
            _HERE,
            binding.agent,
            person,
            first_zone(*zones, self._settings.timezone),
            now,
            policy,
            asked_at=thread.person_wrote_at,
            turns_used=turns_used(thread, await read_lately(self._store, thread, active, now)),
            is_paused_at=thread.is_paused,
        )
        if binding.human_initiated and person:
            return replace(planner, may_wake=frozenset([person.id]))
        return planner

    async def _person_of_the_wake(self, binding: Binding) -> str | None:
        """What is set while the host handles a wake is for the same person, as in our own turns."""
        if binding.human_initiated:
            return None
        unsent = await self._store.unsent_posts(binding.thread)
        return next((post.person for post in unsent if post.status == "running"), None)

    async def _follow_ups(self, binding: Binding) -> CommittedAtOnce:
        active = await self._store.follow_ups(thread=binding.thread, active=True)
        planner = await self._planner(binding, active)
        # A watch that is set in answer to a wake hears the events that came since that wake.
        waking = [item for item in active if item.delivering]
        agent = self._router.agents[binding.agent]
        setter = WatchSetter(
            self._store, self._watches, planner, agent, waking, binding.human_initiated
        )
        return CommittedAtOnce(self._store, setter, active)


def _as_mapping(arguments: Arguments) -> Mapping[str, Any] | None:
    try:
        given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return None
    return given if isinstance(given, Mapping) else None
