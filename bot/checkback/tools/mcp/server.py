"""One MCP server: a connection that turns share, made again whenever it has broken."""

import asyncio
import logging
import os
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from checkback.core.context import ToolContext
from checkback.core.tool import FROM_OUTSIDE, InDoubt, Tool, ToolError
from checkback.core.turn import ToolSpec
from checkback.settings import variables
from checkback.settings.declared import McpServerSettings
from checkback.tools.mcp import results, schemas
from checkback.tools.mcp.names import for_models

log = logging.getLogger("checkback")

# How long a turn waits for the list of tools: at first, and once the server has let it down.
_PATIENCE_SECONDS = 15
_PATIENCE_AFTER_A_HANG_SECONDS = 1


class McpServer:
    """Lists and calls one server's tools. While the server is down, it offers none."""

    def __init__(self, settings: McpServerSettings) -> None:
        self.settings = settings
        self.name = settings.name
        self.tool_names = [for_models(name) for name in settings.allowed_tools]
        self._client: Client | None = None
        self._holding: asyncio.Task[None] | None = None
        self._listing: asyncio.Task[list[Tool]] | None = None
        self._hung = False
        self.trouble = ""
        self.adapted: dict[str, str] = {}
        self.withheld: dict[str, str] = {}
        """With `adapted`, by a tool's name: what became of its schema, and why."""

    async def tools(self) -> list[Tool]:
        """Empty while the server is down. Each turn asks anew, which finds a dead connection."""
        if self._listing is None or self._listing.done():
            self._listing = asyncio.create_task(self._list_or_report())
        listing = self._listing
        patience = _PATIENCE_AFTER_A_HANG_SECONDS if self._hung else _PATIENCE_SECONDS
        await asyncio.wait([listing], timeout=patience)
        if not listing.done():
            self._hung = True
            return []
        return listing.result()

    async def close(self) -> None:
        await _end(self._listing)
        await self._disconnect()

    async def _list_or_report(self) -> list[Tool]:
        try:
            async with asyncio.timeout(self.settings.timeout_seconds):
                offered = await self._list_reconnecting()
        except Exception as error:
            self._hung = isinstance(error, TimeoutError)
            self._report(f"is unavailable ({_kind(error)})")
            await self._disconnect()
            return []
        self._hung = False
        allowed = self.settings.allowed_tools
        unknown = [name for name in allowed if name not in offered]
        self._report(f"has no tool {', '.join(unknown)}" if unknown else "")
        tools = [self._tool(offered[name]) for name in allowed if name in offered]
        return [tool for tool in tools if tool]

    async def _list_reconnecting(self) -> dict[str, types.Tool]:
        if self._client:
            with suppress(Exception):
                return await _list(self._client)
        await self._disconnect()
        ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._holding = asyncio.create_task(self._hold_connection(ready))
        return await _list(await ready)

    async def _hold_connection(self, ready: "asyncio.Future[Client]") -> None:
        """The SDK needs one task to open and close it, and cancels that task when it breaks."""
        try:
            async with AsyncExitStack() as stack:
                self._client = await stack.enter_async_context(await self._new_client(stack))
                ready.set_result(self._client)
                await asyncio.Event().wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
        finally:
            self._client = None

    async def _new_client(self, stack: AsyncExitStack) -> Client:
        settings = self.settings
        if settings.url is None:
            command, *args = settings.command
            env = variables.fill_in(settings.env)
            # What it prints may quote people or its secrets, so it stays out of our log.
            unread = stack.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115
            server = StdioServerParameters(command=command, args=args, env=env)
            return _lenient_client(stdio_client(server, errlog=unread))
        http = httpx2.AsyncClient(headers=variables.fill_in(settings.headers), timeout=None)
        await stack.enter_async_context(http)
        return _lenient_client(streamable_http_client(settings.url, http_client=http))

    async def _disconnect(self) -> None:
        await _end(self._holding)

    def _tool(self, offered: types.Tool) -> Tool | None:
        name = offered.name
        try:
            adapted = schemas.adapt(offered.input_schema)
        except schemas.Unusable as why:
            if self.withheld.get(name) != str(why):
                words = "the MCP server %s: %s is withheld, since %s"
                log.warning(words, self.name, name, str(why))
            self.withheld[name] = str(why)
            return None
        self.withheld.pop(name, None)
        if adapted.changes:
            self.adapted[name] = "; ".join(adapted.changes)
        spec = ToolSpec(for_models(name), offered.description or "", adapted.schema)
        people_only = name in self.settings.people_only_tools
        needs_approval = name in self.settings.approval_tools
        return Tool(spec, partial(self._call, name, adapted), people_only, needs_approval)

    async def _call(
        self, name: str, adapted: schemas.Adapted, _: ToolContext, arguments: Mapping[str, Any]
    ) -> str:
        """Never tried twice: the first try may have had its effect."""
        if self._client is None:
            raise ToolError(f"The server {self.name} is unavailable.")
        try:
            result = await self._client.call_tool(
                name, adapted.for_server(arguments), self.settings.timeout_seconds
            )
        except Exception as error:
            raise self._explain(error) from None
        text = self._from_outside(results.text_of(result))
        if result.is_error:
            raise ToolError(text)
        return text

    def _explain(self, error: Exception) -> ToolError:
        doubt = (
            f"The server {self.name} gave no usable answer ({_kind(error)}). "
            "The call may or may not have had its effect."
        )
        if not isinstance(error, MCPError):
            return InDoubt(doubt)
        message = self._from_outside(results.text_of_error(error.error))
        refused = error.error.code == types.INVALID_PARAMS
        return ToolError(message) if refused else InDoubt(f"{doubt} {message}")

    def _from_outside(self, text: str) -> str:
        text = variables.without_secrets(text, self.settings.headers | self.settings.env)
        return f"What follows is {FROM_OUTSIDE}.\n{text}"

    def _report(self, trouble: str) -> None:
        if trouble and trouble != self.trouble:
            log.warning("the MCP server %s %s", self.name, trouble)
        self.trouble = trouble


def _lenient_client(transport: Any) -> Client:
    """A result that departs from its tool's output schema is still worth reading."""
    return Client(transport, middleware=[_complete_schemas], validate_tool_results=False)


async def _complete_schemas(message: Any, call_next: Any) -> Any:
    """The SDK refuses the whole list for one tool whose schema does not say `object`."""
    result = await call_next(message)
    if message.method == "tools/list":
        for tool in result.get("tools", ()):
            given = tool.get("inputSchema") or {}
            stated = {keyword: value for keyword, value in given.items() if value is not None}
            tool["inputSchema"] = {"type": "object"} | stated
    return result


async def _list(client: Client) -> dict[str, types.Tool]:
    tools: dict[str, types.Tool] = {}
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor, cache_mode="bypass")
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            return tools


async def _end(task: "asyncio.Task[Any] | None") -> None:
    if task:
        if not task.cancelling():  # a second cancel would cut its clean-up short
            task.cancel()
        await asyncio.wait([task])


def _kind(error: BaseException) -> str:
    """Not its message, which may quote a header."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return type(error).__name__
