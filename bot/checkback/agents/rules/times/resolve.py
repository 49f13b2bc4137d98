"""Turns a timing into the follow-up tools' arguments, or into a question."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from checkback.agents.rules.times.durations import DAY, WEEK
from checkback.agents.rules.times.hours import MIDNIGHT, PARTS
from checkback.agents.rules.times.timing import Timing
from checkback.times import WALL_TIME

Arguments = dict[str, Any]
_WHEN = "When? For example `in 20 minutes`, `at 17:30` or `tomorrow at 9`."
_CENTURY = 36500 * DAY


@dataclass
class Unclear(Exception):
    """The person has to say more."""

    question: str
    choices: list[Timing] = field(default_factory=list)


def resolve(timing: Timing, now: datetime) -> Arguments:
    """When to run and how to repeat. Raises `Unclear`."""
    _refuse_faults(timing)
    if timing.repeats:
        return _repeat(timing, now) | ending(timing, now)
    if not timing.has_start and timing.end:  # Wait until five.
        return resolve(timing.end, now)
    if not timing.has_start and timing.span is not None:  # A timer for ten minutes.
        return {"delay_minutes": timing.span}
    return _start(timing, now)


def ending(timing: Timing, now: datetime) -> Arguments:
    span = timing.end.delay if timing.end else timing.span
    if span is not None:
        size, unit = next(u for u in ((DAY, "d"), (60, "h"), (1, "m")) if span % u[0] == 0)
        return {"until": f"{span // size}{unit}"}
    if (end := timing.end) is None:
        return {}
    _refuse_faults(end)
    if end.days and not end.has_clock:
        end = replace(end, clocks=(time(23, 59),))
    if timing.days and not end.days:  # Tomorrow from nine until five.
        end = replace(end, days=timing.days, clocks=end.clocks[-1:])
    # An end is not worth a question: the confirmation states it.
    ahead = [moment for moment in _readings(end, now) if moment > now]
    if not ahead:
        raise Unclear("That end is not in the future. Until when?")
    return {"until": f"{ahead[0]:{WALL_TIME}}"}


def _refuse_faults(timing: Timing) -> None:
    if timing.fault:
        raise Unclear(f"{timing.fault} {_WHEN}")
    if timing.zone == "":
        raise Unclear(f"I don't know that time zone; try a name such as `Europe/London`. {_WHEN}")


def _start(timing: Timing, now: datetime) -> Arguments:
    if timing.delay is not None:
        if not timing.has_clock or timing.delay % DAY:
            return {"delay_minutes": timing.delay}
        timing = replace(timing, days=(now.date() + timedelta(min(timing.delay, _CENTURY) // DAY),))
    if not timing.has_start or (timing.days == (now.date(),) and not timing.has_clock):
        raise Unclear(_WHEN)
    moment = _moment(timing, now) - timedelta(minutes=min(timing.early or 0, _CENTURY))
    return {"run_at": f"{moment:{WALL_TIME}}"}


def _moment(timing: Timing, now: datetime) -> datetime:
    readings = _readings(timing, now)
    ahead = [moment for moment in readings if moment.astimezone(UTC) > now]
    if not ahead:
        raise Unclear(f"That time has passed: it is {now:%a {WALL_TIME}} now. {_WHEN}")
    if len(ahead) == 1 or (not timing.days and _is_obvious(ahead[0], now)):
        return ahead[0]
    if not timing.has_clock and ahead[0].date() == now.date():  # "On Friday", said on a Friday.
        return ahead[1]
    first = ahead[0]
    if len(timing.days) > 1 and ahead[-1].date() != first.date():
        other = next(moment for moment in ahead if moment.date() != first.date())
        choices = [replace(timing, days=(moment.date(),)) for moment in (first, other)]
        raise Unclear(f"Do you mean {_day(first)} or {_day(other)}?", choices)
    pair = ahead[:2]
    choices = [replace(timing, days=(m.date(),), clocks=(m.time(),), zone=None) for m in pair]
    one, another = (f"{moment:%H:%M} on {_day(moment)}" for moment in pair)
    raise Unclear(f"Do you mean {one} or {another}?", choices)


def _day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B}"


def _is_obvious(moment: datetime, now: datetime) -> bool:
    """At two in the afternoon, nobody means tomorrow morning by "at 5"."""
    soon = moment - now <= timedelta(hours=3)
    return soon or (moment.date() == now.date() and 7 <= moment.hour <= 18)


def _readings(timing: Timing, now: datetime) -> list[datetime]:
    """Every moment that the words can mean, soonest first, in the person's zone."""
    zone = ZoneInfo(timing.zone) if timing.zone else now.tzinfo
    today = now.astimezone(zone).date()
    moments = []
    for clock in _clocks(timing, on_a_later_day=bool(timing.days) and today not in timing.days):
        if not timing.days:
            passed = datetime.combine(today, clock, zone) <= now
            moments.append(datetime.combine(today + timedelta(passed), clock, zone))
        # "Friday at midnight" and "tonight at 1" fall on the next date.
        at_night = clock == MIDNIGHT or (timing.part == PARTS["night"] and clock.hour < 5)
        moments += [datetime.combine(day + timedelta(at_night), clock, zone) for day in timing.days]
    return sorted(moment.astimezone(now.tzinfo) for moment in moments)


