"""A user's pydantic-ai agent, without the tools and servers through which it could act."""

from collections.abc import Collection
from typing import Any

import pydantic_ai
from pydantic_ai.toolsets import FunctionToolset

from checkback.core.turn import ToolSpec


class ConfinedAgent:
    """Has what `ModelAgent` uses of an agent. Of its function tools, only `keep` remain."""

    def __init__(self, agent: pydantic_ai.Agent[Any, Any], keep: Collection[str]) -> None:
        self._agent = agent
        self.model = agent.model
        self.system_prompt_parts = agent.system_prompt_parts
        toolsets = [found for found in agent.toolsets if isinstance(found, FunctionToolset)]
        tools = [tool for toolset in toolsets for tool in toolset.tools.values()]
        self.tool_names = {tool.name for tool in tools}
        self.needing_approval = {tool.name for tool in tools if tool.requires_approval}
        self._kept = [tool for tool in tools if tool.name in keep]
        self.withheld = [
            ToolSpec(tool.name, tool.description or "", tool.tool_def.parameters_json_schema)
            for tool in tools
            if tool.name not in keep
        ]

    async def run(self, *, toolsets: list[Any], **options: Any) -> Any:
        with self._agent.override(tools=self._kept, toolsets=toolsets, native_tools=[]):
            return await self._agent.run(**options)
