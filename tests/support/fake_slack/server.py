"""A fake Slack on loopback: the Web API, Socket Mode, and people who write and click.

    async with FakeSlack() as slack:
        ...start a bot with slack.environment()...
        slack.request_url = f"{bot_url}/slack/events"   # or leave it, for Socket Mode
        message = await slack.mention("remind me in 5 minutes to stretch")
        await slack.until(lambda: slack.posts)

It needs no pytest fixture. `posts` holds every accepted post in order, deleted ones included.
"""

import asyncio
import itertools
import json
import math
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from aiohttp import web

from tests.support.fake_slack import rules
from tests.support.fake_slack.people import People
from tests.support.fake_slack.rules import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, Refusal
from tests.support.fake_slack.workspace import Workspace


@dataclass(frozen=True)
class Fault:
    """What happens instead of an answer. With `accept`, the call takes effect first."""

    error: str | None = None
    status: int = 200
    retry_after: int | None = None
    accept: bool = False
    drop: bool = False
    hang: bool = False
    """No answer until `release()` or `stop()`."""


def rate_limit(seconds=1):
    return Fault("ratelimited", 429, retry_after=seconds)


class FakeSlack(Workspace, People):
    def __init__(self):
        super().__init__()
        self.calls = []
        """(method, arguments) of every request, in order."""
        self.violations = []
        """Requests that break Slack's documented arguments or limits."""
        self.choose_fault = lambda method, arguments: None
        """Asked when no queued fault applies; for random faults."""
        self.per_minute = {}
        """Rate limits by method."""
        self.scopes = rules.manifest_scopes()
        self.scopes_used = set()
        self.token = BOT_TOKEN
        self.request_url = None
        self.responses = []
        """What was posted to a response_url."""
        self.sockets = []
        self.connections = 0
        self.socket_mode_on = True
        self.socket_refusal = None
        """A reason with which each new socket is turned away, after its hello."""
        self.downloads = []
        self.serves_files = True
        self.port = 0
        self._faults = defaultdict(deque)
        self._recent = defaultdict(deque)
        self._tickets = set()
        self._acks = {}
        self._numbers = itertools.count(1)
        self._changed = asyncio.Event()
        self._released = asyncio.Event()

    async def start(self):
        """After `stop`, it comes back on the same port with the same workspace."""
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_get("/socket", self._serve_socket)
        app.router.add_get("/files-pri/{id}/{name}", self._serve_file)
        app.router.add_post("/response", self._serve_response)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.api_url = f"{self.url}/api/"
        self._client = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=15))
        return self

    async def stop(self):
        self.release()
        await self.drop_sockets()
        await self._client.close()
        await self._runner.cleanup()

    __aenter__ = start

    async def __aexit__(self, *_):
        await self.stop()

    def environment(self, socket_mode=False):
        transport = {"SLACK_APP_TOKEN": APP_TOKEN} if socket_mode else {}
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_API_URL": self.api_url,
            **(transport or {"SLACK_SIGNING_SECRET": SIGNING_SECRET}),
        }

    def fail(self, method, fault, times=1):
        """Queue a fault for the method's next calls. A string is one of Slack's error codes."""
        self._faults[method].extend([Fault(fault) if isinstance(fault, str) else fault] * times)

    def release(self):
        self._released.set()
        self._released = asyncio.Event()

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    async def until(self, condition, seconds=20):
        """Wait for a request that makes the condition true, and return its value."""
        async with asyncio.timeout(seconds):
            while not (value := condition()):
                await self._changed.wait()
        return value

    async def deliver(self, payload, retry=0, url=None):
        """Send a payload as Slack would. Returns the status and the acknowledgement's body.

        Over a socket, a missing acknowledgement raises TimeoutError after Slack's three seconds.
        """
        if not (url := url or self.request_url):
            return await self._deliver_by_socket(payload, retry)
        body, headers = rules.signed(payload, retry=retry)
        async with self._client.post(url, data=body, headers=headers) as response:
            text = await response.text()
            return response.status, json.loads(text) if text.startswith("{") else None

    async def drop_sockets(self):
        for _, transport in list(self.sockets):
            transport.abort()
        await self.until(lambda: not self.sockets)

    async def recycle_sockets(self, reason="refresh_requested"):
        for socket, _ in list(self.sockets):
            await socket.send_json({"type": "disconnect", "reason": reason})

    async def _deliver_by_socket(self, payload, retry):
        await self.until(lambda: self.sockets)
        number = next(self._numbers)
        kind = "events_api" if "event" in payload else "interactive"
        envelope = {
            "envelope_id": f"envelope-{number}",
            "type": "slash_commands" if "command" in payload else kind,
            "payload": payload,
            "retry_attempt": retry,
        }
        await self.sockets[number % len(self.sockets)][0].send_json(envelope)
        await self.until(lambda: envelope["envelope_id"] in self._acks, seconds=3)
        return 200, self._acks.pop(envelope["envelope_id"]).get("payload")

    def _signal(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def _serve_api(self, request):
        method, arguments = request.match_info["method"], dict(request.query)
        is_json = request.content_type == "application/json" and request.can_read_body
        arguments |= await request.json() if is_json else dict(await request.post())
        self.calls.append((method, arguments))
        fault = self._fault(method, arguments)
        if fault is None or fault.accept:
            answer = self._answer(method, arguments, request.headers.get("Authorization", ""))
        self._signal()
        if fault is None:
            return web.json_response(answer, headers={"X-OAuth-Scopes": ",".join(self.scopes)})
        if fault.hang:
            await self._released.wait()
        if (fault.drop or fault.hang) and request.transport:
            request.transport.abort()
        if not fault.error:
            return web.Response(status=fault.status, text="<html>", content_type="text/html")
        headers = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
        body = {"ok": False, "error": fault.error}
        return web.json_response(body, status=fault.status, headers=headers)

    def _fault(self, method, arguments):
        if self._faults[method]:
            return self._faults[method].popleft()
        if method in self.per_minute:
            recent, now = self._recent[method], time.monotonic()
            while recent and recent[0] < now - 60:
                recent.popleft()
            if len(recent) >= self.per_minute[method]:
                return rate_limit(math.ceil(recent[0] + 60 - now))
            recent.append(now)
        return self.choose_fault(method, arguments)

    def _answer(self, method, arguments, authorization):
        opens_socket = method == "apps.connections.open"
        try:
            if authorization != f"Bearer {APP_TOKEN if opens_socket else self.token}":
                raise Refusal("invalid_auth")
            self._check(method, arguments)
            return {"ok": True, **getattr(self, method.replace(".", "_"))(arguments)}
        except Refusal as refusal:
            return {"ok": False, **refusal.body}

    def _check(self, method, arguments):
        try:
            rules.check(method, arguments)
        except Refusal as refusal:
            self.violations.append((method, refusal.body))
            raise
        for scope in rules.scopes_needed(method, arguments, self.conversations):
            if scope not in self.scopes:
                raise Refusal("missing_scope", needed=scope)
            self.scopes_used.add(scope)

    def apps_connections_open(self, _):
        self._tickets.add(ticket := str(next(self._numbers)))
        warnings = [] if self.socket_mode_on else ["[WARN] Socket Mode is not turned on."]
        url = f"ws://127.0.0.1:{self.port}/socket?ticket={ticket}"
        return {"url": url, "response_metadata": {"messages": warnings}}

    async def _serve_socket(self, request):
        if request.query.get("ticket") not in self._tickets:
            raise web.HTTPForbidden
        self._tickets.remove(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        if self.socket_refusal:
            await socket.send_json({"type": "disconnect", "reason": self.socket_refusal})
        self.sockets.append(entry := (socket, request.transport))
        self.connections += 1
        self._signal()
        try:
            async for frame in socket:
                with suppress(ValueError, TypeError):
                    self._acks[frame.json()["envelope_id"]] = frame.json()
                self._signal()
        finally:
            self.sockets.remove(entry)
            self._signal()
        return socket

    async def _serve_file(self, request):
        """As in Slack, a token without the scope gets a sign-in page and no error."""
        self.downloads.append(id := request.match_info["id"])
        authorised = request.headers.get("Authorization") == f"Bearer {self.token}"
        if not (authorised and "files:read" in self.scopes and self.serves_files):
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        if id not in self.files:
            raise web.HTTPNotFound
        self.scopes_used.add("files:read")
        described, content = self.files[id]
        if "redirect_to" in described:
            raise web.HTTPFound(described["redirect_to"])
        return web.Response(body=content, content_type=described["mimetype"])

    async def _serve_response(self, request):
        self.responses.append(await request.json())
        self._signal()
        return web.Response(text="ok")
