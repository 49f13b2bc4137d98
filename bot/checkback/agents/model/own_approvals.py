"""Approval for the tools that an existing pydantic-ai agent brings with it.

Only pydantic-ai can reach into a toolset, and only during a run. So an approved call is made in a
run of its own, which resumes at that call and ends before its first request to a model.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import pydantic_ai
from pydantic_ai import DeferredToolRequests, DeferredToolResults, RunContext, ToolDenied
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    RetryPromptPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import FunctionToolset

from checkback.core.containment import THREADS
from checkback.core.tool import ToolError, as_needing_approval
from checkback.core.turn import Turn

_CALL_ID = "approved"


class AskFirst(AbstractCapability[Any]):
    """Turns a call into a request: for the named tools, and for any that pydantic-ai defers."""

    def __init__(self, turn: Turn, names: Collection[str]) -> None:
        self._turn = turn
        self._names = set(names) - set(turn.tools)

    async def prepare_tools(
        self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]
    ) -> list[ToolDefinition]:
        return [self._marked(each) if each.name in self._names else each for each in tool_defs]

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Any,
        handler: Any,
    ) -> Any:
        return await (self._ask(call) if call.tool_name in self._names else handler(args))

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        """To pydantic-ai each is denied, in words that say what really became of it."""
        results = DeferredToolResults()
        for call in requests.approvals:
            results.approvals[call.tool_call_id] = ToolDenied(await self._ask(call))
        return results if requests.approvals else None

    async def _ask(self, call: ToolCallPart) -> str:
        ask = self._turn.call_own or self._turn.call
        made = await ask(call.tool_name, call.args_as_dict())
        return made.result if made.ok else f"Error: {made.result}"

    def _marked(self, definition: ToolDefinition) -> ToolDefinition:
        return replace(definition, description=as_needing_approval(definition.description or ""))


class _Ended(Exception):
    def __init__(self, request: ModelRequestContext) -> None:
        self.request = request


class _AskNoModel(AbstractCapability[Any]):
    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        raise _Ended(request_context)


def function_tools(agent: Any) -> list[pydantic_ai.Tool[Any]]:
    """The tools that can be listed without a run."""
    toolsets = getattr(agent, "toolsets", ())
    return [
        t for each in toolsets if isinstance(each, FunctionToolset) for t in each.tools.values()
    ]


def requiring_approval(agent: Any) -> set[str]:
    return {tool.name for tool in function_tools(agent) if tool.requires_approval}


async def tool_names(agent: pydantic_ai.Agent[Any, Any], model: Model, deps: Any) -> set[str]:
    """Of all that a run would offer its model."""
    request = await _until_a_request(agent, model, deps, [ModelRequest.user_text_prompt("List.")])
    return {each.name for each in request.model_request_parameters.function_tools}


async def run_approved(
    agent: pydantic_ai.Agent[Any, Any],
    model: Model,
    deps: Any,
    name: str,
    arguments: Mapping[str, Any],
) -> str:
    history: list[ModelMessage] = [
        ModelRequest.user_text_prompt("Make the approved call."),
        ModelResponse([ToolCallPart(name, dict(arguments), _CALL_ID)]),
    ]
    approved = DeferredToolResults(approvals={_CALL_ID: True})
    with pydantic_ai.Agent.using_thread_executor(THREADS):
        request = await _until_a_request(agent, model, deps, history, approved)
    for part in (part for message in request.messages for part in message.parts):
        if isinstance(part, RetryPromptPart) and part.tool_call_id == _CALL_ID:
            raise ToolError(part.model_response())
        if isinstance(part, ToolReturnPart) and part.tool_call_id == _CALL_ID:
            if part.outcome != "success":
                raise ToolError(part.model_response_str())
            return part.model_response_str()
    return ""


async def _until_a_request(
    agent: pydantic_ai.Agent[Any, Any],
    model: Model,
    deps: Any,
    history: list[ModelMessage],
    results: DeferredToolResults | None = None,
) -> ModelRequestContext:
    try:
        await agent.run(
            message_history=history,
            deferred_tool_results=results,
            model=model,
            deps=deps,
            toolsets=[],
            capabilities=[_AskNoModel()],
            infer_name=False,
        )
    except _Ended as ended:
        return ended.request
    raise ToolError("The tool deferred its call again.")
