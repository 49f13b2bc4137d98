"""Keeping fewer requests in flight while a model answers some of them with 429."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

_GROWTH_AN_ANSWER = 0.25
_LONGEST_WAIT_SECONDS = 60  # then the request goes anyway, before its turn's time runs out


class Throttle:
    """One process's limit for one model. A 429 lowers it, and each answer raises it a little."""

    def __init__(self) -> None:
        self.in_flight = 0
        self._limit = math.inf
        self._room = asyncio.Event()

    @asynccontextmanager
    async def slot(self, *, queue: bool) -> AsyncIterator[None]:
        """Without `queue` it counts, but does not wait."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                while queue and self.in_flight + 1 > self._limit:
                    self._room.clear()
                    await self._room.wait()
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1
            self._room.set()

    def answered(self) -> None:
        self._limit += _GROWTH_AN_ANSWER

    def refused(self) -> None:
        """Call inside the slot. A request that was alone says nothing of how many may fly."""
        if others := self.in_flight - 1:
            self._limit = min(self._limit, others)

    def reset(self) -> None:
        self._limit = math.inf
        self._room.set()
