"""From an agent's request for a watch to its row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from checkback.core.agent import Agent
from checkback.core.tool import ToolError
from checkback.proactivity.planning import Planner, Request
from checkback.times import local
from checkback.watches import comparing
from checkback.watches.checks.check import ask
from checkback.watches.state import Watch
from checkback.watches.watches import Watches
from checkback_scheduler import FollowUp, Input, Store

DEFAULT_WAIT = timedelta(days=1)
_MINUTES_BETWEEN_CHECKS_OF_A_LONG_WAIT = 5


@dataclass(frozen=True)
class WatchRequest:
    """The arguments of the `watch` tool."""

    instruction: str
    url: str | None
    check: str | None
    argument: str | None
    event: str | None
    contains: str | None
    every_minutes: int | None
    until: str | None
    key: str | None


@dataclass(frozen=True)
class AlreadyTrue:
    """The first look found what was to be waited for, so no watch is needed."""

    found: str


@dataclass(frozen=True)
class WatchSetter:
    """Plans watches and runs checks for one turn, within what its thread and agent may use."""

    store: Store
    watches: Watches
    planner: Planner
    agent: Agent
    inputs: Sequence[Input]
    human_initiated: bool

    def plan(self, request: WatchRequest) -> FollowUp:
        """Raises ValueError or ToolError, in words for the model."""
        self._check_subject(request)
        planner = self.planner
        deadline = self._deadline(request.until)
        planned = planner.plan(
            Request(request.instruction, run_at=deadline, key=request.key), "agent"
        )
        watch = Watch(
            request.url and request.url.strip(),
            request.check,
            request.argument or "",
            comparing.parse_words(request.contains) if request.contains else [],
            _interval(request.every_minutes, planned.slot_at - planner.now),
        )
        return replace(planned, watch=watch.stored, event=request.event)

    async def arm(self, planned: FollowUp) -> FollowUp | AlreadyTrue:
        """Take the first look."""
        watch, now = Watch.of(planned), self.planner.now
        if planned.event:
            since, after = await self._first_event(planned.event)
            watch = replace(watch, since=since.isoformat(), after=after)
            return replace(planned, watch=watch.stored, check_at=now)
        sight = await self.watches.see(watch, planned.thread, self.planner.destination)
        if watch.words and (at := comparing.find(watch.words, sight.text)) is not None:
            return AlreadyTrue(sight.quote(at))
        watch = replace(watch, first=comparing.snapshot(sight), found=sight.quote())
        check_at = now + timedelta(minutes=watch.every_minutes)
        return replace(planned, watch=watch.stored, check_at=check_at)

    async def run_check(self, name: str, argument: str) -> str:
        check = self.watches.checks.check(name, self.planner.thread, self.planner.destination)
        return await ask(check, argument)

    def _check_subject(self, request: WatchRequest) -> None:
        if sum(map(bool, (request.url, request.check, request.event))) != 1:
            raise ValueError("Give exactly one of url, check and event.")
        if request.argument and not request.check:
            raise ValueError("argument belongs to a check. To wait for words, use contains.")
        if request.event:
            self.watches.checks.require_event(request.event, self.planner.destination)
        elif not self.human_initiated:
            looks_like = "fetch_url" if request.url else "run_check"
            if looks_like in self.agent.people_only_tools:
                raise ToolError(f"That needs {looks_like}, which only a person can ask for.")

    def _deadline(self, until: str | None) -> datetime:
        now = self.planner.now
        deadline = self.planner.deadline(until, now) if until else now + DEFAULT_WAIT
        if deadline < now:
            raise ValueError(f"until is in the past. It is now {local(now, self.planner.zone)}.")
        return deadline

    async def _first_event(self, name: str) -> tuple[datetime, int]:
        """Counts from the turn's inputs, which a replay shares, but not what this thread heard."""
        earlier = await self.store.follow_ups(thread=self.planner.thread, event=name)
        fired = [item for item in self.inputs if isinstance(item, FollowUp) and item.event == name]
        starts = [i.slot_at if isinstance(i, FollowUp) else i.created_at for i in self.inputs]
        starts += [datetime.fromisoformat(Watch.of(item).since) for item in fired if _heard(item)]
        return min(*starts, self.planner.now), max(map(_heard, [*earlier, *fired]), default=0)


def _heard(follow_up: FollowUp) -> int:
    return Watch.of(follow_up).last


def _interval(asked: int | None, wait: timedelta) -> int:
    if asked is None:
        return 1 if wait <= DEFAULT_WAIT else _MINUTES_BETWEEN_CHECKS_OF_A_LONG_WAIT
    return min(max(asked, 1), int(wait.total_seconds() // 60))
