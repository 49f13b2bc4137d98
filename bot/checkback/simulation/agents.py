"""A simulation's agents: the bot's own, with the chosen model and stand-ins for their tools."""

from dataclasses import replace

from checkback.agents import is_pydantic_ai
from checkback.core.agent import Agent
from checkback.core.tool import Tool, tool
from checkback.core.turn import ToolSpec
from checkback.settings import Settings
from checkback.settings.declared import McpServerSettings
from checkback.simulation.scenario import ModelChoice, Scenario
from checkback.simulation.script import scripted_model
from checkback.simulation.world import World
from checkback.text import suggest
from checkback.tools.mcp.names import for_models


class SimulatedAgents:
    """Adapts each of a bot's agents, so that none can act on the real world."""

    def __init__(
        self, scenario: Scenario, choice: ModelChoice, world: World, settings: Settings
    ) -> None:
        if choice == "script" and not scenario.script:
            raise scenario.error("script", "There is none. Add one, or choose another model.")
        self._scenario = scenario
        self._choice = choice
        self._world = world
        self._settings = settings
        self._script = scripted_model(scenario.script) if choice == "script" else None
        self._own_tools: set[str] = set()

    def staged(self, agent: Agent) -> Agent:
        own = [item if isinstance(item, Tool | str) else tool(item) for item in agent.tools]
        tools = [*map(self._made_safe, own), *self._lent_by_mcp(agent)]
        if is_pydantic_ai(agent):
            agent, withheld = self._confined(agent)
            tools += map(self._world.stand_in, withheld)
        tools += map(self._world.described, self._scenario.tools)
        by_name = {item if isinstance(item, str) else item.name: item for item in tools}
        return self._with_model(replace(agent, tools=list(by_name.values())))

    def check_real_tools(self) -> None:
        for name in self._scenario.real_tools:
            if name not in self._own_tools:
                hint = suggest(name, self._own_tools)
                raise self._scenario.error("real_tools", f"The bot has no tool {name!r}. {hint}")

    def _with_model(self, agent: Agent) -> Agent:
        if self._choice == "configured":
            return agent
        if self._choice == "rules":
            return replace(agent, model=None, run=None)
        return replace(agent, model=self._script, run=None if callable(agent.run) else agent.run)

    def _made_safe(self, item: Tool | str) -> Tool | str:
        if isinstance(item, str):  # built in, so it reads through the world's fetcher
            return item
        self._own_tools.add(item.name)
        real = item.name in self._scenario.real_tools
        return item if real else replace(item, run=self._world.stand_in(item.spec).run)

    def _lent_by_mcp(self, agent: Agent) -> list[Tool]:
        """By name alone: only the server knows their parameters."""
        return [
            self._mcp_stand_in(server, name)
            for server in self._settings.mcp_servers
            if agent.id in server.agents
            for name in server.allowed_tools
        ]

    def _mcp_stand_in(self, server: McpServerSettings, name: str) -> Tool:
        """The world knows it by the server's name for it, and the model as it would in `serve`."""
        spec = ToolSpec(name, "", {"type": "object", "properties": {}})
        stand_in = self._world.stand_in(
            spec, name in server.people_only_tools, name in server.approval_tools
        )
        return replace(stand_in, spec=replace(spec, name=for_models(name)))

    def _confined(self, agent: Agent) -> tuple[Agent, list[ToolSpec]]:
        from checkback.agents.model.confined import ConfinedAgent

        confined = ConfinedAgent(agent.run, keep=self._scenario.real_tools)
        self._own_tools |= confined.tool_names
        asking = [*agent.approval_tools, *confined.needing_approval]
        return replace(agent, run=confined, approval_tools=asking), confined.withheld
