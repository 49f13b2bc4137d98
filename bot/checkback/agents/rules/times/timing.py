"""What a message says about time, before any doubt in it is settled."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

Fields = dict[str, Any]
"""Some of the fields of a `Timing`."""


@dataclass(frozen=True)
class Timing:
    """The delay, days, hours and rhythm that were read from a message."""

    delay: int | None = None
    """In minutes, like every length here."""
    days: tuple[date, ...] = ()
    """Two if the words can be read two ways."""
    clocks: tuple[time, ...] = ()
    """Two if the hour came without am or pm."""
    part: time | None = None
    """The usual hour of the part of the day that was named."""
    zone: str | None = None
    """Empty if one was named that is not known."""
    early: int | None = None
    """How long before the named time."""
    vague: bool = False
    fault: str | None = None
    every: int | None = None
    weekdays: str | None = None
    """A repeat's days of the week, as cron writes them."""
    monthly: bool = False
    span: int | None = None
    end: "Timing | None" = None

    @property
    def repeats(self) -> bool:
        return self.every is not None or self.weekdays is not None or self.monthly

    @property
    def has_clock(self) -> bool:
        return bool(self.clocks) or self.part is not None

    @property
    def has_start(self) -> bool:
        return self.delay is not None or bool(self.days) or self.has_clock

    @property
    def given(self) -> Fields:
        return {k: v for k, v in vars(self).items() if v is not None and v is not False and v != ()}


Reader = Callable[[re.Match[str], datetime], Fields]
Form = tuple[re.Pattern[str], Reader]


def form(pattern: str, read: Reader) -> Form:
    """A way to say something about time. It matches whole words only, and no possessives."""
    return re.compile(
        rf"(?<![\w/:.#-])(?:{pattern})(?![\w'/-]|[.:]\d|,\d{{3}}\b)", re.IGNORECASE
    ), read
