"""Letting an approved call finish, whatever becomes of the turn that started it."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from checkback_scheduler import Approval


class CallsInFlight:
    """Shields calls from the `stop` or timeout that cancels a turn, so none is left half done."""

    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[Approval]] = []

    async def run(self, call: Coroutine[Any, Any, Approval]) -> Approval:
        self._tasks.append(task := asyncio.create_task(call))
        return await asyncio.shield(task)

    async def land(self) -> None:
        """Await it before the turn gives up its lease. A second cancel ends the calls."""
        if self._tasks:
            await asyncio.gather(*self._tasks, return_exceptions=True)
