"""Keeping a platform that hangs from filling the slots that every platform's turns share."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar

from checkback.settings import WorkerSettings
from checkback_channels.values import Unavailable
from checkback_scheduler import Claim

T = TypeVar("T")

SECONDS = 3.0
_SLOW_FOR = 5  # times as long


class PlatformTimeouts:
    """A quarter of the slots may wait for one platform as long as it takes. The rest give up."""

    def __init__(self, worker: WorkerSettings) -> None:
        self._share = {True: worker.people_slots / 4, False: worker.unprompted_slots / 4}
        self._waiting: Counter[tuple[str, bool]] = Counter()
        self._slow_until: dict[str, float] = {}

    async def ask(self, claim: Claim, question: Callable[[], Awaitable[T]]) -> T:
        """Raises `Unavailable` to have the turn put off."""
        lane = claim.thread.channel, claim.human_initiated
        if self._waiting[lane] >= self._share[claim.human_initiated]:
            return await self._ask_briefly(claim.thread.channel, question)
        self._waiting[lane] += 1
        try:
            return await question()
        finally:
            self._waiting[lane] -= 1

    async def _ask_briefly(self, channel: str, question: Callable[[], Awaitable[T]]) -> T:
        if time.monotonic() >= self._slow_until.get(channel, 0):
            try:
                async with asyncio.timeout(SECONDS):
                    return await question()
            except TimeoutError:
                self._slow_until[channel] = time.monotonic() + SECONDS * _SLOW_FOR
        raise Unavailable(f"{channel} is slow to answer")
