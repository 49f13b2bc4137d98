"""Whether each model answers, and can call the tool that schedules."""

import asyncio
from collections.abc import Mapping
from typing import TYPE_CHECKING

from checkback.agents import agent_function, is_rule_based
from checkback.cli.doctor.finding import Finding, fault, ok, warning
from checkback.core.agent import Agent
from checkback.settings import Settings, SettingsError

if TYPE_CHECKING:
    from checkback.agents.model.model_agent import ModelAgent

_KEY = "Set a working key in .env: the provider's own, or CHECKBACK_MODEL_API_KEY for your server."
_FIXES = {
    400: "Choose a model that supports tool calls, and check that its server has them turned on.",
    401: _KEY,
    402: "Add credit or raise the quota with the provider.",
    403: _KEY,
    404: "Check the name in CHECKBACK_MODEL. CHECKBACK_MODEL_BASE_URL, if set, often ends in /v1.",
    429: "Add credit or raise the rate limit with the provider.",
}
_NETWORK = "Check the network, the provider's status, and CHECKBACK_MODEL_BASE_URL if it is set."


async def examine(agents: Mapping[str, Agent], settings: Settings) -> list[Finding]:
    found = []
    distinct: dict[tuple[str, str], ModelAgent] = {}
    if settings.fallback_model:
        agents = {**agents, "the fallback": Agent(model=settings.fallback_model)}
    for id, agent in agents.items():
        subject = f"Model of {id}"
        try:
            function = agent_function(agent, settings)
        except SettingsError as error:
            found.append(fault(subject, "the bot would not start", str(error)))
            continue
        if callable(agent.run):
            found.append(ok(subject, "your own function, which is not tried"))
        elif is_rule_based(agent, settings):
            detail = "none, so the rule-based agent answers, which knows only set phrases"
            found.append(warning(subject, detail, "Set CHECKBACK_MODEL, with its provider's key."))
        else:
            on_model: ModelAgent = function  # type: ignore[assignment]
            distinct[on_model.model.system, on_model.model.model_name] = on_model
    for findings in await asyncio.gather(*(_try(one, settings) for one in distinct.values())):
        found += findings
    return found


async def _try(agent: "ModelAgent", settings: Settings) -> list[Finding]:
    from checkback.agents.model.probe import ProbeFailed, calls_tools

    name = agent.model.model_name
    subject = f"Model {name}"
    try:
        called = await calls_tools(agent.model, settings)
    except ProbeFailed as error:
        return [fault(subject, str(error), _FIXES.get(error.status, _NETWORK))]
    if not called:
        detail = "it answers, but did not call a tool when told to, so it may never schedule"
        return [fault(subject, detail, _FIXES[400])]
    found = [ok(subject, "answers and calls tools")]
    if not (agent.pricing.output_rate or name in settings.prices):
        detail = "its price is unknown, so only the caps on tokens and requests hold"
        fix = f'Under [prices."{name}"], set input and output in dollars for a million tokens.'
        found.append(warning(subject, detail, fix))
    return found
