"""Slack's requests over a WebSocket.

The SDK's client is not used: it keeps retrying a single-use URL that has failed, and only logs a
rejected token, where admins have to be told.
"""

import asyncio
import json
import logging
import random

import aiohttp

from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.inbound.requests import Inbound
from checkback_channels.slack.inbound.webhook import acknowledgement
from checkback_channels.values import Json

log = logging.getLogger(__name__)

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 30
HEARTBEAT = 15
FAILURES_BEFORE_REPORTING = 3
NEW_APP_TOKEN = "Set SLACK_APP_TOKEN to an app-level token with the scope connections:write."


class SocketMode:
    """Keeps a connection open, and acknowledges each request once it has been handled."""

    def __init__(self, api: Api, inbound: Inbound, app_token: str) -> None:
        self._api = api
        self._inbound = inbound
        self._app_token = app_token
        self._failures = 0

    async def run(self) -> None:
        """Stay connected until cancelled."""
        while True:
            pause = 0.0
            try:
                await self._listen(await self._api.socket_url(self._app_token))
            except Exception as error:
                await self._report(error)
                pause = error.seconds if isinstance(error, errors.RateLimited) else 0
            backoff = min(FIRST_PAUSE * 2 ** min(self._failures, 10), LONGEST_PAUSE)
            self._failures += 1
            await asyncio.sleep(max(pause, backoff * random.uniform(0.5, 1)))

    async def _listen(self, url: str) -> None:
        answering: list[asyncio.Task[None]] = []
        async with self._api.session.ws_connect(
            url, heartbeat=HEARTBEAT, proxy=self._api.client.proxy, ssl=self._api.ssl
        ) as socket:
            async for frame in socket:
                envelope = json.loads(frame.data) if frame.type is aiohttp.WSMsgType.TEXT else {}
                if envelope.get("type") == "hello":
                    self._failures = 0
                    await self._api.report("socket", None)
                elif envelope.get("type") == "disconnect":
                    break
                elif "envelope_id" in envelope:
                    answering = [task for task in answering if not task.done()]
                    answering.append(self._inbound.in_background(self._answer(socket, envelope)))
            if answering and not socket.closed:
                await asyncio.wait(answering, timeout=3)

    async def _answer(self, socket: aiohttp.ClientWebSocketResponse, envelope: Json) -> None:
        response = await acknowledgement(self._inbound, envelope.get("payload") or {})
        # Slack sends again what is not acknowledged.
        if response.status == 200 and not socket.closed:
            payload = {"payload": json.loads(response.body)} if response.body else {}
            await socket.send_json({"envelope_id": envelope["envelope_id"], **payload})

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
