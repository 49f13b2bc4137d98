"""One fetch of a page for all the watches on it."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakValueDictionary

from checkback.watches.sight import Sight

_KEPT_CHARS = 10_000_000
_CHARS_OF_AN_ENTRY = 1_000


@dataclass(frozen=True)
class Look:
    """What was seen, or why nothing was."""

    seen: Sight | str
    at: datetime
    """When it began."""
    after_event: int = 0
    """It began after the event at this position had arrived."""

    @property
    def size(self) -> int:
        texts = [self.seen.text, self.seen.seamed] if isinstance(self.seen, Sight) else []
        return _CHARS_OF_AN_ENTRY + sum(map(len, texts))


class SharedLooks:
    """This process's latest look at each page. The oldest are dropped to keep it small."""

    def __init__(self) -> None:
        self._latest: OrderedDict[str, Look] = OrderedDict()
        self._size = 0
        self._fetching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(
        self, url: str, look: Callable[[], Awaitable[Look]], since: datetime, after_event: int
    ) -> Look:
        """One that began later than `since` and after that event, or else a new one."""
        async with self._fetching.setdefault(url, asyncio.Lock()):
            known = self._latest.get(url)
            if known and known.at > since and known.after_event >= after_event:
                return known
            new = await look()
            self._keep(url, new)
            return new

    def _keep(self, url: str, look: Look) -> None:
        if old := self._latest.pop(url, None):
            self._size -= old.size
        self._latest[url] = look
        self._size += look.size
        while self._size > _KEPT_CHARS:
            self._size -= self._latest.popitem(last=False)[1].size
