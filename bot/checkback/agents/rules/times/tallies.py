"""A count in place of a rhythm: "twice a day". It says how often, but not when."""

import re
from dataclasses import replace
from datetime import datetime

from checkback.agents.rules.times.answers import only_timing
from checkback.agents.rules.times.moments import clocks_of
from checkback.agents.rules.times.timing import DAY, Fields, Timing

_PERIODS: dict[str, Fields] = {
    "day": {"every": DAY},
    "month": {"every_months": 1},
    "year": {"every_months": 12},
}
_AND = re.compile(r",? (?:and|&) |, ", re.IGNORECASE)


def spread(timing: Timing) -> list[Timing]:
    """One repeat for each time, if the request names as many as it counts."""
    tally = timing.tally
    if tally is None:
        return [timing]
    if tally.period == "week" and len(timing.weekdays or ()) == tally.count:
        return [replace(timing, tally=None)] if not timing.more_clocks else [timing]
    named = [Timing(clocks=clocks) for clocks in (timing.clocks, *timing.more_clocks) if clocks]
    return (tally.period == "day" and _each(timing, named)) or [timing]


def times_given(asked: Timing, answer: str, now: datetime) -> list[Timing]:
    """Reads "9am and 5pm" or "Monday and Thursday". Empty if the answer is no such list.

    A list that is short or unclear leaves the question open.
    """
    if asked.tally is None:
        return []
    if asked.tally.period == "week":
        days = only_timing("every " + re.sub(r"(?i)^(?:on|every) ", "", answer), now)
        if days is None or not days.weekdays:
            return []
        return [replace(asked, tally=None, fault=None, more_clocks=(), **days.given)]
    parts = [only_timing(part, now) for part in _AND.split(answer, maxsplit=12)]
    named = [part for part in parts if part and not part.repeats]
    if len(named) < max(len(parts), 2):
        return []
    return _each(replace(asked, fault=None), named) or [asked]


def _each(timing: Timing, named: list[Timing]) -> list[Timing]:
    tally = timing.tally
    if tally is None or len(set(named)) < 2 or tally.count not in (None, len(set(named))):
        return []
    daily = tally.period == "day"
    if not all(each.has_clock if daily else len(each.days) == 1 for each in named):
        return []
    base = replace(timing, tally=None, more_clocks=(), **_PERIODS.get(tally.period, {}))
    if daily:
        base = replace(base, clocks=(), part=None)
    elif named[-1].has_clock:  # The 1st and the 15th at noon.
        base = replace(base, clocks=named[-1].clocks, part=named[-1].part)
    repeats = [replace(base, **each.given) for each in dict.fromkeys(named)]
    # All or none: a question about one of them would leave the others set.
    sure = all(len(clocks_of(each, on_a_later_day=True)) == 1 for each in repeats)
    return repeats if sure and base.repeats else []
