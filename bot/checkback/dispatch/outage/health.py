"""Whether a model is down. Probes decide that, and every replica goes by the stored answer."""

import asyncio
import time
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil

from checkback.core.outage import TOO_LITTLE_CREDIT, Fault, OnModel
from checkback.core.turn import Usage
from checkback.dispatch.outage.pulse import Pulse
from checkback.dispatch.outage.throttle import Throttle
from checkback.monitoring import outages
from checkback.monitoring.alerts import Alerts
from checkback.monitoring.daily_spend import DailySpend, settled
from checkback_channels.tasks import cancel_all
from checkback_scheduler import Amount, Charge, ModelState, Reason, Store

_SHORTEST_GAP = timedelta(seconds=2)
_LONGEST_GAP = timedelta(minutes=5)
# A turn that saw the outage may commit its hold after the end, so releasing goes on for a while.
_KEEP_RELEASING = timedelta(minutes=1)
_QUICK_PROBE_SECONDS = 10
_LEASE_MARGIN_SECONDS = 2
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Watchers:
    """Where a model's state is kept, who is told of it, and where its probes are booked."""

    store: Store
    alerts: Alerts
    spend: DailySpend


class ModelHealth:
    """One model, as this process knows it. It begins and ends the model's outages."""

    def __init__(self, id: str, agent: OnModel, watchers: Watchers, timeout_seconds: float) -> None:
        """`agent` is any that runs on this model."""
        self.id = id
        self.throttle = Throttle()
        self.pulse = Pulse()
        self.last_seen = ModelState(id)
        self._agent = agent
        self._store = watchers.store
        self._watchers = watchers
        self._timeout_seconds = timeout_seconds

    async def read(self) -> ModelState:
        self.last_seen = await self._store.models.get(self.id)
        return self.last_seen

    async def answered(self) -> None:
        self.throttle.answered()
        if self.last_seen.limited_at:
            self.last_seen = replace(self.last_seen, limited_at=None)
            await self._store.models.change(self.id, lambda old: replace(old, limited_at=None))

    async def limited(self, fault: Fault) -> ModelState:
        """Note a 429 that is no outage yet."""
        now = self._store.clock.now()
        self.last_seen = await self._store.models.change(
            self.id,
            lambda old: replace(_obeying(old, fault, now), limited_at=old.limited_at or now),
        )
        return self.last_seen

    async def end_pause(self) -> None:
        """The 429 that began it was one among successes."""
        self.last_seen = await self._store.models.change(
            self.id, lambda old: old if old.down else replace(old, not_before=None, limited_at=None)
        )

    async def go_down(self, fault: Fault, asked_at: datetime | None = None) -> ModelState:
        now = self._store.clock.now()
        self.last_seen = state = await self._store.models.change(
            self.id, lambda old: _down(old, fault, now, asked_at or now)
        )
        await self._tell(state)
        return state

    async def probe_now(self, before: ModelState, cause: str) -> ModelState:
        """For a turn that needs to know. Any probe that ends after `before` was read will do."""
        models = self._store.models
        # Someone may be waiting to be told, but a model that is merely slow must be able to pass.
        seconds = min(max(_QUICK_PROBE_SECONDS, 2 * before.probe_seconds), self._timeout_seconds)
        while True:
            token = await models.lease(self.id, seconds + _LEASE_MARGIN_SECONDS)
            try:
                state = await self.read()
                if (state.passes, state.failures) != (before.passes, before.failures):
                    return state
                if token:
                    return await self._probe(seconds, cause)
            finally:
                if token:
                    await models.end_lease(self.id, token)
            await asyncio.sleep(_POLL_SECONDS)

    async def probe_beside(self, seconds: float, until: asyncio.Event) -> None:
        """Beside a request in flight, unless another probe is. Its failure begins no outage."""
        if self.last_seen.seconds_to_wait(self._store.clock.now()):
            return
        if not (token := await self._store.models.lease(self.id, seconds + _LEASE_MARGIN_SECONDS)):
            return
        asked_at, started = self._store.clock.now(), time.monotonic()
        ping, over = (
            asyncio.create_task(self._agent.ping(seconds)),
            asyncio.create_task(until.wait()),
        )
        try:
            await asyncio.wait([ping, over], return_when=asyncio.FIRST_COMPLETED)
            if not ping.done():
                await self._book(self._agent.ping_estimate, asked_at)
                return
            fault, used = ping.result()
            await self._book(used, asked_at)
            if not fault:
                await self._pass(time.monotonic() - started)
        finally:
            await cancel_all([ping, over])
            await self._store.models.end_lease(self.id, token)

    async def look_after(self) -> None:
        """What the worker runs at `probe_at`, with the lease."""
        state = await self.read()
        if state.down:
            await self._probe(self._timeout_seconds, state.cause)
        else:
            await self._release(state)

    async def _probe(self, seconds: float, cause: str) -> ModelState:
        asked_at, started = self._store.clock.now(), time.monotonic()
        fault, used = await self._agent.ping(seconds, usual_limit=cause == TOO_LITTLE_CREDIT)
        took = time.monotonic() - started
        await self._book(used, asked_at)
        return await self.go_down(fault, asked_at) if fault else await self._pass(took)

    async def _book(self, used: Usage, asked_at: datetime) -> None:
        amount = Amount(ceil(used.dollars * 1e6), used.tokens, used.requests)
        day = self._watchers.spend.account(asked_at)
        await self._store.ledger.charge(Charge(amount, {day: None, settled(day): None}))

    async def _pass(self, took: float) -> ModelState:
        self.last_seen = state = await self._store.models.change(
            self.id, lambda old: _passed(old, self._store.clock.now(), took)
        )
        if state.probe_at and not state.down:
            await self._release(state)
        return state

    async def _release(self, state: ModelState) -> None:
        self.throttle.reset()
        await self._tell(state)
        await self._store.models.release_work()
        now = self._store.clock.now()
        await self._store.models.change(self.id, lambda old: _released(old, now))

    async def _tell(self, state: ModelState) -> None:
        key = f"model/{self.id}/{state.down_at}/{state.back_at}"
        await self._watchers.alerts.tell(key, outages.alert(state))


