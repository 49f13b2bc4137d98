"""Whether unprompted work may go ahead. Asked before the turn, and again before its post."""

from collections.abc import Collection

from checkback.policy.policy import Policy
from checkback_channels.values import Destination

BLOCKED = "destination_not_allowed"
"""The one obstacle that ends work. The others hold it."""

_WHO_CAN_CHANGE = {
    "disabled": "Follow-ups are switched off. An admin can switch them on in the console, or with "
    "`checkback policy --enable`.",
    "agent_not_allowed": "This agent is not allowed to schedule follow-ups. An admin can allow it "
    "in the console, or with `checkback policy --allow-agent {agent}`.",
    BLOCKED: "Follow-ups are not allowed in {destination}. An admin can allow them in the console, "
    "or with `checkback policy --allow {destination}`.",
}


def refusal_reason(policy: Policy, destination: Destination, agents: Collection[str]) -> str | None:
    """`agents` are those whose permission it needs: none, for what code or a notification asks."""
    if not policy.allows_destination(destination):
        return BLOCKED
    if policy.paused:
        return "paused"
    return agent_refusal_reason(policy, agents)


def agent_refusal_reason(policy: Policy, agents: Collection[str]) -> str | None:
    if agents and not policy.enabled:
        return "disabled"
    return None if all(map(policy.allows_agent, agents)) else "agent_not_allowed"


def explain(reason: str, agent: str, destination: Destination) -> str:
    return _WHO_CAN_CHANGE[reason].format(agent=agent, destination=destination.name)
