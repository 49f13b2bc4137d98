"""The tool with which an agent ends an unprompted turn without a post."""

from collections.abc import Mapping
from typing import Any

from checkback.core.turn import Silence, ToolSpec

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
