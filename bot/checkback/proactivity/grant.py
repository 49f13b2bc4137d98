"""Who is granted the follow-up tools."""

from checkback.core.tool import Tool
from checkback.policy import gate
from checkback.policy.policy import Policy
from checkback.proactivity.tools import FOLLOW_UP_TOOLS
from checkback.proactivity.watch_tools import WATCH


def maybe_grant_schedule_follow_up_tool(
    tools: list[Tool], agent_id: str, policy: Policy
) -> list[Tool]:
    """The agent's tools, with the follow-up tools if the policy lets it come back."""
    return (
        tools
        if gate.agent_refusal_reason(policy, [agent_id])
        else [*tools, *FOLLOW_UP_TOOLS, WATCH]
    )
