"""What was spent each day, beside the daily caps: for the console, the doctor and the metrics."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from checkback.policy.policy import Policy
from checkback_scheduler import Amount, Store, Thread, TurnRecord
from checkback_scheduler.reports import usage

WARN_AT = 0.8
UNITS = ("dollars", "tokens", "requests")


@dataclass(frozen=True)
class Day:
    """One day's spend: in all, unprompted, and by agent."""

    date: date
    total: Amount
    unprompted: Amount
    by_agent: Mapping[str, Amount]


@dataclass(frozen=True)
class Meter:
    """One daily cap, and how much of it is used."""

    unit: str
    unprompted: bool
    used: float
    cap: float

    @property
    def share(self) -> float:
        return self.used / self.cap if self.cap else float(self.used > 0)

    @property
    def near_cap(self) -> bool:
        return self.share >= WARN_AT


class DailySpend:
    """Reads what all replicas have spent, by the days of the bot's own zone."""

    def __init__(self, store: Store, zone: ZoneInfo) -> None:
        self._store = store
        self._zone = zone

    def account(self, moment: datetime) -> str:
        """That day's account in the ledger. Beneath it are `/unprompted` and `/agent/<id>`."""
        return f"day/{moment.astimezone(self._zone):%Y-%m-%d}"

    def shares(self, turn: TurnRecord, thread: Thread) -> list[str]:
        """The accounts that say on whose behalf a turn spent.

        People and destinations are many, so theirs are not beneath the day's, which is read often.
        """
        day = turn.created_at.astimezone(self._zone).date()
        return [
            f"{self.account(turn.created_at)}/agent/{turn.agent}",
            f"destination/{day}/{thread.destination}",
            f"person/{day}/{turn.person or ''}",
        ]

    async def last_days(self, count: int) -> list[Day]:
        """Today comes last."""
        today = self._store.clock.now().astimezone(self._zone).date()
        dates = [today + timedelta(days=offset) for offset in range(1 - count, 2)]
        names = [self.account(datetime.combine(day, time(12), self._zone)) for day in dates]
        balances = await usage.balances(self._store.database, names[0], before=names[-1])
        return [_day(day, name, balances) for day, name in zip(dates[:-1], names, strict=False)]

    async def meters_today(self, policy: Policy) -> list[Meter]:
        [today] = await self.last_days(1)
        return meters(today, policy)


def settled(account: str) -> str:
    """The same account without its reservations."""
    return f"settled/{account}"


def cap_key(unit: str, unprompted: bool = False) -> str:
    """The cap's name in the policy."""
    return f"max_{'unprompted_' * unprompted}{unit}_per_day"


def in_unit(amount: Amount, unit: str) -> float:
    return amount.microdollars / 1e6 if unit == "dollars" else getattr(amount, unit)


def meters(day: Day, policy: Policy) -> list[Meter]:
    return [
        Meter(unit, unprompted, in_unit(amount, unit), getattr(policy, cap_key(unit, unprompted)))
        for amount, unprompted in ((day.total, False), (day.unprompted, True))
        for unit in UNITS
    ]


def _day(day: date, account: str, balances: Mapping[str, Amount]) -> Day:
    agents = f"{account}/agent/"
    return Day(
        day,
        balances.get(account, Amount()),
        balances.get(f"{account}/unprompted", Amount()),
        {n.removeprefix(agents): amount for n, amount in balances.items() if n.startswith(agents)},
    )
