"""Starting agents no faster than the event loop can run them."""

import asyncio
import time
from collections.abc import Sequence

from checkback_scheduler.batcher import Batcher

# Runs that start together share their commits, so one at a time would cost more.
_GROUP = 16
_QUIET_PASS_SECONDS = 0.0005
_MOST_PASSES = 100


class Pacer:
    """A hundred runs started at once would keep every webhook waiting for over a second.

    A run that waits for its model keeps nobody waiting, so this limits no concurrency.
    """

    def __init__(self) -> None:
        self._admit = Batcher(_after_a_quiet_pass, largest=_GROUP)

    async def wait(self) -> None:
        await self._admit(None)


async def _after_a_quiet_pass(group: Sequence[None]) -> Sequence[None]:
    """The count is bounded, so that a host's busy loop cannot stop all turns."""
    for _ in range(_MOST_PASSES):
        start = time.thread_time()
        await asyncio.sleep(0)
        if time.thread_time() - start < _QUIET_PASS_SECONDS:
            break
    return group
