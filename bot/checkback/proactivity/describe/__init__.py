"""A follow-up in words, always from its row.

`summary` has full dates and reasons, for `list` and for the model. A card's `brief` says the same
in two lines on a phone, for the confirmation.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal

from checkback.policy import horizon
from checkback.policy.policy import Policy
from checkback.proactivity.describe.rhythm import rhythm_of
from checkback.text import one_line
from checkback.times import first_zone, local
from checkback.watches import wording
from checkback_channels.markdown import protect_words
from checkback_channels.posts import FollowUpCard
from checkback_scheduler import FollowUp, remaining_slots

_MOST_SLOTS_COUNTED = 2000
_YEAR_GOES_WITHOUT_SAYING = timedelta(days=180)


@dataclass(frozen=True)
class _End:
    """Where a repeat stops."""

    last_run: datetime | None
    """None if nothing ends it."""
    capped: bool
    """Whether the thread's cap on turns comes before `until`."""


def words(follow_up: FollowUp) -> str:
    """The start of its instruction, as Markdown that reads as it was typed."""
    return protect_words(one_line(follow_up.instruction))


def name(follow_up: FollowUp) -> str:
    """For a notice. The id is for commands, and is how forgetting a person finds the notice."""
    return f"`{follow_up.id}` (“{words(follow_up)}”)"


def person(name: str | None, id: str) -> str:
    """For a notice, as Markdown. People choose their own names, so one may look like markup."""
    return protect_words(one_line(name or "") or id)


def when(follow_up: FollowUp) -> str:
    return local(follow_up.expected_at, first_zone(follow_up.timezone))


def ending(repeat: FollowUp, policy: Policy, turns_used: int = 0) -> str:
    """Its last run: by `until`, which the horizon has already bounded, or the thread's cap."""
    return _ending(repeat, _end(repeat, policy, turns_used), policy)


def timing(follow_up: FollowUp, policy: Policy, turns_used: int = 0) -> str:
    """The part of the summary that is not the due time."""
    if follow_up.repeats:
        rhythm = _in_full(follow_up, _end(follow_up, policy, turns_used), policy)
        return _joined(rhythm, _condition(follow_up))
    if wording.is_waiting(follow_up):
        return _joined(f"until then, {wording.activity(follow_up)}", _condition(follow_up))
    return _condition(follow_up) if follow_up.watch is None else wording.activity(follow_up)


def card(follow_up: FollowUp, policy: Policy, turns_used: int = 0) -> FollowUpCard:
    due, condition, brief = when(follow_up), _condition(follow_up), ""
    if follow_up.repeats:
        end = _end(follow_up, policy, turns_used)
        summary = _joined(due, _in_full(follow_up, end, policy), condition)
        beside_time, brief = _repeat_in_short(follow_up, end)
        brief = _joined(brief, condition)
    elif wording.is_waiting(follow_up):
        summary = _joined(f"{wording.activity(follow_up)}, until {due}", condition)
        activity = wording.activity(follow_up, short=True)
        beside_time = f"until then, {activity}"
        brief = f"{activity}, until {_moment(follow_up, follow_up.due_at)} {_place(follow_up)}"
        brief = _joined(brief, condition)
    else:
        beside_time = "" if follow_up.watch is None else wording.activity(follow_up)
        summary = _joined(due, beside_time, condition)
    return FollowUpCard(
        follow_up.id,
        follow_up.thread,
        follow_up.instruction,
        follow_up.expected_at,
        follow_up.status,
        summary=summary,
        person=follow_up.person,
        timing=beside_time,
        condition=condition,
        brief=brief[:1].upper() + brief[1:],
        watching=wording.is_waiting(follow_up),
        offers=offers(follow_up),
    )


def line(follow_up: FollowUp, policy: Policy) -> str:
    """For a list."""
    held = " (held)" if follow_up.status == "held" else ""
    state = " (held until someone says `adopt`)" if follow_up.adopt_by else held
    return f"`{follow_up.id}` {card(follow_up, policy).summary}{state}: {words(follow_up)}"


