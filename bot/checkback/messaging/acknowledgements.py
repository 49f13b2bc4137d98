"""Showing people that their message is being worked on, such as with a reaction."""

import asyncio
import logging

from checkback.messaging.running_channels import RunningChannels
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Message
from checkback_scheduler import InboxItem

log = logging.getLogger("checkback")


class Acknowledgements:
    """Puts a sign on a message and takes it off again, in the background. Failures are ignored."""

    def __init__(self, channels: RunningChannels) -> None:
        self._channels = channels
        self._running: set[asyncio.Task[None]] = set()
        self._latest: dict[str, asyncio.Task[None]] = {}

    def show(self, item: InboxItem, working: bool) -> None:
        task = asyncio.create_task(self._show(item, working, self._latest.get(item.id)))
        self._latest[item.id] = task
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def finished(self) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=2)

    async def close(self) -> None:
        await self.finished()
        await cancel_all(self._running)

    async def _show(
        self, item: InboxItem, working: bool, earlier: asyncio.Task[None] | None
    ) -> None:
        message = Message(item.thread, item.person or "", item.text, item.ref or "", data=item.data)
        try:
            if earlier:  # or a quick turn could leave the sign behind
                await asyncio.wait([earlier])
            await self._channels.of(item.thread).acknowledge(message, working)
        except Exception as error:
            log.debug("could not acknowledge a message: %s", type(error).__name__)
        finally:
            if self._latest.get(item.id) is asyncio.current_task():
                del self._latest[item.id]
