"""Authenticated GraphQL requests to Linear."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import httpx

from checkback_channels.files import DOWNLOAD_SECONDS, read_at_most
from checkback_channels.linear.errors import BadCredentials, by_status, classify
from checkback_channels.linear.files import UPLOADS
from checkback_channels.transport import TIMEOUT, NotDone, no_answer
from checkback_channels.values import Json, Unavailable

ORIGIN = "https://api.linear.app"
# Never vary these: asking for other scopes revokes the tokens that other replicas hold.
SCOPES = "read,write,app:mentionable,app:assignable"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Credentials:
    """A personal key, or an OAuth app's pair."""

    api_key: str | None = field(repr=False)
    client_id: str | None
    client_secret: str | None = field(repr=False)

    def __post_init__(self) -> None:
        if self.api_key and (self.client_id or self.client_secret):
            raise ValueError(
                "Linear has both a personal key and an OAuth app. Unset LINEAR_API_KEY, "
                "or unset LINEAR_CLIENT_ID and LINEAR_CLIENT_SECRET."
            )
        if not self.api_key and not (self.client_id and self.client_secret):
            raise ValueError(
                "Linear needs both LINEAR_CLIENT_ID and LINEAR_CLIENT_SECRET, "
                "or LINEAR_API_KEY for a trial."
            )
        if self.api_key and not all("!" <= character <= "~" for character in self.api_key):
            raise ValueError("LINEAR_API_KEY must be the key alone, with no spaces or 'Bearer'.")


class Api:
    """Sends a query with the right token, and turns Linear's failures into ours."""

    def __init__(
        self,
        credentials: Credentials,
        origin: str | None,
        report: Callable[[str | None], Awaitable[None]],
    ) -> None:
        self.as_app = not credentials.api_key
        self._credentials = credentials
        self._origin = checked_origin(origin or ORIGIN)
        self._report = report
        self._client: httpx.AsyncClient | None = None
        self._token: str | None = None
        self._token_expires = 0.0
        self._renewing = asyncio.Lock()

    async def ask(self, document: str, **variables: Any) -> Json:
        """Return the data, with `partial` set if Linear left out optional fields."""
        try:
            data = await self._ask_renewing(document, variables)
        except BadCredentials as error:
            await self._report(f"{error}. {self.credentials_fix}")
            raise
        await self._report(None)
        return data

    async def download(self, path: str, most_bytes: int) -> bytes:
        """The token goes only to the file host. A Linear on loopback serves its own files."""
        local = httpx.URL(self._origin).host in LOOPBACK
        url = f"{self._origin}/uploads{path}" if local else f"{UPLOADS}{path}"
        headers = {"Authorization": self._credentials.api_key or await self._bearer()}
        try:
            async with (
                asyncio.timeout(DOWNLOAD_SECONDS),
                self._http.stream("GET", url, headers=headers) as response,
            ):
                if response.status_code == 429 or response.is_server_error:
                    raise by_status(response)
                if response.status_code != 200:
                    raise LookupError("Linear no longer has it, or hides it from me")
                length = response.headers.get("Content-Length", "")
                announced = int(length) if length.isdecimal() else None
                return await read_at_most(response.aiter_bytes(), most_bytes, announced)
        except (httpx.HTTPError, TimeoutError) as error:
            raise no_answer("Linear", error) from error

    @property
    def credentials_fix(self) -> str:
        if not self.as_app:
            return "Check LINEAR_API_KEY."
        return (
            "Check LINEAR_CLIENT_ID and LINEAR_CLIENT_SECRET, "
            "and that the app has client credentials turned on."
        )

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.aclose()

    async def _ask_renewing(self, document: str, variables: Json) -> Json:
        if self._credentials.api_key:
            return await self._execute(self._credentials.api_key, document, variables)
        token = await self._current_token()
        try:
            return await self._execute(f"Bearer {token}", document, variables)
        except BadCredentials:
            token = await self._current_token(refused=token)
            return await self._execute(f"Bearer {token}", document, variables)

    async def _execute(self, authorization: str, document: str, variables: Json) -> Json:
        response = await self._post(
            "/graphql",
            content=json.dumps({"query": document, "variables": variables}),
            headers={"Authorization": authorization, "Content-Type": "application/json"},
        )
        body = json_object(response)
        data, errors = body.get("data"), body.get("errors") or []
        if isinstance(data, dict) and data and None not in data.values():
            return {**data, "partial": bool(errors)}
        raise classify(response, [error for error in errors if isinstance(error, dict)])

    async def _current_token(self, refused: str | None = None) -> str:
        async with self._renewing:
            if not self._token or self._token == refused or time.time() >= self._token_expires:
                self._token, lifetime = await self._fetch_token()
                self._token_expires = time.time() + lifetime * 0.9
            return self._token

    async def _fetch_token(self) -> tuple[str, float]:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._credentials.client_id,
            "client_secret": self._credentials.client_secret,
            "scope": SCOPES,
        }
        try:
            response = await self._post("/oauth/token", data=form)
        except Unavailable as error:
            raise NotDone(str(error)) from error
        body = json_object(response)
        if body.get("access_token"):
            return str(body["access_token"]), float(body.get("expires_in") or "inf")
        if response.status_code in (400, 401, 403):
            reason = str(body.get("error_description") or body.get("error") or response.status_code)
            raise BadCredentials(f"Linear gave the app no token: {reason[:200]}")
        failure = by_status(response)
        raise failure if isinstance(failure, NotDone) else NotDone(str(failure))

    async def _bearer(self) -> str:
        return f"Bearer {await self._current_token()}"

    @property
    def _http(self) -> httpx.AsyncClient:
        self._client = self._client or httpx.AsyncClient(base_url=self._origin, timeout=TIMEOUT)
        return self._client

    async def _post(self, path: str, **request: Any) -> httpx.Response:
        try:
            return await self._http.post(path, **request)
        except httpx.HTTPError as error:
            raise no_answer("Linear", error) from error


def json_object(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def checked_origin(origin: str) -> str:
    origin = origin.rstrip("/")
    if not origin.startswith(("http://", "https://")) or origin.endswith("/graphql"):
        raise ValueError(f"LINEAR_API_URL must be an origin such as {ORIGIN}, with no /graphql.")
    return origin
