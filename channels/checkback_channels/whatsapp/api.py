"""Authenticated requests to Meta's Graph API."""

import asyncio
import json
from typing import Any
from urllib.parse import quote

import httpx

from checkback_channels.files import DOWNLOAD_SECONDS, read_at_most
from checkback_channels.transport import TIMEOUT, no_answer
from checkback_channels.values import Json
from checkback_channels.whatsapp.errors import BAD_PARAMETER, AccountBroken, Rejected, classify

ORIGIN = "https://graph.facebook.com"
VERSION = "v26.0"
_MEDIA_DOMAINS = (".fbsbx.com", ".facebook.com", ".fbcdn.net", ".whatsapp.net")
_GONE = "WhatsApp no longer has it"


class Api:
    """Raises what `classify` gives. It follows no redirect, so the token cannot stray."""

    def __init__(self, token: str, origin: str | None) -> None:
        if not token or not all("!" <= character <= "~" for character in token):
            raise ValueError("WHATSAPP_TOKEN must be the token alone, with no spaces or 'Bearer'.")
        self._headers = {"Authorization": f"Bearer {token}"}
        self._origin = _checked_origin(origin or ORIGIN)
        self._client: httpx.AsyncClient | None = None

    async def get(self, path: str, **query: Any) -> Json:
        return await self._request("GET", path, params=query)

    async def post(self, path: str, body: Json) -> Json:
        content = json.dumps({"messaging_product": "whatsapp", **body})
        headers = {"Content-Type": "application/json"}
        return await self._request("POST", path, content=content, headers=headers)

    async def download(self, media: str, most_bytes: int) -> bytes:
        """As `Channel.fetch_file`. A file's address lasts five minutes, so each read asks anew."""
        try:
            url = str((await self.get(quote(media, safe=""))).get("url"))
        except (AccountBroken, Rejected) as error:
            if isinstance(error, AccountBroken) and error.code != BAD_PARAMETER:
                raise
            raise LookupError(_GONE) from None
        if not self.may_get_the_token(url):
            raise LookupError("WhatsApp keeps it at an address that is not Meta's")
        try:
            async with asyncio.timeout(DOWNLOAD_SECONDS), self._http.stream("GET", url) as file:
                if file.status_code == 429 or file.is_server_error:
                    raise classify({}, file.status_code)
                if file.status_code != 200:
                    raise LookupError(_GONE)
                return await read_at_most(file.aiter_bytes(), most_bytes, None)
        except (httpx.HTTPError, TimeoutError) as error:
            raise no_answer("WhatsApp", error) from error

    def may_get_the_token(self, address: str) -> bool:
        try:
            url, own = httpx.URL(address), self._origin
        except httpx.InvalidURL:
            return False
        if (url.scheme, url.raw_host, url.port) == (own.scheme, own.raw_host, own.port):
            return True
        is_metas = url.raw_host.decode().endswith(_MEDIA_DOMAINS)
        return url.scheme == "https" and url.port is None and is_metas

    async def close(self) -> None:
        if self._client:
            client, self._client = self._client, None
            await client.aclose()

    @property
    def _http(self) -> httpx.AsyncClient:
        if self._client is None:
            base = self._origin.join(f"/{VERSION}/")
            self._client = httpx.AsyncClient(base_url=base, headers=self._headers, timeout=TIMEOUT)
        return self._client

    async def _request(self, method: str, path: str, **request: Any) -> Json:
        try:
            response = await self._http.request(method, path, **request)
        except httpx.HTTPError as error:
            raise no_answer("WhatsApp", error) from error
        try:
            body = response.json()
        except ValueError:
            body = None
        match body:
            case {"error": dict(reason)}:
                raise classify(reason, response.status_code)
            case dict() if response.is_success:
                return body
        raise classify({}, response.status_code)


def _checked_origin(origin: str) -> httpx.URL:
    try:
        url = httpx.URL(origin)
        if url.scheme in ("http", "https") and url.host and url.raw_path == b"/":
            return url
    except httpx.InvalidURL:
        pass
    raise ValueError(f"WHATSAPP_API_URL must be an origin such as {ORIGIN}, with no path.")
