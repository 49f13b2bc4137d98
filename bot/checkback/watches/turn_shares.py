"""A watch's last look is part of its turn. This keeps a slow source from filling the turn slots."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

PLACES = 4
PATIENCE_SECONDS = 1.0


@dataclass
class _Share:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(PLACES))
    slow: bool = False


class TurnShares:
    """For each host or check, a few places in this process."""

    def __init__(self) -> None:
        self._shares: WeakValueDictionary[str, _Share] = WeakValueDictionary()

    @asynccontextmanager
    async def place(self, source: str) -> AsyncIterator[bool]:
        """Whether there is one. Once a wait for one has been in vain, the next do not wait."""
        share = self._shares.setdefault(source, _Share())
        try:
            async with asyncio.timeout(0 if share.slow else PATIENCE_SECONDS):
                await share.places.acquire()
        except TimeoutError:
            share.slow = True
            yield False
            return
        try:
            yield True
        finally:
            share.places.release()
