"""Keeping the watches on a check or a host that hangs from taking every slot."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable

from yarl import URL

from checkback.watches.state import Watch

HANG_SECONDS = 5


class HangingSources:
    """The checks and hosts whose latest look failed slowly. Together they get half the slots."""

    def __init__(self, slots: int) -> None:
        self._share = max(slots // 2, 1)
        self._hanging: set[str] = set()
        self._in_flight: Counter[str] = Counter()

    async def look(self, watch: Watch, looking: Callable[[], Awaitable[Watch]]) -> Watch | None:
        """The watch after `looking`, or None if it has to wait."""
        source = watch.check or f"//{URL(watch.url or '').raw_authority}"
        taken = sum(count for name, count in self._in_flight.items() if name in self._hanging)
        if source in self._hanging and taken >= self._share:
            return None
        started = time.monotonic()
        self._in_flight[source] += 1
        try:
            seen = await looking()
        finally:
            self._in_flight -= Counter([source])
        if seen.failures and time.monotonic() - started >= HANG_SECONDS:
            self._hanging.add(source)
        else:
            self._hanging.discard(source)
        return seen
