"""Slack's requests over a WebSocket.

The SDK's client is not used: it keeps retrying a single-use URL that has failed, and only logs a
rejected token, where admins have to be told.
"""

import asyncio
import json
import logging
import random
from contextlib import suppress

import aiohttp

from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.inbound.requests import Inbound
from checkback_channels.slack.inbound.webhook import acknowledgement
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Json

log = logging.getLogger(__name__)

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 30
HEARTBEAT = 15
STEADY_AFTER = 5
"""Slack can say hello and refuse a connection all the same, so one counts only once it lasts."""
LINGER = 12
"""Slack warns about ten seconds before it closes a connection, and uses it until then."""
FAILURES_BEFORE_REPORTING = 3
NEW_APP_TOKEN = "Set SLACK_APP_TOKEN to an app-level token with the scope connections:write."
SWITCHED_OFF = "Socket Mode is switched off, so no event arrives."
SWITCH_ON = "Turn it on under Socket Mode in the Slack app's settings."
_REFUSALS = {
    "link_disabled": f"{SWITCHED_OFF} {SWITCH_ON}",
    "too_many_websockets": "Socket Mode is refused: the app has Slack's ten connections open. "
    "Run fewer processes with this SLACK_APP_TOKEN, or take events over HTTP.",
}
_FAILURES_FOR_A_REFUSAL = 4  # the first pause is then 2 to 4 seconds


class Connection:
    """One socket. It acknowledges each request once that has been handled."""

    def __init__(self, api: Api, inbound: Inbound) -> None:
        self._api = api
        self._inbound = inbound
        self._answering: list[asyncio.Task[None]] = []
        self._news = asyncio.Event()
        self.greeted = False
        self.ending: str | None = None
        """Slack's reason, or `closed`. It may go on taking requests after that."""
        self.error: Exception | None = None

    async def listen(self, url: str) -> None:
        try:
            async with self._api.session.ws_connect(
                url, heartbeat=HEARTBEAT, proxy=self._api.client.proxy, ssl=self._api.ssl
            ) as self._socket:
                async for frame in self._socket:
                    if frame.type is aiohttp.WSMsgType.TEXT:
                        self._take(json.loads(frame.data))
        except Exception as error:
            self.error = error
        finally:
            self.ending = self.ending or "closed"
            self._news.set()

    async def until_greeted(self) -> None:
        while not (self.greeted or self.ending):
            await self._next_news()

    async def until_ending(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.ending:
                    await self._next_news()

    async def retire(self, listening: asyncio.Task[None]) -> None:
        if self.ending == "warning":
            await asyncio.wait([listening], timeout=LINGER)
        if self._answering:
            await asyncio.wait(self._answering, timeout=3)
        listening.cancel()

    async def _next_news(self) -> None:
        self._news.clear()
        await self._news.wait()

    def _take(self, envelope: Json) -> None:
        if envelope.get("type") == "hello":
            self.greeted = True
        elif envelope.get("type") == "disconnect":
            self.ending = self.ending or envelope.get("reason") or "refresh_requested"
        elif "envelope_id" in envelope:
            self._answering = [task for task in self._answering if not task.done()]
            self._answering.append(self._inbound.in_background(self._answer(envelope)))
        self._news.set()

    async def _answer(self, envelope: Json) -> None:
        response = await acknowledgement(self._inbound, envelope.get("payload") or {})
        # Slack sends again what is not acknowledged.
        if response.status == 200 and not self._socket.closed:
            payload = {"payload": json.loads(response.body)} if response.body else {}
            await self._socket.send_json({"envelope_id": envelope["envelope_id"], **payload})


class SocketMode:
    """Keeps a connection open. The next one opens before the last one closes."""

    def __init__(self, api: Api, inbound: Inbound, app_token: str) -> None:
        self._api = api
        self._inbound = inbound
        self._app_token = app_token
        self._failures = 0
        self._refused = False
        self._replaced: dict[Connection, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Stay connected until cancelled."""
        try:
            while True:
                pause = 0.0
                try:
                    await self._connect()
                except Exception as error:
                    await self._report(error)
                    pause = error.seconds if isinstance(error, errors.RateLimited) else 0
                backoff = min(FIRST_PAUSE * 2 ** min(self._failures, 10), LONGEST_PAUSE)
                self._failures += 1
                await asyncio.sleep(max(pause, backoff * random.uniform(0.5, 1)))
        finally:
            await cancel_all(self._tasks)

    async def _connect(self) -> None:
        """Returns when another connection is needed."""
        url, switched_on = await self._api.socket_url(self._app_token)
        problem = None if switched_on else _REFUSALS["link_disabled"]
        if problem:
            await self._api.report("socket", problem)
        connection = Connection(self._api, self._inbound)
        listening = self._keep(asyncio.create_task(connection.listen(url)))
        await connection.until_greeted()
        if not connection.ending:
            self._retire_the_replaced()
            if not self._refused:
                await self._api.report("socket", problem)
            await connection.until_ending(STEADY_AFTER)
        if not connection.ending:
            self._failures, self._refused = 0, False
            await self._api.report("socket", problem)
            await connection.until_ending()
        if refusal := _REFUSALS.get(connection.ending or ""):
            self._keep(asyncio.create_task(connection.retire(listening)))
            self._failures, self._refused = max(self._failures, _FAILURES_FOR_A_REFUSAL), True
            await self._api.report("socket", refusal)
        elif connection.error:
            raise connection.error
        elif not listening.done():
            self._replaced[connection] = listening

    def _retire_the_replaced(self) -> None:
        while self._replaced:
            connection, listening = self._replaced.popitem()
            self._keep(asyncio.create_task(connection.retire(listening)))

    def _keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _report(self, error: Exception) -> None:
        # A failed handshake's own text has the URL in it, and so its ticket.
        cause = str(error) if isinstance(error, errors.SlackError) else type(error).__name__
        passing = isinstance(error, errors.Passing) or not isinstance(error, errors.SlackError)
        if isinstance(error, errors.BrokenToken) or not passing:
            await self._api.report("socket", f"Socket Mode is refused: {cause}. {NEW_APP_TOKEN}")
        elif self._failures >= FAILURES_BEFORE_REPORTING:
            await self._api.report("socket", f"Socket Mode is not connected: {cause}.")
        else:
            log.info("Socket Mode will reconnect: %s", cause)
