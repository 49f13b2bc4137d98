"""The tools that MCP servers lend to agents. The SDK is imported only if a server is configured."""

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING

from checkback.core.tool import GRANTED_NAMES, Tool
from checkback.settings import Settings
from checkback.text import suggest

if TYPE_CHECKING:
    from checkback.tools.mcp.server import McpServer


class McpServers:
    """All the configured servers, and which agent may use each."""

    def __init__(self, settings: Settings, agent_ids: Collection[str]) -> None:
        self._settings = settings
        self._servers: list[McpServer] = []
        for index, declared in enumerate(settings.mcp_servers):
            from checkback.tools.mcp import server

            for id in set(declared.agents) - set(agent_ids):
                problem = f"there is no agent {id!r}. {suggest(id, agent_ids)}"
                raise settings.error(f"mcp_servers[{index}].agents", problem)
            self._servers.append(server.McpServer(declared))

    def add_names(self, agent: str, taken: Collection[str]) -> set[str]:
        """All of the agent's tool names. Raises SettingsError if one would mean two tools."""
        names = set(taken)
        for server in self._of(agent):
            for name in server.tool_names:
                if name in names or name in GRANTED_NAMES:
                    problem = f"agent {agent!r} already has a tool {name!r}. Remove one."
                    raise self._settings.error(f"MCP server {server.name!r}, tools", problem)
                names.add(name)
        return names

    async def tools_for(self, agent: str) -> tuple[list[Tool], str]:
        """Those that work now, and what to tell the agent of those that do not."""
        servers = self._of(agent)
        offers = await asyncio.gather(*(server.tools() for server in servers))
        tools = [tool for offer in offers for tool in offer]
        missing = {name for s in servers for name in s.tool_names} - {t.name for t in tools}
        advice = (
            f"These tools are unavailable in this turn: {', '.join(sorted(missing))}. "
            "If you need one, say so; do not guess its result."
        )
        return tools, advice if missing else ""

    def lends(self, agent: str, tool: str) -> bool:
        """Whether or not its server is up."""
        return any(tool in server.tool_names for server in self._of(agent))

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers))

    def _of(self, agent: str) -> "list[McpServer]":
        return [server for server in self._servers if agent in server.settings.agents]
