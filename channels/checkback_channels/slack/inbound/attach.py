"""Sharing someone else's Bolt app: its connection, its signature check, and none of its events."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from slack_bolt import App, BoltResponse
from slack_bolt.async_app import AsyncApp

from checkback_channels.slack.inbound.events import is_request, reply_in
from checkback_channels.slack.inbound.requests import Inbound, is_our_control
from checkback_channels.slack.inbound.webhook import acknowledgement, refusal
from checkback_channels.values import Json

Handles = Callable[[dict[str, Any]], bool]
Body = dict[str, Any]

SECONDS_TO_COMMIT = 10


class Attachment:
    """Middleware, because Bolt runs only the first matching listener and acknowledges before it."""

    def __init__(
        self, app: App | AsyncApp, inbound: Inbound, handles: Handles | None, app_home: bool
    ) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        """The bot's, while it runs. The app may be on another thread."""
        self._app = app
        self._inbound = inbound
        self._handles = handles
        self._app_home = app_home
        self._wants_leftovers = handles is None
        app.use(self._async_middleware if isinstance(app, AsyncApp) else self._middleware)

    def _takes(self, body: Json) -> bool:
        event = body.get("event") or {}
        if event.get("type") == "app_home_opened":
            return self._app_home and event.get("tab") == "home"
        if is_request(event):
            return self._handles is not None and bool(self._handles(event))
        return is_our_control(body)

    def _listen_last(self) -> None:
        """By the first request the app has all its listeners, so this one gets what they leave.

        Its middleware does the work and answers, so the event commits before it is acknowledged.
        """
        if not self._wants_leftovers:
            return
        self._wants_leftovers = False
        app = self._app
        for kind in ("app_mention", "message"):
            if isinstance(app, AsyncApp):
                app.event(kind, [_async_is_request], [self._async_take])(_async_unreached)
            else:
                app.event(kind, [is_request], [self._take])(_unreached)

    def _middleware(self, body: Body, next_: Callable[[], BoltResponse]) -> BoltResponse:
        self._listen_last()
        self._overhear(body)
        return self._take(body) if self._takes(body) else next_()

    async def _async_middleware(
        self, body: Body, next_: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse:
        self._listen_last()
        self._overhear(body)
        return await (self._async_take(body) if self._takes(body) else next_())

    def _overhear(self, body: Json) -> None:
        """The app keeps the event. If this is lost, a watch finds the reply at its next read."""
        event, inbound = body.get("event") or {}, self._inbound
        if self.loop and reply_in(event):
            self.loop.call_soon_threadsafe(lambda: inbound.in_background(inbound.overhear(body)))

    def _take(self, body: Body) -> BoltResponse:
        if self.loop and self.loop is _running_loop():
            raise RuntimeError("With a synchronous App, start the bot with bot.start_in_thread().")
        return self._hand_over(body).result(SECONDS_TO_COMMIT)

    async def _async_take(self, body: Body) -> BoltResponse:
        return await asyncio.wrap_future(self._hand_over(body))

    def _hand_over(self, body: Body) -> Future[BoltResponse]:
        if loop := self.loop:
            return asyncio.run_coroutine_threadsafe(acknowledgement(self._inbound, body), loop)
        refused: Future[BoltResponse] = Future()
        refused.set_result(refusal(503, "unavailable", "Checkback is not running."))
        return refused


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


async def _async_is_request(event: Json) -> bool:
    return is_request(event)


def _unreached() -> None:
    """Bolt wants a function for every listener."""


async def _async_unreached() -> None:
    """Bolt wants a function for every listener."""
