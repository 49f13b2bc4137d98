"""Starting agents no faster than the event loop can run them."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

YOUNG_RUNS = 16
_YOUNG_SECONDS = 1
_TICK_SECONDS = 0.015
_ON_TIME_SECONDS = 0.004


class StartLimiter:
    """Limits how many runs start at once: a hundred would keep webhooks waiting for over a second.

    Only young runs count. An older one is waiting for its model, and keeps nobody waiting. Nor does
    a young one while the loop has time to spare, so each punctual tick ages one early.
    """

    def __init__(self) -> None:
        self.waiting = 0
        self._places = asyncio.Semaphore(YOUNG_RUNS)
        self._young: dict[object, float] = {}
        self._ticking = False

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        if self._places.locked() and not self._ticking:
            self._plan_tick()
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        self._young[run := object()] = time.monotonic()
        try:
            yield
        finally:
            self._age(run)

    def _plan_tick(self) -> None:
        self._ticking = True
        due = time.monotonic() + _TICK_SECONDS
        asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick, due)

    def _tick(self, due: float) -> None:
        now, self._ticking = time.monotonic(), False
        for index, (run, started) in enumerate(list(self._young.items())):
            if now - started > _YOUNG_SECONDS or (index == 0 and now - due < _ON_TIME_SECONDS):
                self._age(run)
        if self.waiting:
            self._plan_tick()

    def _age(self, run: object) -> None:
        if self._young.pop(run, None) is not None:
            self._places.release()
