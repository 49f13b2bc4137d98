"""A user's pydantic-ai agent, without the tools and servers through which it could act."""

from collections.abc import Collection
from typing import Any

import pydantic_ai

from checkback.agents.model.own_approvals import function_tools, requiring_approval
from checkback.core.turn import ToolSpec


class ConfinedAgent:
    """Has what `ModelAgent` uses of an agent. Of its function tools, only `keep` remain."""

    def __init__(self, agent: pydantic_ai.Agent[Any, Any], keep: Collection[str]) -> None:
        self._agent = agent
        self.model = agent.model
        self.system_prompt_parts = agent.system_prompt_parts
        tools = function_tools(agent)
        self.tool_names = {tool.name for tool in tools}
        self.needing_approval = requiring_approval(agent)
        self._kept = [tool for tool in tools if tool.name in keep]
        self.withheld = [
            ToolSpec(tool.name, tool.description or "", tool.tool_def.parameters_json_schema)
            for tool in tools
            if tool.name not in keep
        ]

    async def run(self, *, toolsets: list[Any], **options: Any) -> Any:
        with self._agent.override(tools=self._kept, toolsets=toolsets, native_tools=[]):
            return await self._agent.run(**options)
