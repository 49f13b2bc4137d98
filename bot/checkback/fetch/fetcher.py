"""Fetching a page for a model: GET only, bounded, and only from vetted addresses."""

import asyncio
import hashlib
import re
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from checkback.fetch.guard import FetchError, Guard, Resolver, canonical_host
from checkback.fetch.login import wants_login
from checkback.fetch.urls import origin, parse_url, redirect_of
from checkback.fetch.visible_text import SEAM, decode, with_seams

MAX_REDIRECTS = 5

_STARTS_AS_HTML = re.compile(r"\s*<(!doctype html|html)", re.I)

_vetted: ContextVar[list[str]] = ContextVar("vetted")


@dataclass(frozen=True)
class Page:
    """A server's answer, whatever its status."""

    url: str
    """Where the redirects ended."""
    status: int
    text: str
    """The visible text of HTML, a one-line description of binary data, else the body."""
    body: str
    truncated: bool = False
    wants_login: bool = False
    seamed: str = ""
    """If `text` has seams, a copy that shows them: see `visible_text.with_seams`."""


class Fetcher:
    """Reads pages for `fetch_url`, watches and checks. Each hop's address passes the `Guard`."""

    def __init__(
        self,
        allowed_hosts: Sequence[str] = (),
        allow_loopback: bool = False,
        resolver: Resolver | None = None,
        timeout_seconds: float = 10,
        max_bytes: int = 1_000_000,
    ) -> None:
        self.own_ports: set[int] = set()
        """The bot's ports: refused on this machine even where loopback is allowed or listed."""
        self.own_paths: set[str] = set()
        """Exact paths to which `own_ports` does not apply."""
        self._guard = Guard(allowed_hosts, allow_loopback, resolver)
        self._timeout_seconds = timeout_seconds
        self._max_bytes = max_bytes
        self._connector: aiohttp.TCPConnector | None = None

    async def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        follow_redirects: bool = True,
        *,
        for_outsider: bool = False,
    ) -> Page:
        """Any status is a page. `headers` are not carried to another origin.

        Cookies last for this one fetch, since some pages set one and redirect to themselves.
        The private hosts that the operator has allowed are for the team, and not `for_outsider`.
        """
        asked = target = parse_url(url)
        self._connector = self._connector or _new_connector()
        async with self._in_time(asked.raw_host), _new_session(self._connector) as session:
            for _ in range(MAX_REDIRECTS + 1):
                async with self._request(session, target, headers, for_outsider) as response:
                    onward = redirect_of(response) if follow_redirects else None
                    if onward is None:
                        return await self._read(response, asked)
                if origin(onward) != origin(target):
                    headers = None
                target = onward
        raise FetchError(f"{asked.raw_host} redirected more than {MAX_REDIRECTS} times.")

    async def resolve(self, host: str, port: int) -> list[str]:
        """The vetted addresses. Connect to one of these: the name may resolve elsewhere later."""
        try:
            host = canonical_host(host)
        except ValueError:
            raise FetchError("That is not a host name. Give one such as example.com.") from None
        if not 0 < port < 65536:
            raise FetchError("A port is a number from 1 to 65535.")
        async with self._in_time(host):
            return await self._guard.vet(host, port, own_port=port in self.own_ports)

    async def close(self) -> None:
        connector, self._connector = self._connector, None
        if connector:
            await connector.close()

    @asynccontextmanager
    async def _in_time(self, host: str | None) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._timeout_seconds):
                yield
        except TimeoutError:
            seconds = f"{self._timeout_seconds:g} seconds"
            raise FetchError(f"{host} did not finish answering within {seconds}.") from None

    @asynccontextmanager
    async def _request(
        self,
        session: aiohttp.ClientSession,
        url: URL,
        headers: Mapping[str, str] | None,
        for_outsider: bool,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        _, host, port = origin(url)
        own_port = port in self.own_ports and url.raw_path not in self.own_paths
        addresses = await self._guard.vet(host, port, own_port=own_port, listed=not for_outsider)
        token = _vetted.set(addresses)
        try:
            async with session.get(url, headers=headers, allow_redirects=False) as response:
                yield response
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ValueError) as error:
            raise FetchError(_describe(error, host, port)) from None
        finally:
            _vetted.reset(token)

    async def _read(self, response: aiohttp.ClientResponse, asked: URL) -> Page:
        try:
            raw = await response.content.readexactly(self._max_bytes + 1)
        except asyncio.IncompleteReadError as whole:
            raw = whole.partial
        truncated, raw = len(raw) > self._max_bytes, raw[: self._max_bytes]
        text = body = decode(raw, response.charset)
        seamed = ""
        if "html" in response.content_type or _STARTS_AS_HTML.match(body):
            seamed = (await asyncio.to_thread(with_seams, body)).replace("\0", "")
            text = seamed.replace(SEAM, "")
        elif "\0" in body:
            text = f"(binary data, {len(raw)} bytes, SHA-256 {hashlib.sha256(raw).hexdigest()})"
        is_login = wants_login(response, asked, body)
        seamed = seamed if SEAM in seamed else ""
        return Page(str(response.url), response.status, text, body, truncated, is_login, seamed)


class _VettedResolver(AbstractResolver):
    """Hands aiohttp what the guard approved, so that no second look-up can differ from it."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in _vetted.get()
        ]

    async def close(self) -> None:
        pass


def _new_connector() -> aiohttp.TCPConnector:
    # A cached address or a kept connection would have been vetted for another request.
    return aiohttp.TCPConnector(resolver=_VettedResolver(), use_dns_cache=False, force_close=True)


def _new_session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        connector_owner=False,
        cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # "unsafe" allows an IP host
        headers={"User-Agent": "Checkback", "Accept-Encoding": "gzip, deflate"},
        timeout=aiohttp.ClientTimeout(),
        trust_env=False,
    )


def _describe(error: Exception, host: str, port: int) -> str:
    """In our own words: aiohttp's quote the server's bytes and the request's headers."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "not trusted")
        return f"The TLS certificate of {host} is not valid: {reason.rstrip('.')}."
    if isinstance(error, aiohttp.ClientSSLError):
        return f"Could not set up TLS with {host} on port {port}. It may speak only http://."
    if isinstance(error, aiohttp.ClientConnectorError):
        return f"Could not connect to {host} on port {port}. It may be down."
    if isinstance(error, ValueError):
        return f"Could not send the request to {host}: its URL or a header is not valid."
    return f"{host} broke off, or did not answer in valid HTTP."
