"""A check that the settings describe: one GET to a fixed host, with secret headers."""

import json
import re
from typing import Any
from urllib.parse import quote

from yarl import URL

from checkback.core.tool import ToolError
from checkback.fetch.fetcher import Fetcher, Page
from checkback.settings import variables
from checkback.settings.declared import PLACEHOLDER, CheckSettings


class HttpCheck:
    """Runs one of `[[checks]]` that has a `url`."""

    def __init__(self, settings: CheckSettings) -> None:
        self._settings = settings
        self._url = settings.url or ""
        # A fetcher of its own: the host may be a private one, which `fetch_url` must not reach.
        self._fetcher = Fetcher([URL(self._url).raw_host or ""])

    async def run(self, argument: str) -> str:
        headers = self._settings.headers
        page = await self._fetcher.get(
            self._address(argument), variables.fill_in(headers), follow_redirects=False
        )
        if not 200 <= page.status < 300:
            refused = page.wants_login or page.status == 403
            hint = " Its credentials may have expired." if refused else ""
            raise ToolError(f"The service answered HTTP {page.status}.{hint}")
        path = self._settings.json_path
        return variables.without_secrets(_pick(page, path) if path else page.text, headers)

    async def close(self) -> None:
        await self._fetcher.close()

    def _address(self, argument: str) -> str:
        if PLACEHOLDER in self._url and not argument:
            raise ToolError(f"The check {self._settings.name} needs an argument.")
        # Encoding leaves dots alone, and some servers decode a slash before they route.
        if {".", ".."} & set(re.split(r"[/\\;]", argument)):
            raise ToolError("The argument cannot be a relative path.")
        return self._url.replace(PLACEHOLDER, quote(argument, safe="", errors="replace"))


def _pick(page: Page, path: str) -> str:
    """`runs.0.state`, or `$.runs[0].state`."""
    try:
        value: Any = json.loads(page.body)
    except (ValueError, RecursionError):
        problem = "is too large" if page.truncated else "is not JSON"
        raise ToolError(f"The service's answer {problem}.") from None
    try:
        for step in re.findall(r"[^.\[\]]+", path.removeprefix("$")):
            value = value[int(step)] if isinstance(value, list) else value[step]
    except (LookupError, TypeError, ValueError):
        raise ToolError(f"The service's answer has nothing at {path}.") from None
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
