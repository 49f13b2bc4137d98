"""An agent that runs on a model, through pydantic-ai."""

from collections.abc import Mapping
from typing import Any, cast
from weakref import WeakKeyDictionary

import pydantic_ai
from pydantic_ai.exceptions import AgentRunError, ModelHTTPError
from pydantic_ai.messages import ModelMessage, ModelRequest
from pydantic_ai.models import Model
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import UsageLimits
from pydantic_core import to_json

from checkback.agents.counting import counting_with
from checkback.agents.model import conversation, own_approvals
from checkback.agents.model.conversation.caching import Caching, takes_marks
from checkback.agents.model.guarded import guarded, ping, ping_estimate
from checkback.agents.model.media import WithoutRefusedMedia
from checkback.agents.model.metered import MeteredModel
from checkback.agents.model.own_tools import ContainOwnTools
from checkback.agents.model.pricing import Pricing
from checkback.agents.model.providers import build_model
from checkback.agents.model.replies import tool_loop
from checkback.agents.model.replies.habit import ReasoningHabit
from checkback.agents.model.replies.screen import (
    Finished,
    ReplyScreen,
    marked_if_cut_off,
)
from checkback.agents.model.sub_agents import CountEveryModel, SubAgentModels
from checkback.agents.model.toolset import RETRIES, TurnToolset
from checkback.core.agent import Agent
from checkback.core.containment import ToolTimer
from checkback.core.outage import Fault, RequestGuard
from checkback.core.turn import AgentFailed, Meter, Reply, Turn, Usage
from checkback.settings import Settings

_METER_DECIDES = UsageLimits(request_limit=None)


class ModelAgent:
    """An agent function that puts a turn to a model, and runs the tools that it calls."""

    def __init__(self, agent: Agent, settings: Settings) -> None:
        self._habit = ReasoningHabit()
        self._agent = _pydantic_ai_agent(agent)
        named = agent.model or (self._agent and self._agent.model) or settings.model
        if named is None:
            raise settings.error("model", f"agent {agent.id!r} has no model. Set CHECKBACK_MODEL.")
        self.model = build_model(named, settings)
        self.pricing = Pricing(self.model, settings.prices)
        self._caching = Caching() if takes_marks(self.model) else None
        self._deps = agent.deps
        declared = own_approvals.requiring_approval(agent.run)
        self.own_approval_tools = {*agent.approval_tools, *declared}
        self._settings = settings
        self._sub_agents = SubAgentModels(settings)
        # For a correction to continue. A turn's runs share a meter, which ends with the turn.
        self._messages: WeakKeyDictionary[Meter, list[ModelMessage]] = WeakKeyDictionary()

    @property
    def model_name(self) -> str:
        return self.model.model_name

    @property
    def ping_estimate(self) -> Usage:
        return ping_estimate(self.pricing)

    async def ping(self, seconds: float, usual_limit: bool = False) -> tuple[Fault | None, Usage]:
        limit = self._settings.max_output_tokens if usual_limit else None
        return await ping(self.model, self.pricing, seconds, limit)

    async def own_tool_names(self) -> set[str]:
        if not self._agent:
            return set()
        return await own_approvals.tool_names(self._agent, self.model, self._deps)

    async def run_own_tool(self, name: str, arguments: Mapping[str, Any]) -> str:
        if not self._agent:
            raise LookupError(f"this agent brings no tool {name}")
        return await own_approvals.run_approved(
            self._agent, self.model, self._deps, name, arguments
        )

    async def __call__(self, turn: Turn, guard: RequestGuard | None = None) -> Reply:
        tools = TurnToolset(turn)
        metered = MeteredModel(self.model, self.pricing, self._settings, turn.meter)
        model = guarded(WithoutRefusedMedia(metered, turn.media), guard)
        model = self._caching.marking(model, turn) if self._caching else model
        try:
            with counting_with(lambda model: self._sub_agents.metered(model, turn.meter)):
                end = await self._run(model, await self._history(turn), tools)
        except Finished as early:
            end = early
        except AgentRunError as error:
            raise _failure(error) from error
        self._messages[turn.meter] = end.messages
        return end.reply

    async def _run(self, model: Model, history: list[ModelMessage], tools: TurnToolset) -> Finished:
        if not self._agent:
            return await tool_loop.run(model, history, tools, self._habit)
        result = await self._agent.run(
            message_history=history,
            model=model,
            instructions=tools.turn.instructions,
            toolsets=[tools],
            capabilities=self._for_an_existing_agent(tools),
            deps=self._deps,
            usage_limits=_METER_DECIDES,
            infer_name=False,
        )
        if isinstance(result.output, str):
            answer = marked_if_cut_off(result.output, result.response)
        else:
            answer = to_json(result.output).decode()
        return Finished(tools.silence or answer, result.all_messages())

    def _for_an_existing_agent(self, tools: TurnToolset) -> list[Any]:
        timer = ToolTimer(self._settings.turn_timeout_seconds, self._settings.tool_timeout_seconds)
        screen = ReplyScreen(self._habit, tools)
        ask_first = own_approvals.AskFirst(tools.turn, self.own_approval_tools)
        return [screen, ask_first, ContainOwnTools(tools.turn, timer), CountEveryModel()]

    async def _history(self, turn: Turn) -> list[ModelMessage]:
        so_far = self._messages.get(turn.meter) if turn.correction else None
        marked = self._caching is not None
        so_far = so_far or [*await self._system_prompts(), *conversation.opening(turn, marked)]
        return conversation.corrected(so_far, turn, turn.correction) if turn.correction else so_far

    async def _system_prompts(self) -> list[ModelMessage]:
        """pydantic-ai leaves an agent's own system prompts out of a run that has a history."""
        if not self._agent:
            return []
        parts = await self._agent.system_prompt_parts(deps=self._deps, model=self.model)
        return [ModelRequest(parts)] if parts else []


def _pydantic_ai_agent(agent: Agent) -> pydantic_ai.Agent[Any, Any] | None:
    """None where `tool_loop` will do. An application's own model object may need all of a run.

    It can be set to answer in the background, or have connections from another event loop.
    """
    if agent.run or isinstance(agent.model, str | FunctionModel | None):
        return cast("pydantic_ai.Agent[Any, Any] | None", agent.run)
    return pydantic_ai.Agent(name=agent.id, retries=RETRIES)


def _failure(error: AgentRunError) -> AgentFailed:
    """Names the kind of fault only: a provider's message can quote the prompt."""
    if not isinstance(error, ModelHTTPError):
        return AgentFailed(type(error).__name__)
    return AgentFailed(f"the model answered {error.status_code}")
