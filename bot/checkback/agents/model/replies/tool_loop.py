"""Asking a model and making its calls until it answers, for an agent that only names its model.

Such an agent uses nothing of `pydantic_ai.Agent` but this loop, and that class's graph and hooks
were half of a turn's CPU. Messages, providers and their repairs are still pydantic-ai's.
"""

from collections import Counter
from dataclasses import replace

from pydantic_ai import ModelRetry
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UnexpectedModelBehavior
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    RetryFeedbackPart,
    RetryInfo,
    ToolCallPart,
    ToolReturn,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters

from checkback.agents.model.replies.habit import ReasoningHabit
from checkback.agents.model.replies.screen import Finished, marked_if_cut_off, screened
from checkback.agents.model.toolset import RETRIES, TurnToolset


async def run(
    model: Model, messages: list[ModelMessage], tools: TurnToolset, habit: ReasoningHabit
) -> Finished:
    """The turn's meter bounds the number of requests."""
    messages = list(messages)
    mistakes: Counter[str | None] = Counter()  # in a row, by tool. None is the answer.
    while not tools.silence:
        response = await _ask(model, messages, tools)
        try:
            response = screened(response, messages, tools.definitions, tools, habit)
            if not response.tool_calls:
                answer = marked_if_cut_off(response.text or "", response)
                return Finished(answer, [*messages, response])
            parts, mistaken = await _results(response.tool_calls, tools)
        except ModelRetry as retry:
            feedback = RetryFeedbackPart(retry.message, retry=RetryInfo(cause="model_retry"))
            parts, mistaken = [feedback], {None}
        mistakes = Counter({name: mistakes[name] + 1 for name in mistaken})
        if max(mistakes.values(), default=0) > RETRIES:
            raise UnexpectedModelBehavior("the model keeps making calls that cannot be made")
        messages += [response, ModelRequest(parts)]
    return Finished(tools.silence, messages)


async def _ask(model: Model, messages: list[ModelMessage], tools: TurnToolset) -> ModelResponse:
    instructions = tools.turn.instructions
    parameters = ModelRequestParameters(
        function_tools=tools.definitions, instruction_parts=[InstructionPart(instructions)]
    )
    if isinstance(messages[-1], ModelRequest):
        messages[-1] = replace(messages[-1], instructions=instructions)
    prepared = model.prepare_messages(list(messages), parameters)
    return await model_request(
        model, prepared, model_settings=model.settings, model_request_parameters=parameters
    )


async def _results(
    calls: list[ToolCallPart], tools: TurnToolset
) -> tuple[list[ModelRequestPart], set[str | None]]:
    """In their order, with pictures after them all. Also the tools that were miscalled."""
    results: list[ModelRequestPart] = []
    pictures: list[ModelRequestPart] = []
    mistaken: set[str | None] = set()
    for call in calls:
        name, id = call.tool_name, call.tool_call_id
        if mistake := _mistake_in(call, tools):
            results.append(ToolReturnPart(name, mistake, id, outcome="retried"))
            mistaken.add(name)
        elif isinstance(result := await tools.answer(name, call.args_as_dict()), ToolReturn):
            results.append(ToolReturnPart(name, result.return_value, id))
            pictures.append(UserPromptPart(result.content or ""))
        else:
            results.append(ToolReturnPart(name, result, id))
    return results + pictures, mistaken


def _mistake_in(call: ToolCallPart, tools: TurnToolset) -> str | None:
    names = [each.name for each in tools.definitions]
    if call.tool_name not in names:
        offered = ", ".join(map(repr, sorted(names))) or "none"
        return f"Unknown tool name: {call.tool_name!r}. Available tools: {offered}"
    try:
        call.args_as_dict(raise_if_invalid=True)
    except (ValueError, AssertionError):
        return "Invalid JSON: the arguments must be one JSON object. Nothing ran."
    return None
