"""How long a repeat lasts.

It ends at the `own_until` that was asked for, or at the horizon if that is sooner. A standing one
has no horizon.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from checkback.times import MINUTE, Span, first_zone
from checkback_scheduler import FollowUp, Reason, remaining_slots

WINDOW = timedelta(days=30)
"""What the caps count in a thread with a standing repeat."""
RAN_OUT = (Reason.RAN_OUT, Reason.THREAD_CAP, Reason.KEY_TAKEN, Reason.NO_ROOM)
"""The reasons for a repeat's end that `renew` can undo."""
_RUNS_COMPARED = 60


def until(repeat: FollowUp, start: datetime, days: int) -> datetime | None:
    """The horizon is `days` after `start`, or the run after its next, whichever is later."""
    if repeat.standing:
        return repeat.own_until
    # Counted as its slots are, or a clock change would cost it its last run.
    reach = Span(days=days) if repeat.keeps_local_hour else Span(rest=timedelta(days=days))
    horizon = reach.after(start, first_zone(repeat.timezone))
    horizon = max([horizon, repeat.slot_at, *_later_slots(repeat, 1)])
    return min(horizon, repeat.own_until or horizon)


def ends_it(repeat: FollowUp, days: int) -> bool:
    """Whether the horizon takes a run from it that it would otherwise have."""
    if repeat.until is None:
        return False
    if repeat.steps_alone is None and repeat.warned is None:  # stored by the first release
        return repeat.until - timedelta(days=days) in (repeat.created_at, repeat.starts_at)
    return any(remaining_slots(replace(repeat, until=repeat.own_until), repeat.until))


def succeeding(new: FollowUp, old: FollowUp) -> FollowUp:
    """An agent moves a repeat by setting it anew, and that must not make it a stranger.

    It stays standing unless it now does more than was agreed to.
    """
    if new.own_until and old.until and abs(new.own_until - old.until) < MINUTE:
        # It was copied, and nobody asked for it. So a later hour must not cost a second run.
        new = replace(new, own_until=old.own_until)
        new = replace(new, until=until(new, new.until or old.until, days=0))
    ends_later = old.own_until and not (new.own_until and new.own_until <= old.own_until)
    wakes_a_model = old.post_as_is and not new.post_as_is
    if old.standing and not (ends_later or wakes_a_model) and _pace(new) >= _pace(old) * 0.95:
        new = replace(new, standing=True, until=new.own_until)
    return replace(new, last_run=old.last_run)


def _pace(repeat: FollowUp) -> timedelta:
    return max([repeat.slot_at, *_later_slots(repeat, _RUNS_COMPARED)]) - repeat.slot_at


def _later_slots(repeat: FollowUp, most: int) -> list[datetime]:
    return list(islice(remaining_slots(replace(repeat, until=None), repeat.slot_at), most))