def _clocks(timing: Timing, on_a_later_day: bool) -> tuple[time, ...]:
    if len(timing.clocks) < 2:
        return timing.clocks or (timing.part or PARTS["morning"],)
    early, late = timing.clocks
    if timing.part:
        small_hours = timing.part == PARTS["night"] and early.hour < 5
        return (early,) if timing.part.hour < 12 or small_hours else (late,)
    if early.hour == 0:
        return (late,)
    return (early,) if on_a_later_day and early.hour >= 7 else timing.clocks


def _repeat(timing: Timing, now: datetime) -> Arguments:
    every = timing.every
    if every is not None and every < DAY and timing.weekdays:
        return {"cron": f"{_steps(every)} * * {timing.weekdays}"}
    on_the_calendar = every in (None, DAY) or (every == WEEK and (timing.weekdays or timing.days))
    if not on_the_calendar or timing.delay is not None:
        if (every or DAY) % DAY == 0 and timing.has_clock:
            timing = replace(timing, clocks=(_daily_clock(timing),))
        start = _start(timing, now) if timing.has_start else {}
        return start | {"every_minutes": every or DAY}
    if timing.zone not in (None, str(now.tzinfo)):
        raise Unclear(f"Repeats run in your own time zone, {now.tzinfo}. At what time there?")
    clock = _daily_clock(timing)
    first = timing.days[-1] if timing.days else now.date()
    cron = f"{clock.minute} {clock.hour} {_cron_days(timing, first)}"
    if timing.monthly or (every == WEEK and not timing.weekdays) or first <= now.date():
        return {"cron": cron}
    return {"cron": cron, "run_at": f"{datetime.combine(first, clock):{WALL_TIME}}"}


def _steps(every: int) -> str:
    if every and 60 % every == 0:
        return "0 *" if every == 60 else f"*/{every} *"
    if every and every % 60 == 0 and DAY % every == 0:
        return f"0 */{every // 60}"
    raise Unclear("On chosen days, the interval has to divide an hour or a day. How often?")


def _daily_clock(timing: Timing) -> time:
    clocks = _clocks(timing, on_a_later_day=True)
    if len(clocks) > 1:
        choices = [replace(timing, clocks=(clock,)) for clock in clocks]
        raise Unclear(f"Do you mean {clocks[0]:%H:%M} or {clocks[1]:%H:%M}?", choices)
    return clocks[0]


def _cron_days(timing: Timing, first: date) -> str:
    if timing.monthly:
        return f"{first.day} * *"
    weekly = first.isoweekday() % 7 if timing.every == WEEK else "*"
    return f"* * {timing.weekdays or weekly}"
