"""Gathering an agent's tools for one thread: its own, its channel's, and those of MCP servers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, cast

from pydantic import Field

from checkback.core.agent import Agent
from checkback.core.context import ToolContext
from checkback.core.tool import GRANTED_NAMES, Tool, ToolError, tool
from checkback.core.turn import AgentFunction, BringsTools, ToolSpec
from checkback.dispatch.turn.turn_context import TurnContext
from checkback.messaging.running_channels import RunningChannels
from checkback.proactivity.watch_tools import RUN_CHECK
from checkback.text import suggest
from checkback.tools.mcp.servers import McpServers
from checkback.watches.watches import Watches
from checkback_channels.values import Lookup, Unavailable


def own_tools(agent: Agent, built_in: Mapping[str, Tool]) -> list[Tool]:
    """Raises ValueError for a name that means no tool."""
    tools = []
    for item in agent.tools:
        if isinstance(item, str) and item not in built_in:
            granted = item in GRANTED_NAMES
            hint = "The policy grants it; remove it here." if granted else suggest(item, built_in)
            raise ValueError(f"there is no built-in tool {item!r}. {hint}")
        found = built_in[item] if isinstance(item, str) else item
        tools.append(found if isinstance(found, Tool) else tool(found))
    names = [*GRANTED_NAMES, *(found.name for found in tools)]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"the name {name!r} is taken. Rename yours with tool(f, name=...).")
    return tools


def _lookup_tool(lookup: Lookup) -> Tool:
    async def look_up(context: ToolContext, value: str) -> str:
        try:
            return await lookup.run(context.thread, value)
        except (LookupError, Unavailable) as error:
            raise ToolError(str(error)) from None

    look_up.__annotations__["value"] = Annotated[str, Field(alias=lookup.argument)]
    return tool(look_up, name=lookup.name, description=lookup.description)


class AgentTools:
    """Knows each agent's tools, but for those that the policy grants."""

    def __init__(
        self,
        agents: Mapping[str, Agent],
        tools: Mapping[str, list[Tool]],
        functions: Mapping[str, AgentFunction],
        channels: RunningChannels,
        mcp: McpServers,
        watches: Watches,
    ) -> None:
        """The first three are by agent id."""
        self.agents = agents
        self.mcp = mcp
        self._tools = tools
        self._watches = watches
        self._bringing = {
            id: cast(BringsTools, function)
            for id, function in functions.items()
            if agents[id].run and isinstance(function, BringsTools)
        }
        self._channel_tools = {
            name: [_lookup_tool(lookup) for lookup in channel.tools()]
            for name, channel in channels.items()
        }

    async def offered(self, agent: Agent, context: TurnContext) -> tuple[list[Tool], str]:
        """Those that work now, and what to tell the agent of those that do not."""
        lent, advice = await self.mcp.tools_for(agent.id)
        tools = self._tools[agent.id] + self._channel_tools[context.channel.name] + lent
        if self._watches.checks.checks_for(context.claim.thread.id, context.destination):
            tools = [RUN_CHECK, *tools]
        return [_marked(each, agent) for each in tools], advice

    def brought(self, agent: Agent, name: str) -> Tool | None:
        """One of a pydantic-ai agent's own, as a tool that needs approval."""
        function = self._bringing.get(agent.id)
        if function is None:
            return None

        async def run(_: ToolContext, arguments: Mapping[str, Any]) -> str:
            return await function.run_own_tool(name, arguments)

        return Tool(ToolSpec(name, "", {}), run, needs_approval=True)

    def brought_for_approval(self, agent: Agent, offered: list[Tool]) -> list[Tool]:
        function = self._bringing.get(agent.id)
        names = set(function.own_approval_tools if function else ()) - {t.name for t in offered}
        own = (name for name in sorted(names) if not self.mcp.lends(agent.id, name))
        return [found for name in own if (found := self.brought(agent, name))]


def _marked(given: Tool, agent: Agent) -> Tool:
    if given.name in agent.people_only_tools:
        given = replace(given, people_only=True)
    return replace(given, needs_approval=True) if given.name in agent.approval_tools else given
