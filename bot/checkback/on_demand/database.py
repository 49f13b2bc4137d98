"""The database of an on-demand bot. All work is committed here, so none is left without a task."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from checkback_scheduler import Database

Hook = Callable[[], Awaitable[None]]


class HookedDatabase(Database):
    """Calls back where an always-on bot would rely on its polling."""

    before_use: Hook | None = None
    after_work: Hook | None = None
    """Called after each commit that would wake a worker."""

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Any]:
        if self.before_use:
            await self.before_use()
        async with super().read() as connection:
            yield connection

    @asynccontextmanager
    async def write(self, *topics: Any) -> AsyncIterator[Any]:
        async with super().write(*topics) as connection:
            yield connection
        if self.after_work and "work" in topics:
            await self.after_work()
