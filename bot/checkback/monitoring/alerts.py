"""Telling the operator's thread, and the console, what needs attention."""

import logging
from collections.abc import Mapping

from checkback.messaging.posts import post_notice
from checkback.messaging.running_channels import RunningChannels
from checkback_scheduler import Store

log = logging.getLogger("checkback")

_MOST_REMEMBERED = 1000


class Alerts:
    """Posts an alert once in `alerts_thread`, and keeps which channels are broken."""

    def __init__(self, store: Store, channels: RunningChannels, thread: str | None) -> None:
        self._store = store
        self._channels = channels
        self.thread = thread
        self._told: set[str] = set()
        self.problems: Mapping[str, str] = {}
        """What is broken, by channel. Shared by all replicas."""

    async def tell(self, key: str, text: str, *, logged: str | None = None) -> None:
        """Once for each key, across replicas. `logged` stands in for text that may quote a post."""
        if key in self._told:
            return
        log.warning("alert: %s", logged or text)
        if self.thread and (channel := self._channels.find(self.thread)):
            async with self._store.edit(self.thread) as edit:
                if await edit.is_new([f"alert/{key}"]):
                    await post_notice(edit, channel, text, human_initiated=False)
        if len(self._told) >= _MOST_REMEMBERED:
            self._told.clear()
        self._told.add(key)

    async def report(self, channel: str, problem: str | None) -> None:
        if self.problems.get(channel) == problem:
            return
        async with self._store.state.edit("problems") as stored:
            stored.value.pop(channel, None)
            stored.value |= {channel: problem} if problem else {}
        self.problems = stored.value
        if problem:
            today = self._store.clock.now().date()
            await self.tell(f"{channel}/{today}/{problem[:200]}", f"{channel} is broken: {problem}")
