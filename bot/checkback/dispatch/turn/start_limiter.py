"""Starting agents no faster than the event loop can run them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_YOUNG_RUNS = 16
_YOUNG_SECONDS = 0.5


class StartLimiter:
    """A hundred runs started at once would keep every webhook waiting for over a second.

    Only young runs count. An older one is waiting for its model, and keeps nobody waiting.
    """

    def __init__(self) -> None:
        self._young = asyncio.Semaphore(_YOUNG_RUNS)

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        await self._young.acquire()
        counted = True

        def stop_counting() -> None:
            nonlocal counted
            if counted:
                counted = False
                self._young.release()

        ageing = asyncio.get_running_loop().call_later(_YOUNG_SECONDS, stop_counting)
        try:
            yield
        finally:
            ageing.cancel()
            stop_counting()
