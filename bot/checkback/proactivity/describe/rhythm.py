"""How often a repeat runs, in words. People are never shown a cron expression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from cronsim import CronSim

from checkback.times import WEEKDAYS, first_zone, minutes_in_words
from checkback_scheduler import FollowUp

_MOST_CLOCKS_LISTED = 3
_ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}
_WORKING_WEEK = [0, 1, 2, 3, 4]


@dataclass(frozen=True)
class Rhythm:
    """Such as "every weekday" at "09:00", or "every 2 hours", which has no `clock`."""

    words: str
    clock: str = ""

    def __str__(self) -> str:
        return f"{self.words} at {self.clock}" if self.clock else self.words


def rhythm_of(repeat: FollowUp) -> Rhythm:
    if repeat.cron:
        return _of_cron(repeat.cron)
    start = (repeat.starts_at or repeat.slot_at).astimezone(first_zone(repeat.timezone))
    every = f"every {minutes_in_words(repeat.every_minutes or 0)}"
    return Rhythm(every, f"{start:%H:%M}" if repeat.keeps_local_hour else "")


def _of_cron(expression: str) -> Rhythm:
    """The usual schedules get short words of our own, and the rest get cronsim's."""
    cron = _parse(expression)
    times = sorted(hour * 60 + minute for hour in cron.hours for minute in cron.minutes)
    weekdays = _weekdays(cron)
    if len(times) <= _MOST_CLOCKS_LISTED:
        days = f"every {_day_names(weekdays)}" if weekdays else _other_days(expression)
        return Rhythm(days, _listed([_clock(time) for time in times]))
    steps = {later - time for time, later in pairwise(times)}
    if not weekdays or len(steps) > 1:
        words = _explained(cron)
        return Rhythm(words[0].lower() + words[1:])
    [step] = steps
    parts = [f"every {minutes_in_words(step)}"]
    if step * len(times) != 1440:
        parts.append(f"{_clock(times[0])}-{_clock(times[-1])}")
    if len(weekdays) < 7:
        parts.append("on weekdays" if weekdays == _WORKING_WEEK else f"on {_day_names(weekdays)}")
    return Rhythm(" ".join(parts))


def _parse(expression: str) -> CronSim:
    return CronSim(expression, datetime.min.replace(tzinfo=UTC))


def _weekdays(cron: CronSim) -> list[int]:
    """From Monday, 0. Empty if the days depend on the month too."""
    if len(cron.months) < 12:
        return []
    plain = [day for day in cron.weekdays if isinstance(day, int)]  # unlike "the first Monday"
    days = sorted({(day - 1) % 7 for day in plain})
    every_date = cron.days >= set(range(1, 32))
    if not cron.day_and:  # both fields name days, and cron runs on either's
        return list(range(7)) if every_date or len(days) == 7 else []
    return days if every_date and len(plain) == len(cron.weekdays) else []


def _other_days(expression: str) -> str:
    """Such as "on the first day of every month"."""
    days = " ".join(expression.split()[2:])
    return _explained(_parse(f"0 0 {days}")).removeprefix("At 00:00 ")


def _explained(cron: CronSim) -> str:
    """cronsim writes "31th"."""
    return re.sub(r"\b([2-5])([123])th\b", lambda n: n[1] + _ORDINALS[n[2]], cron.explain())


def _day_names(days: Sequence[int]) -> str:
    names = [WEEKDAYS[day].title() for day in days]
    if len(days) == 7:
        return "day"
    if days == _WORKING_WEEK:
        return "weekday"
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{names[0][:3]}-{names[-1][:3]}"
    if len(days) == 1:
        return names[0]
    return (" and " if len(days) == 2 else ", ").join(name[:3] for name in names)


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
