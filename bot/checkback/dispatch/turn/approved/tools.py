"""What an approved call needs of the agent that asked for it: its tool, and a meter."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from checkback.agents.function_agent import SubAgents
from checkback.core.tool import Tool
from checkback.dispatch.turn.budget import Budget, meter_of
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.tools.agent_tools import AgentTools
from checkback_scheduler import Approval


class ToolDown(Exception):
    """The server that lends the tool does not answer now."""


@dataclass(frozen=True)
class ToolFinder:
    """Finds the tool of a call that is made outside an agent's run."""

    tools: AgentTools
    budget: Budget
    sub_agents: SubAgents

    async def find(self, builder: ResultBuilder, approval: Approval) -> Tool | None:
        """None if the agent no longer has it. Raises `ToolDown`."""
        agent = self.tools.agents.get(approval.agent)
        if agent is None:
            return None
        tools, _ = await self.tools.offered(agent, builder.context)
        found = next((each for each in tools if each.name == approval.tool), None)
        if found is None and self.tools.mcp.lends(agent.id, approval.tool):
            raise ToolDown
        return found or self.tools.brought(agent, approval.tool)

    @contextmanager
    def metered(self, builder: ResultBuilder) -> Iterator[None]:
        """Inside it, a sub-agent that the tool runs counts against the caps."""
        meter = meter_of(builder, self.budget)
        with self.sub_agents.counted_by(meter):
            yield
        if meter.used.requests:
            builder.record("called", builder.open)
