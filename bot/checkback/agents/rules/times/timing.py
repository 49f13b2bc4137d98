"""What a message says about time, before any doubt in it is settled."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

HOUR, DAY, WEEK = 60, 1440, 10080
CENTURY = 36500 * DAY
ONE_TIME = "I can take only one time in a request."
WHEN = "When? For example `in 20 minutes`, `at 17:30` or `tomorrow at 9`."

Fields = dict[str, Any]
"""Some of the fields of a `Timing`."""
Arguments = dict[str, Any]
"""For a follow-up tool."""


@dataclass(frozen=True)
class Length:
    """A length of time. Months and days go by the calendar, and minutes by a stopwatch."""

    months: int = 0
    days: int = 0
    minutes: int = 0

    def __neg__(self) -> "Length":
        return Length(-self.months, -self.days, -self.minutes)

    def after(self, start: datetime) -> datetime:
        """A month after 31 January is the last day of February."""
        year, month = divmod(start.year * 12 + start.month - 1 + _within(self.months, 1200), 12)
        day = min(start.day, calendar.monthrange(year, month + 1)[1])
        wall = start.replace(year, month + 1, day) + timedelta(_within(self.days, CENTURY // DAY))
        elapsed = timedelta(minutes=_within(self.minutes, CENTURY))
        return (wall.astimezone(UTC) + elapsed).astimezone(start.tzinfo)

    def minutes_from(self, start: datetime) -> int:
        """On the wall clock, so a day is always 1,440."""
        whole_days = Length(self.months, self.days).after(start).date() - start.date()
        return whole_days.days * DAY + self.minutes


def _within(value: int, most: int) -> int:
    return max(-most, min(value, most))


@dataclass(frozen=True)
class Tally:
    """As in "twice a day". "A few times a week" has no count."""

    count: int | None
    period: str


@dataclass(frozen=True)
class Timing:
    """The delay, days, hours and rhythm that were read from a message."""

    delay: Length | None = None
    days: tuple[date, ...] = ()
    """Two if the words can be read two ways."""
    clocks: tuple[time, ...] = ()
    """Two if the hour came without am or pm."""
    exact: bool = False
    """Whether a midnight is known to be the start of its day."""
    part: time | None = None
    """The usual hour of the part of the day that was named."""
    zone: str | None = None
    """Empty if one was named that is not known."""
    offset: Length | None = None
    """From the named time: "a week after", "ten minutes before"."""
    vague: bool = False
    fault: str | None = None
    """Why the words can't be used, as a sentence for the person."""
    proviso: str | None = None
    """A reminder's condition, which the agent has no way to test."""
    maybe_a_day: str | None = None
    """Words of the task that may name a holiday: "on Purim"."""
    tally: Tally | None = None
    more_clocks: tuple[tuple[time, ...], ...] = ()
    """A tally's times of day after the first."""
    every: int | None = None
    """In minutes, like `span`."""
    in_hours: bool = False
    """Whether that is "every 24 hours", which counts from now as "every day" does not."""
    weekdays: frozenset[int] | None = None
    """A repeat's days of the week. Monday is 0."""
    skipped: frozenset[int] | None = None
    every_months: int | None = None
    starting: bool = False
    """Whether a repeat's day is its first, rather than its only one."""
    span: int | None = None
    end: "Timing | None" = None

    @property
    def repeats(self) -> bool:
        rhythms = (self.every, self.weekdays, self.every_months, self.tally)
        return any(rhythm is not None for rhythm in rhythms)

    @property
    def has_clock(self) -> bool:
        return bool(self.clocks) or self.part is not None

    @property
    def has_start(self) -> bool:
        return self.delay is not None or bool(self.days) or self.has_clock

    @property
    def given(self) -> Fields:
        return {k: v for k, v in vars(self).items() if v is not None and v is not False and v != ()}


@dataclass
class Unclear(Exception):
    """The person has to say more."""

    question: str
    choices: list[Timing] = field(default_factory=list)


Reader = Callable[[re.Match[str], datetime], Fields]
Form = tuple[re.Pattern[str], Reader]

ENDS = (
    r"(?=$|[,.!?;:)]| (?:to|at|about|that|and|or|of|in|on|for|from|until|except|starting|around"
    r"|remind|then|with|so|please)\b)"
)
"""Looks ahead for the end of a phrase: "on the 2nd", but not "on the 2nd floor"."""


def any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def form(pattern: str, read: Reader) -> Form:
    """A way to say something about time. It matches whole words only, and no possessives."""
    # In ASCII, or a Turkish dotless i would match an "i" that the reader then fails to find.
    return any_case(rf"(?<![\w/:.#-])(?a:{pattern})(?![\w'/-]|[.:]\w|,\d{{3}}\b)"), read


def disagree(one: Fields, other: Fields) -> bool:
    return any(one.get(key, value) != value for key, value in other.items())
