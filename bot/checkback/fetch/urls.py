"""Which URLs may be fetched at all, as asked for or as a redirect names them."""

import aiohttp
from yarl import URL

from checkback.fetch.guard import FetchError, canonical_host

MAX_URL_CHARACTERS = 8_000

_REDIRECTS = (301, 302, 303, 307, 308)


def parse_url(text: str, base: URL | None = None) -> URL:
    """Errors never quote the URL: an operator's may hold a token."""
    what = "The redirect's target" if base else "That"
    if len(text) > MAX_URL_CHARACTERS:
        raise FetchError(f"{what} is longer than a URL may be ({MAX_URL_CHARACTERS} characters).")
    try:
        url = base.join(URL(text)) if base else URL(text.strip())
        if url.scheme not in ("http", "https"):
            raise FetchError(f"{what} is not a URL that starts with http:// or https://.")
        if url.raw_user is not None or url.raw_password is not None:
            raise FetchError(f"{what} has a user name or password in it, and is not fetched.")
        if not url.port:
            raise ValueError("port 0")
        return url.with_host(canonical_host(url.raw_host or "")).with_fragment(None)
    except (ValueError, IndexError):
        raise FetchError(f"{what} is not a valid URL. Check its host and port.") from None


def origin(url: URL) -> tuple[str, str, int]:
    return url.scheme, url.raw_host or "", url.port or 0


def redirect_of(response: aiohttp.ClientResponse) -> URL | None:
    location = response.headers.get("Location")
    return parse_url(location, response.url) if location and response.status in _REDIRECTS else None
