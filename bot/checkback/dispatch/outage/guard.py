"""One turn's requests to its model, and whose fault it is when one fails."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta

from checkback.core.outage import Fault
from checkback.dispatch.outage.hangs import Tell, telling_of_a_hang
from checkback.dispatch.outage.health import ModelHealth
from checkback_scheduler import Claim, ModelState, Store

_SHORT_PAUSE_SECONDS = 10  # a longer `Retry-After` is an outage: people should be told
_ONLY_429S_FOR = timedelta(seconds=3)
_ONE_INPUT_REFUSED_FOR = timedelta(minutes=1)
_ONE_INPUT_REFUSED_TIMES = 4  # behind a backlog, two refusals by chance can be minutes apart
_SHORTEST_WAIT = timedelta(seconds=1)
_LONGEST_WAIT = timedelta(seconds=8)
_RESENDS = 3


class NotNow(Exception):
    """The model is down or has asked for a pause, so the request was not made."""


@dataclass(frozen=True)
class Down:
    """There is an outage."""

    cause: str


@dataclass(frozen=True)
class Later:
    """The turn is to run again, and this was no attempt."""

    at: datetime
    cause: str


@dataclass(frozen=True)
class InputsFault:
    """The model answers others, so this was an attempt."""

    not_before: datetime | None = None


Blame = Down | Later | InputsFault


class TurnGuard:
    """A turn's `RequestGuard`. If the turn fails, `blame` says what follows."""

    def __init__(self, health: ModelHealth, store: Store, claim: Claim, tell: Tell) -> None:
        self.fault: Fault | None = None
        """Of the latest request."""
        self._health = health
        self._store = store
        self._claim = claim
        self._before = health.last_seen
        self._tell = tell if claim.human_initiated else None
        self._answers = 0
        self._all_answers_when_sent = 0
        self._resends = 0

    @asynccontextmanager
    async def request(self) -> AsyncIterator[None]:
        health, resent, self.fault = self._health, self.fault is not None, None
        async with health.throttle.slot(queue=not self._claim.human_initiated):
            await self._admit(resent)
            self._all_answers_when_sent = health.pulse.answers
            async with telling_of_a_hang(health, self._tell) if self._tell else nullcontext():
                with health.pulse.request():
                    yield
            self._answers += 1
            await health.answered()

    def failed(self, fault: Fault) -> None:
        self.fault = fault
        if fault.kind == "rate_limit":
            self._health.throttle.refused()

    async def try_again(self) -> bool:
        """A turn that is under way sits out a short 429, so that its tools do not run twice."""
        fault = self.fault
        if not (fault and _is_brief(fault) and self._answers and self._resends < _RESENDS):
            return False
        self._resends += 1
        if not fault.retry_after:
            await self._health.limited(fault)
            await asyncio.sleep(self._resends / 2)
        elif await self._among_successes(fault):  # or else it waits out the pause, like all
            await asyncio.sleep(fault.retry_after)
        return True

    async def blame(self, error: Exception) -> Blame:
        if not (self.fault or isinstance(error, NotNow)):
            return InputsFault()
        state = await self._health.read()
        if state.down:
            if self.fault and self.fault.retry_after:
                state = await self._health.go_down(self.fault)
            return Down(state.cause)
        if not self.fault or state.failures != self._before.failures:  # a pause, or it is over
            cause = self.fault.cause if self.fault else "the model asked for a pause"
            # A long pause soon turns into an outage, or is called off.
            soon = self._store.clock.now() + timedelta(seconds=_SHORT_PAUSE_SECONDS)
            return Later(min(state.not_before or self._claim.now, soon), cause)
        return await self._judge(self.fault, state)

    async def _admit(self, resent: bool) -> None:
        pulse, answers = self._health.pulse, self._health.pulse.answers
        self._before = state = await self._health.read()
        if state.down:
            raise NotNow
        if not (pause := state.seconds_to_wait(self._store.clock.now())):
            return
        if not resent and await pulse.answers_more_than(answers, min(pause, _SHORT_PAUSE_SECONDS)):
            return
        if not self._answers or pause > _SHORT_PAUSE_SECONDS:
            raise NotNow
        await asyncio.sleep(pause)

    async def _among_successes(self, fault: Fault) -> bool:
        """Whether others are answered beside this 429. Until that is known, all obey its wait."""
        pulse, answers = self._health.pulse, self._all_answers_when_sent
        if pulse.answers > answers:
            return True
        await self._health.limited(fault)
        if not await pulse.answers_more_than(answers, min(fault.retry_after, _SHORT_PAUSE_SECONDS)):
            return False
        await self._health.end_pause()
        return True

    async def _judge(self, fault: Fault, state: ModelState) -> Blame:
        now = self._store.clock.now()
        failing_since, times, failed_before_a_pass = await self._history(state, now)
        keeps_failing = (
            now - failing_since >= _ONE_INPUT_REFUSED_FOR and times >= _ONE_INPUT_REFUSED_TIMES
        )
        asks_to_wait = fault.kind == "rate_limit" and fault.retry_after
        if asks_to_wait and await self._among_successes(fault):
            if self._tell and not _is_brief(fault):
                await self._tell()
            at = now + timedelta(seconds=fault.retry_after)
            return InputsFault(at) if keeps_failing else Later(at, fault.cause)
        if _is_brief(fault):
            state = self._health.last_seen if asks_to_wait else await self._health.limited(fault)
            alone = not self._health.throttle.in_flight
            nothing_passes = alone and now - (state.limited_at or now) >= _ONLY_429S_FOR
            if not (nothing_passes or keeps_failing):
                wait = min(max(now - failing_since, _SHORTEST_WAIT), _LONGEST_WAIT)
                return Later(now + (timedelta(seconds=fault.retry_after) or wait), fault.cause)
        # `Retry-After` forbids a probe, unless the last one suggests that only this input gets it.
        if fault.retry_after and not failed_before_a_pass:
            await self._health.go_down(fault)
            return Down(fault.cause)
        state = await self._health.probe_now(state, fault.cause)
        if state.down:
            return Down(state.cause)
        await self._remember(now, state.passes - 1, state.failures, times)
        return InputsFault(now + timedelta(seconds=fault.retry_after))

    async def _history(self, state: ModelState, now: datetime) -> tuple[datetime, int, bool]:
        """Since when this input fails, how often, and whether every probe since then has passed."""
        note = await self._store.seen_keys.get(self._key)
        # Its own `Retry-After` may have begun an outage, which is one failure.
        if note is None or state.failures > note["failures"] + 1:
            await self._remember(now, state.passes, state.failures, 1)
            return now, 1, False
        since, times = datetime.fromisoformat(note["since"]), note["times"] + 1
        await self._remember(since, note["passes"], note["failures"], times)
        return since, times, state.passes > note["passes"]

    async def _remember(self, since: datetime, passes: int, failures: int, times: int) -> None:
        note = {"since": since.isoformat(), "passes": passes, "failures": failures, "times": times}
        await self._store.seen_keys.put(self._key, note, since)

    @property
    def _key(self) -> str:
        claim = self._claim
        runs = [*(i.id for i in claim.inbox), *(f"{f.id}/{f.slot_at}" for f in claim.follow_ups)]
        return f"model/{self._health.id}/{runs[0]}"


def _is_brief(fault: Fault) -> bool:
    return fault.kind == "rate_limit" and fault.retry_after <= _SHORT_PAUSE_SECONDS
