"""Slack's Web API: one attempt a call, typed failures, and admins told what is broken."""

import logging
import time
from contextlib import suppress
from ssl import SSLContext
from typing import Any
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from checkback_channels.protocol import Host
from checkback_channels.slack.client import errors
from checkback_channels.slack.ids import NAME
from checkback_channels.values import Json, Unavailable

log = logging.getLogger(__name__)

# With the longest wait for a channel's turn, this stays inside the ten seconds a send is given.
TIMEOUT = aiohttp.ClientTimeout(total=6, connect=3)
LOOPBACK = ("localhost", "127.0.0.1", "::1")
NEW_TOKEN = "Reinstall the Slack app and set SLACK_BOT_TOKEN. Posts are held until then."
_OPTIONAL = ("files.info", "agents.sessions.setStatus")


class Api:
    """Calls a Web API method with the bot's token."""

    def __init__(self, token: str, url: str | None) -> None:
        # The SDK's default handler resends after a dropped connection, which can post twice.
        self.client = AsyncWebClient(token, _base_url(url), retry_handlers=[])
        # The SDK takes a proxy from the environment but ignores NO_PROXY.
        server = urlsplit(self.client.base_url).hostname or ""
        if server in LOOPBACK or proxy_bypass(server):
            self.client.proxy = None
        self.scopes: set[str] | None = None
        """What the token is granted, once Slack has said."""
        self.started_by: Host | None = None
        self._problems: dict[str, str] = {}
        self._reported: str | None = None
        self._limited_until: dict[str, float] = {}

    @property
    def host(self) -> Host:
        if self.started_by is None:
            raise Unavailable("the bot is not running")
        return self.started_by

    @property
    def session(self) -> aiohttp.ClientSession:
        if self.client.session is None:
            self.client.session = aiohttp.ClientSession(timeout=TIMEOUT)
        return self.client.session

    @property
    def ssl(self) -> SSLContext | bool:
        return self.client.ssl or True

    async def close(self) -> None:
        session, self.client.session = self.client.session, None
        if session:
            await session.close()

    async def get(self, method: str, **arguments: Any) -> Json:
        return await self._call(method, http_verb="GET", params=_given(arguments))

    async def post(self, method: str, **arguments: Any) -> Json:
        return await self._call(method, json=_given(arguments))

    async def socket_url(self, app_token: str) -> tuple[str, bool]:
        """And whether Socket Mode is on. Slack gives a URL either way, and only warns."""
        response = await self._request("apps.connections.open", params={"token": app_token})
        warnings = str([response.get("warning"), response.get("response_metadata")]).lower()
        return str(response["url"]), "socket mode" not in warnings.replace("_", " ")

    async def respond(self, response_url: str, message: Json) -> None:
        async with self.session.post(
            response_url, json=message, proxy=self.client.proxy, ssl=self.ssl, allow_redirects=False
        ) as response:
            response.raise_for_status()

    async def report(self, subject: str, problem: str | None) -> None:
        if problem is None:
            self._problems.pop(subject, None)
        elif self._problems.get(subject) != problem:
            self._problems[subject] = problem
            log.warning("%s", problem)
        summary = " ".join(dict.fromkeys(self._problems.values()))
        if summary != self._reported:
            with suppress(Unavailable):
                await self.host.report(NAME, summary or None)
                self._reported = summary

    async def _call(self, method: str, **request: Any) -> Json:
        if (wait := self._limited_until.get(method, 0) - time.monotonic()) > 0:
            raise errors.RateLimited(wait)
        try:
            response = await self._request(method, **request)
        except errors.SlackError as error:
            await self._note_failure(method, error)
            raise
        if granted := response.headers.get("X-OAuth-Scopes"):
            self.scopes = {scope.strip() for scope in granted.split(",")}
        self._problems.pop(method, None)
        await self.report("token", None)
        return response.data if isinstance(response.data, dict) else {}

    async def _note_failure(self, method: str, error: errors.SlackError) -> None:
        # Posting is limited by channel, so its 429 must not hold up the whole method.
        if isinstance(error, errors.RateLimited) and method != "chat.postMessage":
            self._limited_until[method] = time.monotonic() + error.seconds
        elif isinstance(error, errors.BrokenToken):
            await self.report("token", f"{error}. {NEW_TOKEN}")
        elif isinstance(error, errors.MissingScope) and method not in _OPTIONAL:
            await self.report(method, f"{error}. Add it and reinstall the app.")

    async def _request(self, method: str, **request: Any) -> AsyncSlackResponse:
        self.client.session = self.session
        try:
            return await self.client.api_call(method, **request)
        except SlackApiError as error:
            raise _failure(error.response) from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise errors.Unreachable("unreachable", f"Slack cannot be reached: {error}") from None
        except (aiohttp.ClientError, OSError) as error:
            kind = type(error).__name__
            raise errors.Uncertain("no_answer", f"Slack did not answer ({kind})") from None


def next_cursor(page: Json) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def _base_url(url: str | None) -> str:
    url = (url or AsyncWebClient.BASE_URL).strip().rstrip("/")
    return f"{url}/" if urlsplit(url).path else f"{url}/api/"


def _given(arguments: Json) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _failure(response: object) -> errors.SlackError:
    if not isinstance(response, AsyncSlackResponse):
        return errors.Uncertain("no_answer", "Slack's answer was not JSON")
    body = response.data if isinstance(response.data, dict) else {}
    retry_after = response.headers.get("Retry-After", "")
    return errors.classify(
        response.status_code, body.get("error", ""), retry_after, body.get("needed", "")
    )
