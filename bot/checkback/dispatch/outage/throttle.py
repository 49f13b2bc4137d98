"""Sending fewer requests while a model answers some of them with 429.

A provider may limit the requests in flight or those in a second, and does not say which. So a 429
lowers the pace to what has just been accepted. Once a pace fails to explain a 429, they lower the
requests in flight too. Both rise until the next one.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

_GROWTH_AN_ANSWER = 0.25
_LONGEST_WAIT_SECONDS = 60  # then the request goes anyway, before its turn's time runs out
_SLOWEST_PACE = 5
_MARGIN = 0.95
_NEAR_THE_PEAK = 0.8
_SECONDS_TO_DOUBLE = 15
_SECONDS_TO_FORGET = 45
_CATCH_UP_SECONDS = 0.1


class Pace:
    """Requests a second. After a 429 it rises slowly at first, and then ever faster."""

    def __init__(self) -> None:
        self._accepted: deque[float] = deque()
        self._rate = math.inf
        self._peak = self._last_count = 0
        self._lowered_at = self._next_at = self._volley_at = -math.inf

    def seconds_to_wait(self, now: float) -> float:
        return self._next_at - now

    def sent(self, now: float) -> None:
        self._accepted.append(now)
        self._forget_before(now - 1)
        if (age := now - self._lowered_at) < _SECONDS_TO_FORGET:
            rate = self._rate * 2 ** ((age / _SECONDS_TO_DOUBLE) ** 2)
            self._next_at = max(self._next_at, now - _CATCH_UP_SECONDS) + 1 / rate

    def refused(self, now: float) -> bool:
        """Whether a limit on the rate explains it: not if a far higher one was accepted."""
        self._forget_before(now - 1)
        if self._accepted:
            self._accepted.pop()
        if (accepted := len(self._accepted)) < _SLOWEST_PACE:  # so few say nothing of a rate
            return False
        recent = now - self._lowered_at < _SECONDS_TO_FORGET
        # Until a volley's last 429 is in, the count includes requests that are about to get one.
        if now - self._volley_at >= 1:
            self._volley_at = now
            self._peak = max(self._peak, self._last_count) if recent else 0
        self._last_count = accepted
        self._rate, self._lowered_at = accepted * _MARGIN, now
        # Requests that had no pace came in a burst, which fills the provider's whole second.
        self._next_at = max(self._next_at, now + (1 / self._rate if recent else 1))
        return accepted >= self._peak * _NEAR_THE_PEAK

    def _forget_before(self, start: float) -> None:
        while self._accepted and self._accepted[0] < start:
            self._accepted.popleft()


class Throttle:
    """One process's limits for one model."""

    def __init__(self) -> None:
        self.in_flight = 0
        self.waiting = 0
        self._limit = math.inf
        self._pace = Pace()
        self._line = asyncio.Lock()
        self._room = asyncio.Event()

    @asynccontextmanager
    async def slot(self, *, queue: bool) -> AsyncIterator[None]:
        """Without `queue` it counts, but does not wait."""
        if queue and (self.waiting or self._seconds_to_wait() > 0):
            await self._wait_in_line()
        self.in_flight += 1
        self._pace.sent(time.monotonic())
        try:
            yield
        finally:
            self.in_flight -= 1
            self._room.set()

    def answered(self) -> None:
        self._limit += _GROWTH_AN_ANSWER

    def refused(self) -> None:
        """Call inside the slot. A request that was alone says nothing of how many may fly."""
        if self._pace.refused(time.monotonic()) and self._limit == math.inf:
            return
        if others := self.in_flight - 1:
            self._limit = min(self._limit, others)

    def reset(self) -> None:
        self._limit, self._pace = math.inf, Pace()
        self._room.set()

    async def _wait_in_line(self) -> None:
        self.waiting += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS), self._line:
                    while (seconds := self._seconds_to_wait()) > 0:
                        self._room.clear()
                        await (self._room.wait() if seconds == math.inf else asyncio.sleep(seconds))
        finally:
            self.waiting -= 1

    def _seconds_to_wait(self) -> float:
        full = self.in_flight + 1 > self._limit
        return math.inf if full else self._pace.seconds_to_wait(time.monotonic())
