"""A follow-up's timing in words, always from its row."""

from itertools import islice

from checkback.policy.policy import Policy
from checkback.times import cron_day_name, first_zone, local, minutes_in_words
from checkback.watches import wording
from checkback_channels.values import FollowUpCard
from checkback_scheduler import FollowUp, remaining_slots

_CRON_DAYS = {"*": "day", "1-5": "weekday", "mon-fri": "weekday"} | {
    str(number): cron_day_name(number) for number in range(8)
}
_MOST_SLOTS_COUNTED = 2000


def when(follow_up: FollowUp) -> str:
    return local(follow_up.expected_at, first_zone(follow_up.timezone))


def ending(repeat: FollowUp, policy: Policy, turns_used: int = 0) -> str:
    """At `until`, which the horizon has already bounded, or sooner at the thread's cap."""
    zone = first_zone(repeat.timezone)
    left = policy.max_turns_per_thread - turns_used
    if left <= _MOST_SLOTS_COUNTED:
        slots = [repeat.slot_at, *islice(remaining_slots(repeat, repeat.slot_at), max(left, 0))]
        if len(slots) > left:
            return (
                f"{local(slots[max(left - 1, 0)], zone)} (the cap of "
                f"{policy.max_turns_per_thread} turns, unless someone writes here first)"
            )
    return local(repeat.until or repeat.due_at, zone)


def timing(follow_up: FollowUp, policy: Policy, turns_used: int = 0) -> str:
    if follow_up.repeats:
        return f"{_rhythm(follow_up)} until {ending(follow_up, policy, turns_used)}"
    if wording.is_waiting(follow_up):
        return f"until then, {wording.activity(follow_up)}"
    return "" if follow_up.watch is None else wording.activity(follow_up)


def summary(follow_up: FollowUp, timing: str) -> str:
    if wording.is_waiting(follow_up):
        return f"{wording.activity(follow_up)}, until {when(follow_up)}"
    return ", ".join(filter(None, [when(follow_up), timing]))


def card(follow_up: FollowUp, policy: Policy, turns_used: int = 0) -> FollowUpCard:
    more = timing(follow_up, policy, turns_used)
    return FollowUpCard(
        follow_up.id,
        follow_up.thread,
        follow_up.instruction,
        follow_up.expected_at,
        follow_up.status,
        summary=summary(follow_up, more),
        person=follow_up.person,
        timing=more,
    )


def _rhythm(repeat: FollowUp) -> str:
    if repeat.every_minutes:
        return f"every {minutes_in_words(repeat.every_minutes)}"
    minute, hour, day, month, weekday = (repeat.cron or "").lower().split()
    if minute.isdecimal() and hour.isdecimal() and day == month == "*" and weekday in _CRON_DAYS:
        return f"every {_CRON_DAYS[weekday]} at {int(hour):02}:{int(minute):02}"
    return f"on the schedule `{repeat.cron}`"