def offers(follow_up: FollowUp) -> tuple[Literal["renew", "keep", "adopt"], ...]:
    """What would save a repeat whose thread has been told that it is about to end."""
    if not follow_up.armed:
        return ()
    return ("adopt",) if follow_up.adopt_by else ("renew", "keep") if follow_up.warned else ()


def _condition(follow_up: FollowUp) -> str:
    """A plain reminder is posted whatever it was told."""
    silent = follow_up.only_if_news and not follow_up.post_as_is
    return _joined("only if there is news" if silent else "", wording.quiet_note(follow_up))


def _end(repeat: FollowUp, policy: Policy, turns_used: int) -> _End:
    left = max(policy.max_turns_per_thread - (0 if repeat.standing else turns_used), 0)
    most = _MOST_SLOTS_COUNTED if repeat.standing and repeat.until else left
    later = islice(remaining_slots(repeat, repeat.slot_at), min(most, _MOST_SLOTS_COUNTED))
    slots = [repeat.slot_at, *later]
    if len(slots) > left and not (repeat.standing and slots[left] - slots[0] >= horizon.WINDOW):
        return _End(slots[max(left - 1, 0)], capped=True)
    counted_all = repeat.until and len(slots) <= _MOST_SLOTS_COUNTED
    return _End(slots[-1] if counted_all else repeat.until, capped=False)


def _ending(repeat: FollowUp, end: _End, policy: Policy) -> str:
    zone = first_zone(repeat.timezone)
    if end.last_run is None:
        return "only when it is cancelled"
    if end.capped:
        return (
            f"{local(end.last_run, zone)} (the cap of "
            f"{policy.max_turns_per_thread} turns, unless someone writes here first)"
        )
    return local(end.last_run, zone)


def _in_full(repeat: FollowUp, end: _End, policy: Policy) -> str:
    until = f" until {_ending(repeat, end, policy)}" if end.last_run else ""
    return f"{rhythm_of(repeat)}{until}{', standing' if repeat.standing else ''}"


def _repeat_in_short(repeat: FollowUp, end: _End) -> tuple[str, str]:
    """What to show beside its next time, and what to show alone. Neither says a clock twice."""
    rhythm, place = rhythm_of(repeat), _place(repeat)
    cap = " (capped)" if end.capped else ""
    first = _moment(repeat, repeat.expected_at)
    if end.last_run is None:
        return f"{rhythm} {place}, standing", f"{rhythm} {place}, next {first}, standing"
    if not rhythm.clock:
        last = _moment(repeat, end.last_run)
        return f"{rhythm} until {last}{cap}", f"{rhythm}, {first} to {last} {place}{cap}"
    on_time = first.endswith(rhythm.clock)
    every = f"{rhythm} {place}"
    first = _day(repeat, repeat.expected_at) if on_time else first
    last = _day(repeat, max(end.last_run, repeat.expected_at))
    days = f"{first} only" if end.last_run == repeat.slot_at else f"{first} to {last}"
    return f"{rhythm.words if on_time else every} until {last}{cap}", f"{every}, {days}{cap}"


def _day(follow_up: FollowUp, at: datetime) -> str:
    """`Tue 2 Mar`."""
    return f"{at.astimezone(first_zone(follow_up.timezone)):%a} {_date(follow_up, at)}"


def _moment(follow_up: FollowUp, at: datetime) -> str:
    """`2 Mar 18:00`."""
    return f"{_date(follow_up, at)} {at.astimezone(first_zone(follow_up.timezone)):%H:%M}"


def _date(follow_up: FollowUp, at: datetime) -> str:
    at = at.astimezone(first_zone(follow_up.timezone))
    year = f" {at.year}" if at - follow_up.created_at > _YEAR_GOES_WITHOUT_SAYING else ""
    return f"{at.day} {at:%b}{year}"


def _place(follow_up: FollowUp) -> str:
    """`Berlin time`, which unlike `CET` holds on both sides of a clock change."""
    key = first_zone(follow_up.timezone).key
    region, _, city = key.rpartition("/")
    return key if region in ("", "Etc") else f"{city.replace('_', ' ')} time"


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))
