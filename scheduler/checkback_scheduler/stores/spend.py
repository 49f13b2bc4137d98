"""Accounts of what models have used, shared by every replica."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import TURNS
from checkback_scheduler.db.statements import ForEach, Given
from checkback_scheduler.db.tables import spend, turns
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.model.values import TurnRecord


class Amount(NamedTuple):
    """Spend in the three units that are capped."""

    microdollars: int = 0
    tokens: int = 0
    requests: int = 0

    def plus(self, other: "Amount") -> "Amount":
        return Amount(*map(operator.add, self, other))

    @property
    def negated(self) -> "Amount":
        return Amount(*map(operator.neg, self))

    def exceeds(self, cap: "Amount") -> bool:
        return any(map(operator.gt, self, cap))


@dataclass(frozen=True)
class Charge:
    """An amount to add to several accounts, to all of them or to none."""

    amount: Amount
    caps: Mapping[str, Amount | None]
    """The accounts to add it to, each with the most that it may hold."""
    turn: TurnRecord | None = None
    """Stored with the charge, so that a turn which never commits still shows what it cost."""


@dataclass(frozen=True)
class Charged:
    """The accounts' balances after a charge."""

    balances: Mapping[str, Amount]
    refused_by: str | None = None
    """The account whose cap it would have passed. Then no account was charged."""


_BALANCES = sa.select(spend.c.account, spend.c.microdollars, spend.c.tokens, spend.c.requests)
# Opens the accounts that are new, and locks them all in one order.
_OPEN = ForEach(
    spend.c,
    lambda given: (
        given.inserted_into(spend)
        .on_conflict_do_update(index_elements=["account"], set_={"requests": spend.c.requests})
        .returning(*_BALANCES.selected_columns)
    ),
)
_SAVE = ForEach(
    spend.c,
    lambda given: spend.update().where(spend.c.account == given.pop("account")).values(given),
)


def _adding_to_turn(given: Given) -> Any:
    insert = given.inserted_into(turns)
    sums = {name: turns.c[name] + insert.excluded[name] for name in TURNS.COST}
    sums["dollars"] = sa.func.round(sums["dollars"] * 1e6) / 1e6  # as exact as the accounts
    return insert.on_conflict_do_update(index_elements=["id"], set_=sums)


_ADD_TO_TURN = ForEach(TURNS.columns, _adding_to_turn)


class Ledger:
    """Books charges. One that would pass a cap is refused, whichever replica makes it."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self.charge = Batcher(self._charge_all)

    async def _charge_all(self, batch: Sequence[Charge]) -> list[Charged]:
        accounts = sorted({account for charge in batch for account in charge.caps})
        now = self._clock.now()
        async with self._database.write() as connection:
            opened = await _OPEN.run(connection, _rows(dict.fromkeys(accounts, Amount()), now))
            balances = {row[0]: Amount(*row[1:]) for row in opened}
            answers = [_apply(charge, balances) for charge in batch]
            await _SAVE.run(connection, _rows(balances, now))
            booked = [c for c, answer in zip(batch, answers, strict=True) if not answer.refused_by]
            await _ADD_TO_TURN.run(connection, [vars(turn) for turn in _costs_of_turns(booked)])
        return answers


def _costs_of_turns(charges: Sequence[Charge]) -> list[TurnRecord]:
    """One record for each turn, since one statement cannot change a row twice."""
    costs: dict[str, TurnRecord] = {}
    for charge in charges:
        if charge.turn:
            turn, amount = costs.get(charge.turn.id, charge.turn), charge.amount
            costs[turn.id] = replace(
                turn,
                dollars=turn.dollars + amount.microdollars / 1e6,
                tokens=turn.tokens + amount.tokens,
                requests=turn.requests + amount.requests,
            )
    return [costs[id] for id in sorted(costs)]


def _rows(balances: Mapping[str, Amount], now: datetime) -> list[dict[str, object]]:
    return [{"account": name, "updated_at": now, **has._asdict()} for name, has in balances.items()]


def _apply(charge: Charge, balances: dict[str, Amount]) -> Charged:
    after = {account: balances[account].plus(charge.amount) for account in charge.caps}
    for account, cap in charge.caps.items():
        if cap and after[account].exceeds(cap):
            return Charged({name: balances[name] for name in after}, refused_by=account)
    balances.update(after)
    return Charged(after)
