"""The caps on money, tokens and requests. Spend is reserved before a request and settled after."""

import asyncio
from dataclasses import dataclass, replace
from datetime import timedelta
from math import ceil

from checkback.core.turn import CapReached, Usage
from checkback.dispatch.turn.inputs import waited
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.monitoring.alerts import Alerts
from checkback.monitoring.daily_spend import WARN_AT, DailySpend, settled
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyStore
from checkback_scheduler import Amount, Charge, Reason, Store, Thread, TurnRecord
from checkback_scheduler.reports.routines import Unprompted

_UNLIMITED = 2**62
_OUTSIDERS = "outsiders"
# A reservation that a crash or a timeout cut off is never settled, so waiting for one must end.
_WAIT_FOR_RESERVATIONS = timedelta(minutes=5)


class OverCap(CapReached):
    """The next request could pass this cap, so it was not made."""

    def __init__(self, cap: Reason, may_clear: bool = False) -> None:
        self.cap = cap
        self.may_clear = may_clear
        """Only other turns' reservations are in the way."""


@dataclass(frozen=True)
class Budget:
    """Where turns' spend is booked, and who is told when a day's is nearly used."""

    store: Store
    policy: PolicyStore
    days: DailySpend
    alerts: Alerts


class TurnMeter:
    """One turn's `Meter`. It raises `OverCap` before a request that could pass a cap."""

    def __init__(
        self,
        budget: Budget,
        thread: Thread,
        turn: TurnRecord,
        waited: timedelta,
        lately: Unprompted | None = None,
        outsider: bool = False,
    ) -> None:
        """`turn` stands until the commit replaces it. `waited` is how long it has been due.

        With `lately`, the thread's caps count that, and not its account.
        """
        self._turn, human_initiated = turn, turn.human_initiated
        self._ledger = budget.store.ledger
        self._alerts = budget.alerts
        self._patient = waited < _WAIT_FOR_RESERVATIONS
        policy = budget.policy.current
        self._turn_cap = _cap(
            policy.max_dollars_per_turn, policy.max_tokens_per_turn, policy.max_requests_per_turn
        )
        day = budget.days.account(turn.created_at)
        self._daily = _daily_caps(day, policy, human_initiated)
        if outsider:  # together they get half, so that they cannot stop the team's own work
            halves = _daily_caps(f"{day}/{_OUTSIDERS}", policy, human_initiated).items()
            self._daily |= {name: Amount(*(part // 2 for part in cap)) for name, cap in halves}
        self._caps: dict[str, Amount | None] = dict.fromkeys(budget.days.shares(turn, thread))
        self._thread_cap = _cap(policy.max_dollars_per_thread, policy.max_tokens_per_thread)
        self._lately = lately
        if not human_initiated:  # a person's message starts a new account
            since = thread.person_wrote_at or thread.created_at
            account = f"thread/{thread.id}/{since:%Y%m%dT%H%M%S.%f}"
            self._caps[account] = None if lately else self._thread_cap
        self._caps |= self._daily
        self.used = Amount()
        self.cache_read_tokens = self.cache_write_tokens = 0

    @property
    def dollars_left(self) -> float:
        return (self._turn_cap.microdollars - self.used.microdollars) / 1e6

    async def reserve(self, estimate: Usage) -> None:
        amount = _amount(estimate)
        if self.used.plus(amount).exceeds(self._turn_cap):
            raise OverCap(Reason.TURN_CAP)
        # A thread has one turn at a time, so nothing else adds to what was read at its start.
        if self._lately and self._lately.spent.plus(self.used).plus(amount).exceeds(
            self._thread_cap
        ):
            raise OverCap(Reason.THREAD_CAP)
        charged = await self._ledger.charge(Charge(amount, self._caps, self._turn))
        if charged.refused_by in self._daily:
            if self._patient and await self._would_fit(amount):
                raise OverCap(Reason.DAILY_CAP, may_clear=True)
            await self._warn(charged.refused_by)
            raise OverCap(Reason.DAILY_CAP)
        if charged.refused_by:
            raise OverCap(Reason.THREAD_CAP)
        self.used = self.used.plus(amount)

    async def settle(self, estimate: Usage, actual: Usage) -> None:
        difference = _amount(actual).plus(_amount(estimate).negated)
        self.used = self.used.plus(difference)
        # An application may pass an object of its own, with only the first three figures.
        self.cache_read_tokens += getattr(actual, "cache_read_tokens", 0)
        self.cache_write_tokens += getattr(actual, "cache_write_tokens", 0)
        charge = self._ledger.charge
        _, charged = await asyncio.gather(  # in one batch
            charge(Charge(difference, dict.fromkeys(self._caps), self._turn)),
            charge(Charge(_amount(actual), dict.fromkeys(map(settled, self._daily)))),
        )
        for account, cap in self._daily.items():
            if charged.balances[settled(account)].exceeds(
                Amount(*(int(part * WARN_AT) for part in cap))
            ):
                await self._warn(account)

    async def _would_fit(self, amount: Amount) -> bool:
        """Under the daily caps, were nothing reserved."""
        nothing = Charge(Amount(), dict.fromkeys(map(settled, self._daily)))
        spent = (await self._ledger.charge(nothing)).balances
        return not any(
            spent[settled(account)].plus(amount).exceeds(cap)
            for account, cap in self._daily.items()
        )

    async def _warn(self, account: str) -> None:
        what = "unprompted turns" if account.endswith("unprompted") else "all turns"
        whose = "outsiders' half of " if _OUTSIDERS in account else ""
        await self._alerts.tell(
            account,
            f"Today's spend on {what} has reached {WARN_AT:.0%} of {whose}a daily cap "
            f"(${self._daily[account].microdollars / 1e6:,.2f}, or its tokens or requests). "
            "Work over the cap is held until tomorrow, or until an admin raises it.",
        )


def meter_of(builder: ResultBuilder, budget: Budget) -> TurnMeter:
    context, claim = builder.context, builder.context.claim
    thread = replace(claim.thread, destination=context.destination.name)
    outsider = context.destination.outsiders
    return TurnMeter(budget, thread, builder.unfinished(), waited(claim), context.lately, outsider)


def _daily_caps(day: str, policy: Policy, human_initiated: bool) -> dict[str, Amount]:
    everything = _cap(
        policy.max_dollars_per_day, policy.max_tokens_per_day, policy.max_requests_per_day
    )
    unprompted = _cap(
        policy.max_unprompted_dollars_per_day,
        policy.max_unprompted_tokens_per_day,
        policy.max_unprompted_requests_per_day,
    )
    return {day: everything} | ({} if human_initiated else {f"{day}/unprompted": unprompted})


def _cap(dollars: float, tokens: int, requests: int = _UNLIMITED) -> Amount:
    return Amount(round(dollars * 1e6), tokens, requests)


def _amount(usage: Usage) -> Amount:
    return Amount(ceil(round(usage.dollars * 1e6, 3)), usage.tokens, usage.requests)
