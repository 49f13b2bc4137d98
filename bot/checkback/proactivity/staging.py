"""A turn's changes to follow-ups, kept until it commits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from checkback.core.context import AddResult, ThreadFollowUps
from checkback.core.tool import ToolError
from checkback.policy import horizon
from checkback.proactivity.across_threads import cancel_key
from checkback.proactivity.admission import admit
from checkback.proactivity.planning import Planner, Request
from checkback.proactivity.requester import CODE
from checkback.proactivity.watch_setting import WatchSetter
from checkback_scheduler import FollowUp, Person, Store


class StagedFollowUps:
    """A thread's follow-ups as a turn sees them: those stored, with its own changes on top."""

    def __init__(
        self,
        store: Store,
        watch_setter: WatchSetter,
        active: Sequence[FollowUp],
        person: Callable[[str | None], Person | None],
    ) -> None:
        self.store = store
        self._person = person
        self.watch_setter = watch_setter
        self.planner = watch_setter.planner
        self._stored = [item for item in active if item.armed]
        self.delivering = [item for item in active if item.delivering]
        self.added: list[FollowUp] = []
        self.cancelled: list[FollowUp] = []
        self.confirmed: list[FollowUp] = []
        """What the reply confirms: those added, and those that a key found."""
        self.was_refused_here = False

    @property
    def armed(self) -> list[FollowUp]:
        """As they will be after the commit."""
        return [item for item in self._stored if item not in self.cancelled] + self.added

    @property
    def cancellable(self) -> list[FollowUp]:
        """What an agent sees as pending."""
        return [item for item in self.armed if item.set_by == "agent"]

    def named(self, id_or_key: str) -> FollowUp:
        """One that the agent sees as pending. Raises `ToolError`."""
        for item in self.cancellable:
            if id_or_key.strip() in (item.id, item.key):
                return item
        raise not_pending(id_or_key, self.cancellable)

    def planner_for(self, asker: str | None) -> Planner:
        return replace(self.planner, person=self._person(asker))

    def as_successor(self, new: FollowUp) -> FollowUp:
        """Of the repeat with the same instruction that this turn has cancelled, if any."""
        taken = any(item.repeats and item.instruction == new.instruction for item in self.added)
        for old in self.cancelled:
            if new.repeats and old.repeats and old.instruction == new.instruction and not taken:
                return horizon.succeeding(new, old)
        return new

    async def admit(self, new: FollowUp) -> AddResult:
        """What `add` would answer."""
        planner = self.planner
        return await admit(new, self.armed, self._count, planner.policy, planner.destination)

    async def add(self, new: FollowUp) -> AddResult:
        result = await self.admit(new)
        if result.status == "scheduled":
            self.added.append(new)
        found = result.follow_up
        if found and found.set_by == "agent" and found not in self.confirmed:
            self.confirmed.append(found)
        self.was_refused_here |= result.reason == "destination_not_allowed"
        return result

    def cancel(self, follow_up: FollowUp) -> None:
        if follow_up in self.confirmed:
            self.confirmed.remove(follow_up)
        if follow_up in self.added:
            self.added.remove(follow_up)
        else:
            self.cancelled.append(follow_up)

    async def _count(self, column: str, value: str, at_most: int) -> int:
        def among(items: Sequence[FollowUp]) -> int:
            return sum(item.armed and getattr(item, column) == value for item in items)

        stored = await self.store.count_armed(column, value, at_most + len(self.cancelled))
        return stored + among(self.added) - among(self.cancelled)


def not_pending(id: str, own: Sequence[FollowUp]) -> ToolError:
    pending = ", ".join(item.id for item in own) or "none"
    return ToolError(f"This thread has no pending follow-up {id}. Pending: {pending}.")


class TurnFollowUps(ThreadFollowUps):
    """What a tool finds in `context.follow_ups`. It stages its changes with the turn's."""

    def __init__(self, staged: StagedFollowUps) -> None:
        self._staged = staged

    async def add(
        self,
        instruction: str,
        *,
        delay_minutes: float | None = None,
        run_at: datetime | str | None = None,
        key: str | None = None,
        respect_quiet_hours: bool = True,
    ) -> AddResult:
        request = Request(
            instruction, delay_minutes, run_at, key, respect_quiet_hours=respect_quiet_hours
        )
        return await self._staged.add(self._staged.planner.plan(request, "code"))

    async def cancel(self, id: str) -> bool:
        found = [item for item in self._staged.armed if item.id == id]
        for item in found:
            self._staged.cancel(item)
        return bool(found)

    async def cancel_key(self, key: str) -> int:
        if not key:
            return 0
        unsent = [item for item in self._staged.delivering if item not in self._staged.cancelled]
        here = [item for item in self._staged.armed + unsent if item.key == key]
        for item in here:
            self._staged.cancel(item)
        store, planner = self._staged.store, self._staged.planner
        return len(here) + await cancel_key(store, key, CODE, planner.policy, planner.thread)

    async def list(self) -> Sequence[FollowUp]:
        return sorted(self._staged.armed, key=lambda item: item.due_at)
