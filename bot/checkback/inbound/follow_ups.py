"""`bot.follow_ups`: setting and changing follow-ups from code, outside a turn."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Any

from checkback.agents.routing import Router
from checkback.core.context import AddResult, ThreadFollowUps
from checkback.messaging.running_channels import RunningChannels
from checkback.policy.store import PolicyStore
from checkback.proactivity.across_threads import cancel_key
from checkback.proactivity.admission import admit, refused
from checkback.proactivity.changes import CannotChange
from checkback.proactivity.planning import Planner, Request
from checkback.proactivity.requester import Requester
from checkback.routines.changes import RoutineChanges
from checkback.routines.handover import HandOver, hand_over
from checkback.times import first_zone
from checkback_channels.values import Destination, Unavailable
from checkback_scheduler import FollowUp, Status, Store, ThreadEdit


class FollowUps:
    """Adds, reads and changes follow-ups in any thread. Each call commits by itself."""

    def __init__(
        self,
        store: Store,
        channels: RunningChannels,
        router: Router,
        policy: PolicyStore,
        default_zone: str,
        requester: Requester,
    ) -> None:
        """The `requester` is who cancels and moves: code, or the caller of the API."""
        self._store = store
        self._channels = channels
        self._router = router
        self._policy = policy
        self._default_zone = default_zone
        self._requester = requester

    async def add(
        self,
        instruction: str,
        *,
        thread: str | None = None,
        person: str | None = None,
        delay_minutes: float | None = None,
        run_at: datetime | str | None = None,
        key: str | None = None,
        every_minutes: int | None = None,
        cron: str | None = None,
        until: datetime | str | None = None,
        respect_quiet_hours: bool = True,
        standing: bool = False,
    ) -> AddResult:
        """Give the agent of a thread, or of a person's last private thread, a later turn.

        Raises ValueError for an empty or long instruction, or a time out of range.
        """
        if thread is None:
            if person is None:
                raise ValueError("Give a thread or a person.")
            thread = (await self._store.person(person)).private_thread
            if thread is None:
                return refused("unknown_person")
        destination = await self._channels.find_destination(thread, self._store)
        if destination is None:
            return refused("unknown_thread")
        planner = await self._planner(thread, destination, person)
        request = Request(
            instruction,
            delay_minutes,
            run_at,
            key,
            every_minutes,
            cron,
            until,
            respect_quiet_hours=respect_quiet_hours,
            standing=standing,
        )
        new = planner.plan(request, "code")
        async with self._store.edit(thread) as edit:
            armed = [item for item in await edit.active_follow_ups() if item.armed]
            result = await admit(new, armed, edit.count_armed, planner.policy, destination)
            if result.status == "scheduled":
                edit.change(
                    destination=destination.name,
                    destination_label=destination.label,
                    confidential=destination.confidential,
                )
                await edit.add(new)
        return result

    async def get(self, id: str) -> FollowUp | None:
        return next(iter(await self._store.follow_ups(id=id)), None)

    async def list(
        self,
        *,
        thread: str | None = None,
        person: str | None = None,
        status: Status | None = None,
        key: str | None = None,
        limit: int | None = None,
    ) -> Sequence[FollowUp]:
        """Soonest first, finished ones included."""
        return await self._store.follow_ups(
            thread=thread, person=person, status=status, key=key, limit=limit
        )

    async def cancel(self, id: str) -> bool:
        """False if there is no such active follow-up."""
        found = await self.get(id)
        if found is None:
            return False
        async with self._store.edit(found.thread) as edit:
            return bool(await self._changes(edit).cancel_for_good(*await edit.follow_ups(id=id)))

    async def cancel_key(self, key: str) -> int:
        """Cancel it in every thread, with any post that is not sent yet. Returns how many."""
        if not key:
            return 0
        return await cancel_key(self._store, key, self._requester, self._policy.current)

    async def move(
        self, id: str, *, delay_minutes: float | None = None, run_at: datetime | str | None = None
    ) -> FollowUp | None:
        """None if there is no such active follow-up. Raises ValueError if a limit refuses it."""
        found = await self.get(id)
        if found is None:
            return None
        thread = await self._store.thread(found.thread)
        destination = Destination((thread.destination if thread else None) or "")
        planner = await self._planner(found.thread, destination, found.person)
        at = planner.moment(delay_minutes, run_at)
        if at is None:
            raise ValueError("Give a time: delay_minutes or run_at.")
        async with self._store.edit(found.thread) as edit:
            for current in await edit.follow_ups(id=id, active=True):
                return await self._changes(edit).move(current, at)
        return None

    async def keep(self, id: str) -> FollowUp | None:
        """Make a repeat standing. None if there is no such follow-up.

        Raises ValueError if it is no repeat, or has been cancelled or has failed.
        """
        return await self._continue(id, RoutineChanges.keep)

    async def renew(self, id: str) -> FollowUp | None:
        """Give a repeat a new horizon from now. Otherwise as `keep`."""
        return await self._continue(id, RoutineChanges.renew)

    async def hand_over(self, person: str, to: str) -> HandOver:
        """Give someone else all of a person's follow-ups in shared threads.

        Raises ValueError if `to` is deactivated, or on another platform.
        """
        policy = self._policy.current
        return await hand_over(self._store, self._channels, policy, self._requester, person, to)

    async def _continue(
        self, id: str, change: Callable[[RoutineChanges, FollowUp], Awaitable[FollowUp]]
    ) -> FollowUp | None:
        if (found := await self.get(id)) is None:
            return None
        async with self._store.edit(found.thread) as edit:
            try:
                current = await edit.follow_ups(id=id)
                return await change(self._changes(edit), current[0]) if current else None
            except CannotChange as error:
                refusal = error  # its line in the log must commit
        raise refusal

    def _changes(self, edit: ThreadEdit) -> RoutineChanges:
        return RoutineChanges(edit, self._requester, self._policy.current)

    async def _planner(self, id: str, destination: Destination, person_id: str | None) -> Planner:
        thread = await self._store.thread(id)
        person_id = person_id or (thread.owner if thread else None)
        person = await self._store.person(person_id) if person_id else None
        zone = first_zone(
            (person.timezone or await self._profile_zone(person.id)) if person else None,
            thread.timezone if thread else None,
            self._default_zone,
        )
        agent = self._router.agent_for(destination, id)
        now = self._store.clock.now()
        return Planner(id, destination, agent.id, person, zone, now, self._policy.current)

    async def _profile_zone(self, person: str) -> str | None:
        try:
            return (await self._channels.of(person).profile(person)).timezone
        except Unavailable:
            return None


class FollowUpsAtOnce(ThreadFollowUps):
    """What an approved call finds in `context.follow_ups`. It has no turn to commit with."""

    def __init__(self, follow_ups: FollowUps, thread: str, person: str | None) -> None:
        self._all = follow_ups
        self._thread = thread
        self._person = person

    async def add(self, instruction: str, **details: Any) -> AddResult:
        return await self._all.add(instruction, thread=self._thread, person=self._person, **details)

    async def cancel(self, id: str) -> bool:
        return any(item.id == id for item in await self.list()) and await self._all.cancel(id)

    async def cancel_key(self, key: str) -> int:
        return await self._all.cancel_key(key)

    async def list(self) -> Sequence[FollowUp]:
        return [item for item in await self._all.list(thread=self._thread) if item.armed]
