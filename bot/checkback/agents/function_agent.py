"""An agent that is a user's own function, and the tool with which any agent stays silent."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from checkback.core.containment import contained
from checkback.core.turn import AgentFunction, Reply, Silence, ToolCall, ToolSpec, Turn

STAY_SILENT = ToolSpec(
    "stay_silent",
    "End this turn without posting anything. Use it when there is nothing that the thread needs "
    "to hear.",
    {
        "type": "object",
        "properties": {
            "reason": {
                "type": "string",
                "description": "What you found. Your next turn sees it, to compare with.",
            }
        },
        "additionalProperties": False,
    },
)
NOTHING_POSTED = "Nothing will be posted."


def silence_from(arguments: Mapping[str, Any]) -> Silence:
    return Silence(str(arguments.get("reason") or ""))


class FunctionAgent:
    """Runs the function contained, and gives its unprompted turns `stay_silent`."""

    def __init__(self, function: AgentFunction) -> None:
        self._function = function

    async def __call__(self, turn: Turn) -> Reply:
        silence: Silence | None = None

        async def call(name: str, arguments: Mapping[str, Any]) -> ToolCall:
            nonlocal silence
            if name != STAY_SILENT.name:
                return await turn.call(name, arguments)
            silence = silence_from(arguments)
            return ToolCall(name, arguments, NOTHING_POSTED)

        given = turn
        if not turn.human_initiated:
            given = replace(turn, tools={**turn.tools, STAY_SILENT.name: STAY_SILENT}, call=call)
        reply = await contained(f"agent {turn.agent_id}", lambda: self._function(given))
        return silence or reply
