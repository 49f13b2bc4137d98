"""A model that answers from a script, and the switch that forbids every real one."""

import re
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    RetryPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import (
    CompletedStreamedResponse,
    ModelRequestParameters,
    StreamedResponse,
    override_allow_model_requests,
)
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from checkback.agents.model import media
from checkback.agents.model.replies.screen import SCRIPTED
from checkback.agents.silence import STAY_SILENT
from checkback.core.turn import Silence
from checkback.text import one_line

_CHARACTERS_A_TOKEN = 4
# A turn's inputs share a message with what came before them, and follow the system's briefing.
_SYSTEM_ENTRY = re.compile(r"^\[[^\]\n]* · system\].*(?:\n .*)*\n?", re.MULTILINE)


class Call:
    """A step that calls a tool: `Call("schedule_follow_up", instruction=…, delay_minutes=2)`."""

    def __init__(self, tool: str, /, **arguments: Any) -> None:
        self.tool = tool
        self.arguments = arguments


Step = str | Call | Silence


@dataclass(frozen=True)
class Prompt:
    """What the model was sent."""

    text: str
    """All of it, with the instructions."""
    latest: str
    """The turn's inputs, or a tool's result."""
    after: str | None
    """The tool whose result that is."""
    tools: Sequence[str]


class ScriptedModel(FunctionModel):
    """Answers each request with its next step. When those are used up, it asks `otherwise`."""

    def __init__(self, *steps: Step, otherwise: Callable[[Prompt], Step] | None = None) -> None:
        super().__init__(self._answer, model_name="script")
        self.steps = deque(steps)
        self.prompts: deque[Prompt] = deque(maxlen=1000)
        self._otherwise = otherwise

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncGenerator[StreamedResponse]:
        response = await self.request(messages, model_settings, model_request_parameters)
        yield CompletedStreamedResponse(
            response, model_request_parameters=model_request_parameters, replay_events=True
        )

    async def _answer(self, messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        self.prompts.append(prompt := _prompt(messages, info))
        part = _part(self._next_step(prompt), f"step{len(messages)}")
        written = part.content if isinstance(part, TextPart) else part.args_as_json_str()
        offered = [(tool.description, tool.parameters_json_schema) for tool in info.function_tools]
        usage = RequestUsage(
            input_tokens=(len(prompt.text) + len(str(offered))) // _CHARACTERS_A_TOKEN,
            output_tokens=len(written) // _CHARACTERS_A_TOKEN + 1,
        )
        return ModelResponse([part], usage=usage, metadata={SCRIPTED: True})

    def _next_step(self, prompt: Prompt) -> Step:
        if self.steps:
            return self.steps.popleft()
        if self._otherwise is None:
            raise AssertionError(f"the script has no step left for: {one_line(prompt.latest, 200)}")
        return self._otherwise(prompt)


def forbid_real_models() -> AbstractContextManager[None]:
    """Inside it, a request to any provider or model server raises before it is sent."""
    return override_allow_model_requests(False)


def _prompt(messages: list[ModelMessage], info: AgentInfo) -> Prompt:
    parts = [part for message in messages for part in message.parts]
    texts = [_words(getattr(part, "content", None) or getattr(part, "args", "")) for part in parts]
    after = parts[-1].tool_name if isinstance(parts[-1], ToolReturnPart | RetryPromptPart) else None
    tools = [tool.name for tool in info.function_tools]
    latest = texts[-1] if after else _SYSTEM_ENTRY.split(texts[-1])[-1] or texts[-1]
    return Prompt("\n".join([info.instructions or "", *texts]), latest, after, tools)


def _words(content: object) -> str:
    pieces = media.pieces(content)
    if not any(isinstance(piece, BinaryContent) for piece in pieces):
        return str(content)
    return "\n".join(
        f"({p.media_type})" if isinstance(p, BinaryContent) else str(p) for p in pieces
    )


def _part(step: Step, id: str) -> TextPart | ToolCallPart:
    if isinstance(step, Silence):
        return ToolCallPart(STAY_SILENT.name, {"reason": step.reason}, id)
    if isinstance(step, Call):
        return ToolCallPart(step.tool, dict(step.arguments), id)
    return TextPart(step)
