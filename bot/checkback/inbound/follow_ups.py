"""`bot.follow_ups`: setting and changing follow-ups from code, outside a turn."""

from collections.abc import Sequence
from datetime import datetime

from checkback.proactivity import changes
from checkback.proactivity.admission import AddResult, admit, refused
from checkback.proactivity.planning import Planner, Request
from checkback.runtime import Runtime
from checkback.times import first_zone
from checkback_channels.values import Destination, Unavailable
from checkback_scheduler import FollowUp, Reason, Status, channel_name

_MAX_THREAD_ID_CHARS = 300


async def find_destination(runtime: Runtime, thread: str) -> Destination | None:
    """None if there is no such thread. A platform's thread need not have been seen before."""
    name = channel_name(thread)
    if name not in runtime.channels or len(thread) > _MAX_THREAD_ID_CHARS:
        return None
    if name == "web" and await runtime.store.thread(thread) is None:
        return None
    try:
        return await runtime.channels[name].destination(thread)
    except LookupError:
        return None


class FollowUps:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._store = runtime.store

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
        destination = await find_destination(self._runtime, thread)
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
        )
        new = planner.plan(request, "code")
        async with self._store.edit(thread) as edit:
            armed = [item for item in await edit.active_follow_ups() if item.armed]
            result = await admit(new, armed, edit.count_armed, planner.policy, destination)
            if result.status == "scheduled":
                edit.change(destination=destination.name, confidential=destination.confidential)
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
        if found is None or not found.active:
            return False
        async with self._store.edit(found.thread) as edit:
            return bool(await edit.cancel([id], Reason.CANCELLED_BY_CODE))

    async def cancel_key(self, key: str) -> int:
        """Cancel it in every thread, with any post that is not sent yet. Returns how many."""
        return await changes.cancel_key(self._store, key) if key else 0

    async def move(
        self, id: str, *, delay_minutes: float | None = None, run_at: datetime | str | None = None
    ) -> FollowUp | None:
        """None if there is no such active follow-up."""
        found = await self.get(id)
        if found is None:
            return None
        thread = await self._store.thread(found.thread)
        destination = Destination((thread.destination if thread else None) or "")
        planner = await self._planner(found.thread, destination, found.person)
        at = planner.moment(delay_minutes, run_at)
        if at is None:
            raise ValueError("Give a time: delay_minutes or run_at.")
        at = planner.policy.due_time(
            found, planner.in_range_for_code(at), planner.person, destination
        )
        async with self._store.edit(found.thread) as edit:
            for current in await edit.follow_ups(id=id, active=True):
                return await changes.move(edit, current, at, by_person=False)
        return None

    async def _planner(self, id: str, destination: Destination, person_id: str | None) -> Planner:
        runtime = self._runtime
        thread = await self._store.thread(id)
        person_id = person_id or (thread.owner if thread else None)
        person = await self._store.person(person_id) if person_id else None
        zone = first_zone(
            (person.timezone or await self._profile_zone(person.id)) if person else None,
            thread.timezone if thread else None,
            runtime.settings.timezone,
        )
        agent = runtime.router.agent_for(destination, id)
        now = runtime.clock.now()
        return Planner(id, destination, agent.id, person, zone, now, runtime.policy.current)

    async def _profile_zone(self, person: str) -> str | None:
        try:
            return (await self._runtime.channel_of(person).profile(person)).timezone
        except Unavailable:
            return None
