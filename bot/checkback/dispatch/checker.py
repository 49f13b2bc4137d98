"""Running a watch's checks: those that the scheduler asks for, and the last one before a wake."""

from dataclasses import replace
from datetime import timedelta

from checkback.policy import gate
from checkback.runtime import Runtime
from checkback.times import MINUTE
from checkback.watches import events
from checkback.watches.looking import look
from checkback.watches.state import Watch
from checkback_channels.values import Destination, Unavailable
from checkback_scheduler import Blocked, Checked, CheckOutcome, FollowUp, Held


async def run_check(runtime: Runtime, follow_up: FollowUp) -> CheckOutcome:
    if Watch.of(follow_up).outcome or follow_up.status == "running":
        return Checked(follow_up.watch, None)
    thread, now = follow_up.thread, runtime.clock.now()
    try:
        destination = await runtime.channel_of(thread).destination(thread)
    except Unavailable:
        return Checked(follow_up.watch, now + MINUTE)
    except LookupError:  # the thread is gone, and the dispatcher ends what is due in it
        return Checked(follow_up.watch, None, wake_at=now)
    behind = (follow_up.agent, runtime.router.agent_for(destination, thread).id)
    agents = [id for id in runtime.router.agents if id in behind]
    reason = gate.refusal_reason(runtime.policy.current, destination, agents)
    if reason:
        return Blocked(reason) if reason == gate.BLOCKED else Held(reason, runtime.policy.version)
    if follow_up.event:
        return await _catch_up(runtime, follow_up)
    watch = await look(runtime, Watch.of(follow_up), thread, destination)
    if watch.outcome:
        return Checked(replace(watch, found_at=now.isoformat()).stored, None, wake_at=now)
    return Checked(watch.stored, now + timedelta(minutes=watch.every_minutes))


async def last_look(runtime: Runtime, follow_up: FollowUp, destination: Destination) -> FollowUp:
    """So that a deadline never reports old news, and a burst of events is read whole."""
    watch = Watch.of(follow_up)
    if follow_up.event:
        watch = await events.read(runtime, follow_up, destination)
    elif watch.outcome is None:
        watch = await look(runtime, watch, follow_up.thread, destination)
    return replace(follow_up, watch=watch.stored, check_at=None)


async def _catch_up(runtime: Runtime, follow_up: FollowUp) -> Checked:
    """Once, for events from before the watch was stored. Later ones wake it as they arrive."""
    if not await events.has_arrived(runtime, follow_up):
        return Checked(follow_up.watch, None)
    watch = replace(Watch.of(follow_up), outcome="event")
    return Checked(watch.stored, None, events.wake_time(follow_up, runtime.clock.now()))
