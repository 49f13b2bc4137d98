"""Files in Slack: those that a message has, and downloading one with the bot's token."""

import aiohttp
from yarl import URL

from checkback_channels.files import DOWNLOAD_SECONDS, File, read_at_most
from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import LOOPBACK, Api
from checkback_channels.values import Json, Unavailable

SCOPE = "files:read"
NO_SCOPE = f"the Slack app lacks the scope {SCOPE}, which an admin can add"
_ELSEWHERE = "it is kept outside Slack"
_GONE = "Slack no longer has it, or hides it from me"
_TIMEOUT = aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS, connect=3)
_CHUNK = 64 * 1024


def files_in(message: Json) -> list[File]:
    """With those of a message that it forwards."""
    forwarded = [each for each in message.get("attachments") or () if each.get("is_msg_unfurl")]
    return [_file(each) for source in (message, *forwarded) for each in source.get("files") or ()]


def _file(described: Json) -> File:
    url = described.get("url_private") or described.get("url_private_download")
    # In a shared channel an event has only a stub, with the id.
    is_stub = described.get("file_access") == "check_file_info"
    unreadable = _ELSEWHERE if described.get("is_external") else "" if url or is_stub else _GONE
    return File(
        described.get("name") or described.get("title") or "unnamed",
        str(url or described.get("id") or ""),
        described.get("mimetype") or "",
        described.get("size"),
        unreadable,
    )


async def download(api: Api, file: File, most_bytes: int) -> bytes:
    if api.scopes is not None and SCOPE not in api.scopes:
        raise LookupError(NO_SCOPE)
    if "/" not in file.source:
        file = await _described_in_full(api, file.source)
    if not _is_file_host(url := URL(file.source), URL(api.client.base_url)):
        raise LookupError(_ELSEWHERE)
    try:
        async with api.session.get(
            url,
            headers={"Authorization": f"Bearer {api.client.token}"},
            allow_redirects=False,
            timeout=_TIMEOUT,
            proxy=api.client.proxy,
            ssl=api.ssl,
        ) as response:
            _check(response, file)
            chunks = response.content.iter_chunked(_CHUNK)
            return await read_at_most(chunks, most_bytes, response.content_length)
    except (aiohttp.ClientError, OSError) as error:
        raise Unavailable(f"Slack did not answer ({type(error).__name__})") from None


async def _described_in_full(api: Api, id: str) -> File:
    try:
        file = _file((await api.get("files.info", file=id)).get("file") or {})
    except errors.Passing as error:
        raise Unavailable(str(error)) from None
    except errors.SlackError as error:
        raise LookupError(NO_SCOPE if isinstance(error, errors.MissingScope) else _GONE) from None
    if file.unreadable or "/" not in file.source:
        raise LookupError(file.unreadable or _GONE)
    return file


def _is_file_host(url: URL, api: URL) -> bool:
    """The token goes nowhere else. A Slack on loopback serves its own files."""
    if api.host in LOOPBACK:
        return (url.scheme, url.raw_authority) == (api.scheme, api.raw_authority)
    own = "files.slack-gov.com" if api.host == "slack-gov.com" else "files.slack.com"
    return (url.scheme, url.raw_authority) == ("https", own)


def _check(response: aiohttp.ClientResponse, file: File) -> None:
    """Without the scope there is no error, but a sign-in page or a redirect to one."""
    if response.status == 429 or response.status >= 500:
        raise Unavailable(f"Slack answered HTTP {response.status}")
    if response.status in (404, 410):
        raise LookupError(_GONE)
    is_html = "html" in file.media_type or file.name.lower().endswith((".html", ".htm"))
    if response.status != 200 or (response.content_type == "text/html" and not is_html):
        raise LookupError(f"Slack refused it; the app may lack the scope {SCOPE}")
