"""Group commit: calls that arrive while one batch is being written share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from checkback_scheduler.db.errors import DatabaseUnavailable

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_LARGEST_BATCH = 500


class Batcher(Generic[Item, Answer]):
    """Call it with one item. `handle` gets them in batches, and you get that item's answer."""

    def __init__(self, handle: Callable[[Sequence[Item]], Awaitable[Sequence[Answer]]]) -> None:
        self._handle = handle
        self._waiting: list[tuple[Item, asyncio.Future[Answer]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Answer:
        """The item is handled even if the caller is cancelled, so a last write is never torn."""
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
            await self._answer(batch)

    async def _answer(self, batch: list[tuple[Item, asyncio.Future[Answer]]]) -> None:
        try:
            answers = await self._handle([item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, DatabaseUnavailable):
                for one in batch:  # so that one bad item hurts only itself
                    await self._answer([one])
                return
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        else:
            for (_, future), answer in zip(batch, answers, strict=True):
                if not future.done():
                    future.set_result(answer)
