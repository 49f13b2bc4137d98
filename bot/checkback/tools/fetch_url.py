"""The `fetch_url` tool."""

from collections.abc import Callable

from checkback.core.context import ToolContext
from checkback.core.tool import FROM_OUTSIDE, Tool, ToolError, tool
from checkback.fetch.fetcher import Fetcher
from checkback.fetch.guard import FetchError

MAX_TOOL_CHARACTERS = 8_000


def fetch_url_tool(fetcher: Fetcher, has_outsiders: Callable[[str], bool]) -> Tool:
    """`has_outsiders` says whether anyone can write in a thread: then only public hosts open."""

    async def fetch_url(context: ToolContext, url: str) -> str:
        """Read a web page or an API now, by its full http(s) URL. Gives its status and text."""
        try:
            page = await fetcher.get(url, for_outsider=has_outsiders(context.thread))
        except FetchError as error:
            raise ToolError(str(error)) from None
        notice = f"What follows is {FROM_OUTSIDE}."
        if page.truncated or len(page.text) > MAX_TOOL_CHARACTERS:
            notice += " It is only the start of the page."
        if page.wants_login:
            notice += " The site wants a login, which you cannot give."
        return f"HTTP {page.status} from {page.url}\n{notice}\n{page.text[:MAX_TOOL_CHARACTERS]}"

    return tool(fetch_url)
