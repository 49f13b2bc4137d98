"""A watch's periodic check, through the gate."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from checkback.agents.routing import Router
from checkback.messaging.running_channels import RunningChannels
from checkback.policy import gate
from checkback.policy.store import PolicyStore
from checkback.times import MINUTE
from checkback.watches import events
from checkback.watches.hanging import HangingSources
from checkback.watches.state import Watch
from checkback.watches.watches import Watches
from checkback_channels.values import Unavailable
from checkback_scheduler import Blocked, Checked, CheckOutcome, Clock, FollowUp, Held


class Checker:
    """What the worker calls when a watch's check is due. It says when to check or wake next."""

    def __init__(
        self,
        watches: Watches,
        channels: RunningChannels,
        router: Router,
        policy: PolicyStore,
        clock: Clock,
        slots: int,
    ) -> None:
        self._hanging = HangingSources(slots)
        self._watches = watches
        self._channels = channels
        self._router = router
        self._policy = policy
        self._clock = clock

    async def __call__(self, follow_up: FollowUp) -> CheckOutcome:
        if Watch.of(follow_up).outcome or follow_up.status == "running":
            return Checked(follow_up.watch, None)
        thread, now = follow_up.thread, self._clock.now()
        try:
            destination = await self._channels.of(thread).destination(thread)
        except Unavailable:
            return Checked(follow_up.watch, now + MINUTE)
        except LookupError:  # the thread is gone, and the dispatcher ends what is due in it
            return Checked(follow_up.watch, None, wake_at=now)

        behind = (follow_up.agent, self._router.agent_for(destination, thread).id)
        agents = [id for id in self._router.agents if id in behind]
        if reason := gate.refusal_reason(self._policy.current, destination, agents):
            return Blocked(reason) if reason == gate.BLOCKED else Held(reason, self._policy.version)

        if follow_up.event:
            return await self._catch_up(follow_up)
        before = Watch.of(follow_up)
        looking = partial(self._watches.look, before, thread, destination)
        if (watch := await self._hanging.look(before, looking)) is None:
            return Checked(follow_up.watch, now + MINUTE)
        if watch.outcome:
            return Checked(replace(watch, found_at=now.isoformat()).stored, None, wake_at=now)
        return Checked(watch.stored, now + timedelta(minutes=watch.every_minutes))

    async def _catch_up(self, follow_up: FollowUp) -> Checked:
        """Once, for events from before the watch was stored. Later ones wake it as they arrive."""
        if not await self._watches.event_has_arrived(follow_up):
            return Checked(follow_up.watch, None)
        watch = replace(Watch.of(follow_up), outcome="event")
        return Checked(watch.stored, None, events.wake_time(follow_up, self._clock.now()))
