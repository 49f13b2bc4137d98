"""Agents: async functions of a turn. pydantic-ai is imported only when a model is named."""

import os
from typing import cast

from checkback.agents.function_agent import FunctionAgent
from checkback.core.agent import Agent
from checkback.core.turn import AgentFunction
from checkback.settings import Settings

# Checkback calls nothing that the operator did not configure.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")


def is_rule_based(agent: Agent, settings: Settings) -> bool:
    return not (agent.run or agent.model or settings.model)


def is_pydantic_ai(agent: Agent) -> bool:
    """Whether its `run` is an existing pydantic-ai agent, which may bring tools of its own."""
    return agent.run is not None and not callable(agent.run)


def agent_function(agent: Agent, settings: Settings) -> AgentFunction:
    if callable(agent.run):
        return FunctionAgent(cast(AgentFunction, agent.run), settings)
    if not is_rule_based(agent, settings):
        from checkback.agents.model.model_agent import ModelAgent

        return ModelAgent(agent, settings)
    if settings.model_base_url:
        raise settings.error("model", "a model server is set but no model. Set CHECKBACK_MODEL.")
    from checkback.agents.rules.agent import rule_based_agent

    return rule_based_agent
