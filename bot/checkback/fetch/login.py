"""Telling a sign-in page, or a demand for credentials, from the page that was asked for."""

import re

import aiohttp
from yarl import URL

from checkback.fetch.guard import FetchError
from checkback.fetch.urls import redirect_of

_SIGN_IN_HOST = re.compile(r"(login|signin|sso|auth)\.")
_SIGN_IN_PATH = re.compile(
    r"/((service)?log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize|sessions?/new)([/.;]|$)", re.I
)
_PASSWORD_FIELD = re.compile(r"""<input\s[^<>]*type=["']?password""", re.I)


def wants_login(response: aiohttp.ClientResponse, asked: URL, body: str) -> bool:
    if response.status in (401, 407):
        return True
    # A bare 403 is also how a bucket or a CDN says that a file is not there yet.
    asks = "WWW-Authenticate" in response.headers or _PASSWORD_FIELD.search(body)
    if response.status == 403 and asks:
        return True
    try:
        ended = redirect_of(response) or response.url
    except FetchError:
        return False
    if ended.raw_host != asked.raw_host and _SIGN_IN_HOST.match(ended.raw_host or ""):
        return True
    moved = ended.path.rstrip("/") != asked.path.rstrip("/")
    return moved and bool(_SIGN_IN_PATH.search(ended.path) or _PASSWORD_FIELD.search(body))
