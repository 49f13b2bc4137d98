"""Showing what a person's long turn is doing. Only a tool's name is shown, never any words."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from checkback_channels.protocol import Channel
from checkback_channels.values import Message
from checkback_scheduler import DatabaseUnavailable, InboxItem

log = logging.getLogger("checkback")

_SECONDS_BETWEEN_UPDATES = 1
_PATIENCE = 3


class Progress:
    """Shows which tool one turn is running, once that turn has lasted a while.

    It is cleared before the commit. So if a crash leaves it up, the turn runs again and clears it.
    """

    def __init__(self, was_stopped: Callable[[], Awaitable[bool]]) -> None:
        self._was_stopped = was_stopped
        self._tool = ""
        self._changed = asyncio.Event()
        self._ended = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._showing: asyncio.Task[None] | None = None

    def start(self, channel: Channel, item: InboxItem, after_seconds: float) -> None:
        self._channel, self._item = channel, item
        if after_seconds:
            self._timer = asyncio.get_running_loop().call_later(after_seconds, self._begin)
        else:
            self._begin()

    def running(self, tool: str) -> None:
        """With "", the agent is thinking again."""
        self._tool = tool
        self._changed.set()

    async def end(self) -> bool:
        """Whether anything may have been shown."""
        if self._timer:
            self._timer.cancel()
        if self._showing is None:
            return False
        self._ended.set()
        self._changed.set()
        await self._showing  # an update that is on its way must not land after the clearing
        await tell(self._channel, self._item, None)
        return True

    def _begin(self) -> None:
        self._showing = asyncio.create_task(self._show())

    async def _show(self) -> None:
        shown = None
        while not self._ended.is_set():
            self._changed.clear()
            if self._tool == shown:
                await self._changed.wait()
                continue
            if await self._is_over():
                return
            shown = self._tool
            await tell(self._channel, self._item, shown)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _SECONDS_BETWEEN_UPDATES)

    async def _is_over(self) -> bool:
        """A stopped turn runs on for a moment, and must show nothing after the stop's answer."""
        try:
            async with asyncio.timeout(_PATIENCE):
                return await self._was_stopped() or self._ended.is_set()
        except (DatabaseUnavailable, TimeoutError):
            return True


def as_message(item: InboxItem) -> Message:
    return Message(item.thread, item.person or "", item.text, item.ref or "", data=item.data)


async def tell(channel: Channel, item: InboxItem, tool: str | None) -> None:
    """Failures are ignored, as is a channel that has no such method."""
    try:
        async with asyncio.timeout(_PATIENCE):
            await channel.show_progress(as_message(item), tool)
    except Exception as error:
        log.debug("could not show progress: %s", type(error).__name__)
