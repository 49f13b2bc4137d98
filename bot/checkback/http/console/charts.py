"""The geometry of the charts. Positions are percentages, so text keeps its size on a phone."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

from checkback.http.console.spend import Measure
from checkback.monitoring.daily_spend import Day

COLOURS = 6
# Under a cap that is further above the bars than this, they would be too flat to read.
_CAP_IN_SIGHT = 5
_LATENESS_BANDS = {
    1: "under 1 s",
    10: "1 to 10 s",
    60: "10 to 60 s",
    600: "1 to 10 min",
    float("inf"): "over 10 min",
}


@dataclass(frozen=True)
class Block:
    """One agent's part of a day's bar."""

    y: float
    height: float
    colour: int
    title: str


@dataclass(frozen=True)
class Bar:
    """One day's spend."""

    day: Day
    blocks: list[Block]


@dataclass(frozen=True)
class SpendChart:
    """The bars, the grid lines and the cap's line."""

    bars: list[Bar]
    grid: list[tuple[float, str]]
    cap_y: float | None
    """None if the cap is off the top."""


def colour(rank: int) -> int:
    """The smallest spenders share the last colour."""
    return min(rank, COLOURS - 1)


def spend_chart(days: list[Day], agents: list[str], measure: Measure, cap: float) -> SpendChart:
    most = max(measure.of(day.total) for day in days)
    shows_cap = cap <= most * _CAP_IN_SIGHT
    highest = max(most, cap if shows_cap else 0) or 1
    step = _round_up(highest / 4)
    lines = ceil(round(highest / step, 6))
    top = step * lines
    return SpendChart(
        [Bar(day, _stack(day, agents, measure, top)) for day in days],
        [(100 - 100 * line / lines, measure.write(step * line)) for line in range(lines + 1)],
        100 - 100 * cap / top if shows_cap else None,
    )


def lateness_bands(seconds: Sequence[float]) -> dict[str, int]:
    """`seconds` are sorted."""
    edges = [0, *(bisect_left(seconds, limit) for limit in _LATENESS_BANDS)]
    counts = [upper - lower for lower, upper in pairwise(edges)]
    return dict(zip(_LATENESS_BANDS.values(), counts, strict=True))


def percentile(ordered: Sequence[float], share: float) -> float:
    return ordered[ceil(share * len(ordered)) - 1]


def _stack(day: Day, agents: list[str], measure: Measure, top: float) -> list[Block]:
    blocks, y = [], 100.0
    for rank, agent in enumerate(agents):
        if agent in day.by_agent and (used := measure.of(day.by_agent[agent])):
            height = 100 * used / top
            y -= height
            title = f"{day.date:%a %d %b}, {agent}: {measure.write(used)} {measure.unit}"
            blocks.append(Block(y, height, colour(rank), title.rstrip()))
    return blocks


def _round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(number))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= number)
