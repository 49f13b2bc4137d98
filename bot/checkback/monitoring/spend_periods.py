"""What was spent in a day, a week or a month, and on whose behalf."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from checkback_scheduler import Amount, Database
from checkback_scheduler.reports import usage

PeriodKey = Literal["today", "week", "month", "last_month"]


@dataclass(frozen=True)
class Period:
    """Whole days of the bot's own zone, from `first` to `last`."""

    name: str
    first: date
    last: date


def periods(today: date) -> dict[PeriodKey, Period]:
    """A week starts on Monday."""
    month = today.replace(day=1)
    before = month - timedelta(days=1)
    return {
        "today": Period("Today", today, today),
        "week": Period("This week", today - timedelta(days=today.weekday()), today),
        "month": Period("This month", month, today),
        "last_month": Period("Last month", before.replace(day=1), before),
    }


async def total(database: Database, period: Period) -> Amount:
    return (await usage.totals(database, "day", period.first, period.last)).get("", Amount())


async def shares(database: Database, period: Period, by: str) -> dict[str | None, Amount]:
    """By `agent`, `destination` or `person`, the biggest first. They add up to the total.

    A blank id is for turns with no person. None is for spend that was booked without this detail.
    """
    book, prefix = ("day", "/agent/") if by == "agent" else (by, "/")
    found = await usage.totals(database, book, period.first, period.last)
    ranked = sorted(found.items(), key=lambda pair: (pair[1].negated, pair[0]))
    parts: dict[str | None, Amount] = {
        rest.removeprefix(prefix): amount for rest, amount in ranked if rest.startswith(prefix)
    }
    left = await total(database, period)
    for amount in parts.values():
        left = left.plus(amount.negated)
    return {id: amount for id, amount in {**parts, None: left}.items() if any(amount)}
