"""The agent that serves when no model is named."""

from checkback.agents.rules.agent import rule_based_agent

__all__ = ["rule_based_agent"]
