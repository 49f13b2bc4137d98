"""Spend by day and by agent, against the caps."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from checkback.http.console import formats
from checkback.proactivity.budget import WARN_AT, day_account
from checkback.proactivity.policy import Policy
from checkback.runtime import Runtime
from checkback_scheduler.reports import usage
from checkback_scheduler.spend import Amount

DAYS = 14


@dataclass(frozen=True)
class Measure:
    name: str
    of: Callable[[Amount], float]
    write: Callable[[float], str]
    unit: str = ""

    def cap(self, policy: Policy, unprompted: bool = False) -> float:
        return float(getattr(policy, f"max_{'unprompted_' * unprompted}{self.name}_per_day"))


MEASURES = {
    "dollars": Measure("dollars", lambda amount: amount.microdollars / 1e6, formats.dollars),
    "tokens": Measure("tokens", lambda amount: amount.tokens, formats.compact, "tokens"),
    "requests": Measure("requests", lambda amount: amount.requests, formats.compact, "requests"),
}


@dataclass(frozen=True)
class Day:
    date: date
    total: Amount
    unprompted: Amount
    by_agent: Mapping[str, Amount]


@dataclass(frozen=True)
class Meter:
    name: str
    measure: Measure
    used: float
    cap: float

    @property
    def share(self) -> float:
        return self.used / self.cap if self.cap else float(self.used > 0)

    @property
    def near_cap(self) -> bool:
        return self.share >= WARN_AT

    @property
    def words(self) -> str:
        return f"{self.measure.write(self.used)} of {self.measure.write(self.cap)}"


async def last_days(runtime: Runtime) -> list[Day]:
    """Today comes last."""
    today = runtime.clock.now().astimezone(runtime.zone).date()
    dates = [today + timedelta(days=offset) for offset in range(1 - DAYS, 2)]
    noons = [datetime.combine(day, time(12), runtime.zone) for day in dates]
    names = [day_account(runtime, noon) for noon in noons]
    balances = await usage.balances(runtime.store.database, names[0], before=names[-1])
    return [_day(day, name, balances) for day, name in zip(dates[:-1], names, strict=False)]


def meters(today: Day, policy: Policy) -> list[Meter]:
    return [
        Meter(name, measure, measure.of(amount), measure.cap(policy, unprompted))
        for name, amount, unprompted in (
            ("All turns", today.total, False),
            ("Unprompted turns", today.unprompted, True),
        )
        for measure in MEASURES.values()
    ]


def telling_measure(days: list[Day]) -> Measure:
    """A model with no known price spends tokens and no dollars."""
    used = (m for m in MEASURES.values() if any(m.of(day.total) for day in days))
    return next(used, MEASURES["dollars"])


def by_agent(days: list[Day], measure: Measure) -> dict[str, float]:
    """The biggest spender first."""
    totals: dict[str, float] = defaultdict(float)
    for day in days:
        for agent, amount in day.by_agent.items():
            totals[agent] += measure.of(amount)
    ranked = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))
    return {agent: total for agent, total in ranked if total}


def _day(day: date, account: str, balances: Mapping[str, Amount]) -> Day:
    agents = f"{account}/agent/"
    return Day(
        day,
        balances.get(account, Amount()),
        balances.get(f"{account}/unprompted", Amount()),
        {n.removeprefix(agents): amount for n, amount in balances.items() if n.startswith(agents)},
    )
