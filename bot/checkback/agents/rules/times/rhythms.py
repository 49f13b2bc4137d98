"""A repeat that goes by the calendar, as cron."""

from dataclasses import replace
from datetime import date, datetime, time

from checkback.agents.rules.times.moments import clocks_of
from checkback.agents.rules.times.repeats import RANGE_OF_HOURS
from checkback.agents.rules.times.timing import DAY, WEEK, WHEN, Arguments, Timing, Unclear
from checkback.times import WALL_TIME
from checkback_scheduler import cron_slots

_CHOSEN_DAYS = "I can keep to chosen days only in a repeat of a week or less. How often?"


def needs_cron(timing: Timing) -> bool:
    if timing.weekdays or timing.skipped or timing.every_months:
        return True
    if timing.in_hours and not timing.has_start:
        return False
    daily_or_weekly = timing.every == DAY or (timing.every == WEEK and bool(timing.days))
    return daily_or_weekly and timing.delay is None


def as_cron(timing: Timing, now: datetime) -> Arguments:
    if timing.zone not in (None, str(now.tzinfo)):
        raise Unclear(f"Repeats run in your own time zone, {now.tzinfo}. At what time there?")
    first = timing.days[-1] if timing.days else now.date()
    if timing.delay:
        first = timing.delay.after(now).date()
    if timing.every is not None and timing.every < DAY:
        if timing.has_clock:
            raise Unclear(f"{RANGE_OF_HOURS} {WHEN}")
        clock, times = time(0), _steps(timing.every)
    else:
        clock = daily_clock(timing)
        times = f"{clock.minute} {clock.hour}"
    cron = f"{times} {_days(timing, first)}"
    start = datetime.combine(first, clock, now.tzinfo)
    if next(cron_slots(cron, str(now.tzinfo), now)) >= start:
        return {"cron": cron}
    return {"cron": cron, "run_at": f"{start:{WALL_TIME}}"}


def daily_clock(timing: Timing) -> time:
    clocks = clocks_of(timing, on_a_later_day=True)
    if len(clocks) > 1:
        choices = [replace(timing, clocks=(clock,)) for clock in clocks]
        raise Unclear(f"Do you mean {clocks[0]:%H:%M} or {clocks[1]:%H:%M}?", choices)
    return clocks[0]


def _steps(every: int) -> str:
    if every and 60 % every == 0:
        return "0 *" if every == 60 else f"*/{every} *"
    if every and every % 60 == 0 and DAY % every == 0:
        return f"0 */{every // 60}"
    raise Unclear("On chosen days, the interval has to divide an hour or a day. How often?")


def _days(timing: Timing, first: date) -> str:
    """Cron's last three fields."""
    every = timing.every
    if timing.every_months:
        if timing.weekdays or timing.skipped or every:
            raise Unclear(_CHOSEN_DAYS)
        return _dates(timing.every_months, first)
    if every and every > DAY and every != WEEK:
        raise Unclear(_CHOSEN_DAYS)
    days = timing.weekdays or ({first.weekday()} if every == WEEK else set(range(7)))
    numbers = ",".join(sorted(str((day + 1) % 7) for day in days - (timing.skipped or set())))
    if not numbers:
        raise Unclear("That leaves no day. On which days?")
    return "* * " + {"1,2,3,4,5": "1-5", "0,1,2,3,4,5,6": "*"}.get(numbers, numbers)


def _dates(months_apart: int, first: date) -> str:
    months = [month for month in range(1, 13) if (month - first.month) % months_apart == 0]
    if first.day in (29, 30) and 2 in months:
        raise Unclear(
            f"February may have no {first.day}th. Which day? `On the 31st` is each month's last."
        )
    day = "L" if first.day == 31 else first.day
    return f"{day} {'*' if months_apart == 1 else ','.join(map(str, months))} *"
