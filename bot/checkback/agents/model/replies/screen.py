"""Looking at each of a run's responses before it is acted on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import ModelRetry, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ThinkingPart
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.tools import ToolDefinition

from checkback.agents.model.replies.habit import ReasoningHabit
from checkback.agents.model.replies.written_calls import is_written_call
from checkback.agents.model.toolset import TurnToolset
from checkback.agents.prompt import without_mark
from checkback.core.tool import GRANTED_NAMES, WAITING_FOR_APPROVAL
from checkback.core.turn import AgentFailed, Reply, ToolCall, Turn

SCRIPTED = "checkback_scripted"
"""In a response's metadata. A script's empty step is meant as silence, and is no failure."""

_WRITTEN_CALL = (
    "Your reply was not posted and no tool ran: it has a tool call written as text. "
    "Call the tool through the tool-calling interface, or answer in plain words."
)
_CUT_OFF = "_Note: this answer was cut off at the length limit._"


class Finished(Exception):
    """How a run ends. Raised, it does so without another request. `messages` are the run's."""

    def __init__(self, reply: Reply, messages: list[ModelMessage]) -> None:
        self.reply = reply
        self.messages = messages


class ReplyScreen(AbstractCapability[Any]):
    """Screens a pydantic-ai agent's responses. Sub-agents share the model, but not this."""

    def __init__(self, habit: ReasoningHabit, tools: TurnToolset) -> None:
        self._tools = tools
        self._habit = habit

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if self._tools.silence:  # only now, so that the calls made beside it have run
            raise Finished(self._tools.silence, list(request_context.messages))
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        offered = request_context.model_request_parameters.function_tools
        return screened(response, request_context.messages, offered, self._tools, self._habit)


def screened(
    response: ModelResponse,
    messages: Sequence[ModelMessage],
    offered: Sequence[ToolDefinition],
    tools: TurnToolset,
    habit: ReasoningHabit,
) -> ModelResponse:
    """An answer or tool calls. Raises `AgentFailed`, `Finished` or `ModelRetry` for all else."""
    if response.finish_reason in ("content_filter", "error"):
        refused = response.finish_reason == "content_filter"
        raise AgentFailed("the model refused" if refused else "the model's reply broke off")
    cut_off = response.finish_reason == "length"
    answer = without_mark(habit.answer_in(_as_written(response), cut_off))
    if cut_off and (response.tool_calls or not answer.strip()):
        raise AgentFailed("the model reached max_output_tokens before it had an answer")
    if silence := tools.only_silence(response.tool_calls):
        raise Finished(silence, [*messages, response])
    if response.tool_calls:
        return response
    if not answer.strip():
        if not (_has_acted(tools.turn) or SCRIPTED in (response.metadata or {})):
            raise AgentFailed("the model's reply was empty")
        raise Finished(None, list(messages))
    if is_written_call(answer, [*GRANTED_NAMES, *(tool.name for tool in offered)]):
        raise ModelRetry(_WRITTEN_CALL)
    if answer == response.text:
        return response
    others = [part for part in response.parts if not _is_text(part)]
    return replace(response, parts=[*others, TextPart(answer)])


def _has_acted(turn: Turn) -> bool:
    """Some models add nothing to a call that says it all. The bot then confirms it."""
    done = {call.name for call in turn.calls if call.ok}
    if turn.human_initiated:
        return bool(done - {"fetch_url", "run_check"})
    return bool(done & {"schedule_follow_up", "watch"}) or any(map(_asks, turn.calls))


def _asks(call: ToolCall) -> bool:
    return call.ok and WAITING_FOR_APPROVAL in call.result[:40]


def marked_if_cut_off(text: str, response: ModelResponse) -> str:
    if response.finish_reason != "length":
        return text
    in_code = sum(line.lstrip().startswith("```") for line in text.splitlines()) % 2
    return f"{text.rstrip()}…" + ("\n```" if in_code else "") + f"\n\n{_CUT_OFF}"


def _as_written(response: ModelResponse) -> str:
    """pydantic-ai splits off whatever stands between <think> tags, even where it is quoted."""
    if not any(isinstance(part, ThinkingPart) and _is_text(part) for part in response.parts):
        return response.text or ""
    return "".join(
        part.content if isinstance(part, TextPart) else f"<think>{part.content}</think>"
        for part in response.parts
        if isinstance(part, TextPart | ThinkingPart) and _is_text(part)
    )


def _is_text(part: object) -> bool:
    return isinstance(part, TextPart) or (isinstance(part, ThinkingPart) and part.id == "content")
