"""When an event makes a watch look at its page or check, without flooding that host."""

from dataclasses import replace
from datetime import datetime, timedelta

from checkback.times import MINUTE
from checkback.watches.state import Watch
from checkback_scheduler import BURST, FollowUp

_QUICK_LOOKS = 10
_GAP_ON_A_BUSY_EVENT = timedelta(seconds=30)


def listens(follow_up: FollowUp, watch: Watch, now: datetime) -> bool:
    """Not if a look is planned anyway: after an earlier ring, or to try a failed one again."""
    planned = watch.failures or (follow_up.ring or 0) > watch.ring
    return not (planned and follow_up.check_at and now < follow_up.check_at)


def time_to_look(watch: Watch, now: datetime) -> datetime:
    gap = BURST if watch.rung_looks < _QUICK_LOOKS else _GAP_ON_A_BUSY_EVENT
    return max(now, datetime.fromisoformat(watch.rung_at) + gap) if watch.rung_at else now


def answered(watch: Watch, ring: int, now: datetime) -> Watch:
    busy = watch.rung_at and now - datetime.fromisoformat(watch.rung_at) < MINUTE
    looks = watch.rung_looks + 1 if busy else 1
    return replace(watch, ring=ring, rung_at=now.isoformat(), rung_looks=looks)


def retry_gap(watch: Watch) -> timedelta:
    """The failed look may have been the one with the news, and no other event may follow."""
    return MINUTE * (1 << (watch.failures - 1))
