"""Spend as the overview shows it."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from checkback.http.console import formats
from checkback.monitoring.daily_spend import Day, Meter, in_unit
from checkback_scheduler import Amount

DAYS = 14


@dataclass(frozen=True)
class Measure:
    """A unit of spend, and how to write an amount of it."""

    name: str
    write: Callable[[float], str]
    unit: str = ""

    def of(self, amount: Amount) -> float:
        return in_unit(amount, self.name)


MEASURES = {
    "dollars": Measure("dollars", formats.dollars),
    "tokens": Measure("tokens", formats.compact, "tokens"),
    "requests": Measure("requests", formats.compact, "requests"),
}


def name_of(meter: Meter) -> str:
    return "Unprompted turns" if meter.unprompted else "All turns"


def in_words(meter: Meter) -> str:
    write = MEASURES[meter.unit].write
    return f"{write(meter.used)} of {write(meter.cap)}"


def telling_measure(amounts: Collection[Amount]) -> Measure:
    """A model with no known price spends tokens and no dollars."""
    used = (m for m in MEASURES.values() if any(map(m.of, amounts)))
    return next(used, MEASURES["dollars"])


def by_agent(days: list[Day], measure: Measure) -> dict[str, float]:
    """The biggest spender first."""
    totals: dict[str, float] = defaultdict(float)
    for day in days:
        for agent, amount in day.by_agent.items():
            totals[agent] += measure.of(amount)
    ranked = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))
    return {agent: total for agent, total in ranked if total}
