"""Turns a timing into the follow-up tools' arguments, or into a question.

Whatever was read is used. Parts that don't fit together bring a question, and none is dropped.
"""

from dataclasses import replace
from datetime import datetime, time

from checkback.agents.rules.times.moments import moment_of, readings
from checkback.agents.rules.times.repeats import RANGE_OF_HOURS
from checkback.agents.rules.times.rhythms import as_cron, daily_clock, needs_cron
from checkback.agents.rules.times.timing import (
    DAY,
    ONE_TIME,
    WHEN,
    Arguments,
    Length,
    Timing,
    Unclear,
)
from checkback.times import WALL_TIME

_LAST_MINUTE = time(23, 59)
_WHICH_TIMES = {
    "hour": "How far apart? For example `every 10 minutes`.",
    "day": "At which times? Name each with am or pm, as in `9am and 5pm`, or say `every 8 hours`.",
    "week": "On which days? For example `Monday and Thursday at 9`.",
    "month": "On which dates? Name each, as in `the 1st and the 15th`.",
    "year": "On which dates? Name each, as in `March 1 and September 1`.",
}


def resolve(timing: Timing, now: datetime) -> Arguments:
    """When to run and how to repeat. Raises `Unclear`."""
    _refuse_faults(timing)
    if timing.tally:
        raise Unclear(f"I set nothing yet. {_WHICH_TIMES[timing.tally.period]}")
    if timing.maybe_a_day:
        raise Unclear(
            f"I know no day called `{timing.maybe_a_day}`, so I set nothing. Is it only part of the"
            " task? Say `yes`, or give me its date.",
            [replace(timing, maybe_a_day=None)],
        )
    if timing.proviso:
        raise Unclear(
            f"I can't check `{timing.proviso}`, so I set nothing. Shall I remind you either way?",
            [replace(timing, proviso=None)],
        )
    if timing.repeats:
        return _repeat(timing, now)
    bounded = timing.end or timing.span is not None
    if timing.skipped or (timing.has_start and bounded):
        raise Unclear("That sounds like a repeat. How often? For example `every day`.")
    if timing.end:  # Wait until five.
        return resolve(timing.end, now)
    if timing.span is not None:  # A timer for ten minutes.
        return {"delay_minutes": timing.span}
    return _start(timing, now)


def ending(timing: Timing, now: datetime) -> Arguments:
    end, span = timing.end, timing.span
    if end and end.delay:
        span = end.delay.minutes_from(now)
    if span is not None:
        size, unit = next(u for u in ((DAY, "d"), (60, "h"), (1, "m")) if span % u[0] == 0)
        return {"until": f"{span // size}{unit}"}
    if end is None:
        return {}
    _refuse_faults(end)
    if not end.has_start or end.repeats or end.skipped:
        raise Unclear("I couldn't read when that ends. Until when?")
    if end.days and not end.has_clock:
        end = replace(end, clocks=(_LAST_MINUTE,))
    if timing.days and not end.days:  # Tomorrow from nine until five.
        end = replace(end, days=timing.days, clocks=end.clocks[-1:])
    # An end is not worth a question: the confirmation states it.
    ahead = [moment for moment in readings(end, now) if moment > now]
    if not ahead:
        raise Unclear("That end is not in the future. Until when?")
    return {"until": f"{ahead[0]:{WALL_TIME}}"}


def _refuse_faults(timing: Timing) -> None:
    if timing.fault:
        raise Unclear(f"{timing.fault} {WHEN}")
    if timing.zone == "":
        raise Unclear(
            f"I can't tell which time zone that is; try a city, as in `Chicago time`. {WHEN}"
        )


def _start(timing: Timing, now: datetime) -> Arguments:
    if delay := timing.delay:
        if timing.days not in ((), (now.date(),)) or (timing.has_clock and delay.minutes % DAY):
            raise Unclear(f"{ONE_TIME} {WHEN}")
        if not timing.has_clock:
            return _after(delay, timing.offset or Length(), now)
        timing = replace(timing, delay=None, days=(delay.after(now).date(),))
    if offset := timing.offset:
        if not (timing.has_clock if offset.minutes else timing.days):
            raise Unclear("I can't tell what to count that from. When is it?")
    elif not timing.has_start or (timing.days == (now.date(),) and not timing.has_clock):
        raise Unclear(WHEN)
    return {"run_at": f"{moment_of(timing, now):{WALL_TIME}}"}


def _after(delay: Length, offset: Length, now: datetime) -> Arguments:
    moment = offset.after(delay.after(now))
    if moment < now:
        raise Unclear(f"That time has passed. {WHEN}")
    minutes = round((moment.timestamp() - now.timestamp()) / 60)
    by_the_calendar = delay.months or (delay.days and moment.utcoffset() != now.utcoffset())
    return {"run_at": f"{moment:{WALL_TIME}}"} if by_the_calendar else {"delay_minutes": minutes}


def _repeat(timing: Timing, now: datetime) -> Arguments:
    if timing.offset:
        raise Unclear("A repeat needs its own time, not one before or after another. When?")
    every, end = timing.every, timing.end
    often = every is not None and every < DAY
    # "From 9am until 5pm" is one stretch only on a day that is named.
    until_an_hour = end and end.has_clock and not end.days and not (often and timing.days)
    if until_an_hour and (timing.has_clock or timing.weekdays or timing.skipped):
        raise Unclear(f"{RANGE_OF_HOURS} {WHEN}")
    if often:
        timing = _within_a_day(timing, now)
    if every is None or needs_cron(timing):
        return as_cron(timing, now) | ending(timing, now)
    if every % DAY == 0 and timing.has_clock:
        timing = replace(timing, clocks=(daily_clock(timing),))
    start = _start(timing, now) if timing.has_start else {}
    return start | {"every_minutes": every} | ending(timing, now)


def _within_a_day(timing: Timing, now: datetime) -> Timing:
    """Unless it is only starting then, "every hour tomorrow" ends with that day."""
    if timing.part and not (timing.starting or timing.clocks):
        raise Unclear(f"{RANGE_OF_HOURS} {WHEN}")
    if timing.days and not (timing.starting or timing.end or timing.span):
        timing = replace(timing, end=Timing(days=timing.days[-1:]))
    starts_now = timing.days == (now.date(),) and not timing.has_clock
    return replace(timing, days=()) if starts_now else timing
