"""An agent that runs on a model, through pydantic-ai."""

from typing import Any

import pydantic_ai
from pydantic_ai.exceptions import AgentRunError, ModelHTTPError, ModelQuotaExceededError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.usage import UsageLimits
from pydantic_core import to_json

from checkback.agents.model.metered import Finished, MeteredModel
from checkback.agents.model.pricing import Pricing
from checkback.agents.model.providers import build_model
from checkback.agents.model.toolset import OnlyTheTurnsTools, TurnToolset, result_for_model
from checkback.agents.prompt import own_words, render, system_line, without_mark
from checkback.core.agent import Agent
from checkback.core.turn import AgentFailed, OutOfQuota, Reply, Turn
from checkback.settings import Settings

# Other providers cache by themselves, and ignore these.
_CACHING: Any = {"anthropic_cache_tool_definitions": True, "anthropic_cache_instructions": True}
_METER_DECIDES = UsageLimits(request_limit=None)


class ModelAgent:
    """An agent function that puts a turn to a model, and runs the tools that it calls."""

    def __init__(self, agent: Agent, settings: Settings) -> None:
        self._agent: pydantic_ai.Agent[Any, Any] = agent.run or pydantic_ai.Agent(
            name=agent.id, retries=3, model_settings=_CACHING, capabilities=[OnlyTheTurnsTools()]
        )
        named = agent.model or self._agent.model or settings.model
        if named is None:
            raise settings.error("model", f"agent {agent.id!r} has no model. Set CHECKBACK_MODEL.")
        self.model = build_model(named, settings)
        self.pricing = Pricing(self.model, settings.prices)
        self._is_own = not agent.run
        self._deps = agent.deps
        self._settings = settings

    async def __call__(self, turn: Turn) -> Reply:
        tools = TurnToolset(turn)
        try:
            result = await self._agent.run(
                message_history=[*await self._system_prompts(), *_conversation(turn)],
                model=MeteredModel(self.model, self.pricing, self._settings, turn.meter, tools),
                instructions=turn.instructions,
                toolsets=[] if self._is_own else [tools],
                deps=tools if self._is_own else self._deps,
                usage_limits=_METER_DECIDES,
                infer_name=False,
            )
        except Finished as finished:
            return finished.reply
        except AgentRunError as error:
            raise _failure(error) from error
        output = result.output
        return tools.silence or without_mark(
            output if isinstance(output, str) else to_json(output).decode()
        )

    async def _system_prompts(self) -> list[ModelMessage]:
        """pydantic-ai leaves an agent's own system prompts out of a run that has a history."""
        parts = await self._agent.system_prompt_parts(deps=self._deps, model=self.model)
        return [ModelRequest(parts)] if parts else []


def _conversation(turn: Turn) -> list[ModelMessage]:
    """History first and what changes last, so that providers can cache the start."""
    # Some servers' chat templates insist that roles alternate, and that the user starts.
    messages: list[ModelMessage] = []
    heard: list[str] = []
    for line in turn.history:
        if line.source == "agent" and heard:
            messages += [_said("\n".join(heard)), ModelResponse([TextPart(own_words(line.text))])]
            heard = []
        else:
            heard.append(render(line, turn.zone))
    inputs = [render(line, turn.zone) for line in turn.inputs]
    messages.append(_said("\n".join([*heard, turn.briefing, *inputs])))
    if turn.correction:
        messages += _first_try(turn)
        messages.append(_said(system_line(turn.now, turn.zone, turn.correction.note)))
    return messages


def _first_try(turn: Turn) -> list[ModelMessage]:
    messages: list[ModelMessage] = []
    for number, call in enumerate(turn.calls):
        id = f"call{number:05}"
        messages.append(ModelResponse([ToolCallPart(call.name, dict(call.arguments), id)]))
        messages.append(ModelRequest([ToolReturnPart(call.name, result_for_model(call), id)]))
    draft = turn.correction.draft if turn.correction else None
    text = draft if isinstance(draft, str) else "(I chose to stay silent.)"
    return [*messages, ModelResponse([TextPart(text)])]


def _said(text: str) -> ModelRequest:
    return ModelRequest([UserPromptPart(text)])


def _failure(error: AgentRunError) -> AgentFailed:
    """Names the kind of fault only: a provider's message can quote the prompt."""
    if not isinstance(error, ModelHTTPError):
        return AgentFailed(type(error).__name__)
    out_of_quota = isinstance(error, ModelQuotaExceededError) or (
        error.status_code in (402, 429) and "quota" in str(error.body).lower()
    )
    return (OutOfQuota if out_of_quota else AgentFailed)(f"the model answered {error.status_code}")