def _obeying(state: ModelState, fault: Fault, now: datetime) -> ModelState:
    """For up to the longest gap. Then a probe asks whether the wait still stands."""
    wait = min(timedelta(seconds=fault.retry_after), _LONGEST_GAP)
    if wait.total_seconds() <= state.seconds_to_wait(now):
        return state
    return replace(state, not_before=now + wait)


def _down(old: ModelState, fault: Fault, now: datetime, asked_at: datetime) -> ModelState:
    since = old.down_at if old.down and old.down_at else now
    state = _obeying(old, fault, now)
    gap = min(max((now - since) / 2, _SHORTEST_GAP), _LONGEST_GAP)
    return replace(
        state,
        down_at=since,
        back_at=None,
        reason=Reason.MODEL_QUOTA if fault.kind == "quota" else Reason.MODEL_UNAVAILABLE,
        cause=fault.cause,
        failures=old.failures + 1,
        probe_at=max(asked_at + gap, state.not_before or now, now + _SHORTEST_GAP),
    )


def _passed(old: ModelState, now: datetime, seconds: float) -> ModelState:
    state = replace(old, passes=old.passes + 1, probe_seconds=seconds, limited_at=None)
    # A `Retry-After` that came while the probe was on its way still holds.
    if not old.down or old.seconds_to_wait(now):
        return state
    return replace(state, back_at=now, probe_at=now)


def _released(old: ModelState, now: datetime) -> ModelState:
    if old.down:
        return old
    since = now - (old.back_at or now - _KEEP_RELEASING)
    again = now + max(since, _SHORTEST_GAP) if since < _KEEP_RELEASING else None
    return replace(old, probe_at=again)
