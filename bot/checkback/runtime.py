"""The parts that a running bot shares."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from checkback.agents.routing import Router
from checkback.fetch.fetcher import Fetcher
from checkback.monitoring.alerts import Alerts
from checkback.monitoring.metrics import Metrics
from checkback.policy.store import PolicyStore
from checkback.settings import Settings
from checkback.tools.mcp.servers import McpServers
from checkback.watches.checks.check import Check
from checkback.watches.checks.registry import CheckRegistry
from checkback_channels.protocol import Channel
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Message, Unavailable
from checkback_scheduler import InboxItem, Store, channel_name

log = logging.getLogger("checkback")


def message_key(channel: str, id: str) -> str:
    return f"message/{channel}/{id}"


class Runtime:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        router: Router,
        channels: Mapping[str, Channel],
        dev: bool,
        checks: Sequence[Check] = (),
    ) -> None:
        self.settings = settings
        self.store = store
        self.clock = store.clock
        self.zone = ZoneInfo(settings.timezone)
        self.router = router
        self.channels = channels
        self.dev = dev
        self.policy = PolicyStore(store, router.agents, channels)
        self.alerts = Alerts(store, channels, settings.alerts_thread)
        self.metrics = store.observer = Metrics(channels)
        self.fetcher = Fetcher(settings.fetch.allowed_hosts, allow_loopback=dev)
        self.catalogue = CheckRegistry(self, checks)
        self.mcp = McpServers(settings, router.agents)
        self._tasks: set[asyncio.Task[None]] = set()
        self._acknowledging: dict[str, asyncio.Task[None]] = {}

    def channel_of(self, thread: str) -> Channel:
        name = channel_name(thread)
        if name not in self.channels:  # its rows wait for a start that has its credentials
            raise Unavailable(f"the {name} channel is not running")
        return self.channels[name]

    def acknowledge(self, item: InboxItem, working: bool) -> None:
        """In the background, but in order: a quick turn must not leave the sign behind."""
        earlier = self._acknowledging.get(item.id)
        message = Message(item.thread, item.person or "", item.text, item.ref or "", data=item.data)

        async def show() -> None:
            try:
                if earlier:
                    await asyncio.wait([earlier])
                await self.channel_of(item.thread).acknowledge(message, working)
            except Exception as error:
                log.debug("could not acknowledge a message: %s", type(error).__name__)
            finally:
                if self._acknowledging.get(item.id) is asyncio.current_task():
                    del self._acknowledging[item.id]

        self._acknowledging[item.id] = self.spawn(show())

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something until it ends or the bot stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def acknowledged(self) -> None:
        if self._acknowledging:
            await asyncio.wait(self._acknowledging.values(), timeout=2)

    async def close(self) -> None:
        await self.acknowledged()
        await cancel_all(self._tasks)
        for channel in self.channels.values():
            await channel.stop()
        await self.fetcher.close()
        await self.catalogue.close()
        await self.mcp.close()
        await self.store.close()
