"""Hints that something changed. Polling is the guarantee; a signal only shortens the wait."""

import asyncio
import logging
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal

from checkback_scheduler.db.postgresql.server import Server

log = logging.getLogger("checkback.scheduler")

Topic = Literal["work", "stop", "state", "shown"]
_CHANNEL = "checkback"


class Signals:
    """Wakes those who wait on a topic, in this process and, on PostgreSQL, in the others."""

    def __init__(self) -> None:
        self._listeners: dict[str, set[asyncio.Event]] = defaultdict(set)
        self._sender = secrets.token_hex(4)

    @contextmanager
    def watch(self, *topics: Topic) -> Iterator[asyncio.Event]:
        """An event that is set whenever one of the topics is signalled."""
        event = asyncio.Event()
        for topic in topics:
            self._listeners[topic].add(event)
        try:
            yield event
        finally:
            for topic in topics:
                self._listeners[topic].discard(event)

    def emit(self, topic: str) -> None:
        for event in self._listeners[topic]:
            event.set()

    def notification(self, topics: Sequence[Topic]) -> str:
        """SQL that tells the other replicas, to go ahead of a COMMIT in the same request."""
        return f"NOTIFY {_CHANNEL}, '{self._sender} {' '.join(topics)}'; " if topics else ""

    async def hear_replicas(self, server: Server) -> None:
        while server.can_listen:
            try:
                await self._hear_until_disconnected(server)
            except Exception as error:
                log.debug("not listening to other replicas: %s", type(error).__name__)
            await asyncio.sleep(1)

    async def _hear_until_disconnected(self, server: Server) -> None:
        async with server.engine.connect() as connection:
            if not server.can_listen:  # this connection has found a pooler
                return
            driver: Any = (await connection.get_raw_connection()).driver_connection
            closed = asyncio.Event()
            try:
                driver.add_termination_listener(lambda _: closed.set())
                await driver.add_listener(_CHANNEL, self._heard)
                await closed.wait()
            finally:
                await connection.invalidate()

    def _heard(self, _connection: Any, _pid: int, _channel: str, payload: str) -> None:
        sender, *topics = payload.split(" ")
        if sender != self._sender:
            for topic in topics:
                self.emit(topic)


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    """Wait until the event is set or the time is up, then clear it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
