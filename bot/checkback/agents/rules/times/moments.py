"""The one moment that a timing's days and hours name, or a question about which."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from checkback.agents.rules.times.hours import END_OF_DAY, MIDNIGHT, PARTS
from checkback.agents.rules.times.timing import ONE_TIME, WHEN, Timing, Unclear
from checkback.times import WALL_TIME


def moment_of(timing: Timing, now: datetime) -> datetime:
    ahead = [moment for moment in readings(timing, now) if moment.astimezone(UTC) > now]
    if not ahead:
        raise Unclear(f"That time has passed: it is {now:%a {WALL_TIME}} now. {WHEN}")
    first = ahead[0]
    if len(ahead) == 1 or (not timing.days and _is_obvious(first, now)):
        return first
    if not timing.has_clock and timing.days[0] == now.date():  # "On Friday", said on a Friday.
        return ahead[1]
    if len(timing.days) > 1 and ahead[-1].date() != first.date():
        choices = [replace(timing, days=(day,)) for day in timing.days]
        raise Unclear(f"Do you mean {_day(timing.days[0])} or {_day(timing.days[1])}?", choices)
    pair = ahead[:2]
    choices = [Timing(days=(m.date(),), clocks=(m.time(),), exact=True) for m in pair]
    choices = [replace(timing, **each.given, zone=None, offset=None, part=None) for each in choices]
    one, another = (f"{moment:%H:%M} on {_day(moment)}" for moment in pair)
    raise Unclear(f"Do you mean {one} or {another}?", choices)


def readings(timing: Timing, now: datetime) -> list[datetime]:
    """Every moment that the words can mean, soonest first, in the person's zone."""
    zone = ZoneInfo(timing.zone) if timing.zone else now.tzinfo
    today = now.astimezone(zone).date()
    later = bool(timing.days) and (today not in timing.days or bool(timing.offset))
    moments = []
    for clock in clocks_of(timing, on_a_later_day=later):
        days = [day + timedelta(n) for day in timing.days for n in _nights(timing, clock, later)]
        if not days:
            passed = datetime.combine(today, clock, zone) <= now and timing.part != END_OF_DAY
            days = [today + timedelta(passed)]
        moments += [datetime.combine(day, clock, zone) for day in days]
    if timing.offset:
        moments = [timing.offset.after(moment) for moment in moments]
    return sorted(moment.astimezone(now.tzinfo) for moment in moments)


def clocks_of(timing: Timing, on_a_later_day: bool) -> tuple[time, ...]:
    part = timing.part
    if not timing.clocks:
        return (part or PARTS["morning"],)
    if part:
        fitting = tuple(clock for clock in timing.clocks if _is_in(part, clock))
        if not fitting:
            raise Unclear(f"{ONE_TIME} {WHEN}")
        return fitting
    early, late = timing.clocks[0], timing.clocks[-1]
    if early.hour == 0:
        return (late,)
    return (early,) if on_a_later_day and early.hour >= 7 else timing.clocks


def _is_in(part: time, clock: time) -> bool:
    if part == PARTS["night"]:
        return not 5 <= clock.hour < 17
    return (part.hour < 12) == (clock.hour < 12)


def _nights(timing: Timing, clock: time, on_a_later_day: bool) -> tuple[int, ...]:
    """Days to add. "Tonight at 1" is tomorrow; "Friday at midnight" may be at either end of it."""
    if timing.part == PARTS["night"] and clock.hour < 5:
        return (1,)
    if clock != MIDNIGHT or timing.exact:
        return (0,)
    return (0, 1) if on_a_later_day else (1,)


def _day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def _is_obvious(moment: datetime, now: datetime) -> bool:
    """At two in the afternoon, nobody means tomorrow morning by "at 5"."""
    soon = moment - now <= timedelta(hours=3)
    return soon or (moment.date() == now.date() and 7 <= moment.hour <= 18)
