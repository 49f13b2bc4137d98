"""A turn as the messages that a model is sent."""

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolReturnPart,
    UserPromptPart,
)

from checkback.agents.model import media
from checkback.agents.prompt import own_words, render, system_line
from checkback.agents.silence import NOTHING_POSTED
from checkback.core.turn import Correction, Turn


def opening(turn: Turn) -> list[ModelMessage]:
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
    text = "\n".join([*heard, turn.briefing, *inputs])
    pictures = media.shown(file for line in turn.inputs for file in line.files)
    return [*messages, ModelRequest([UserPromptPart([text, *pictures] if pictures else text)])]


def corrected(so_far: list[ModelMessage], turn: Turn, correction: Correction) -> list[ModelMessage]:
    """The same messages go on, since some servers insist on getting their reasoning back."""
    messages = list(so_far)
    if isinstance(last := messages[-1], ModelResponse) and last.tool_calls:  # stay_silent
        [call] = last.tool_calls
        returned = ToolReturnPart(call.tool_name, NOTHING_POSTED, call.tool_call_id)
        messages.append(ModelRequest([returned]))
    if isinstance(messages[-1], ModelRequest):
        draft = correction.draft
        text = draft if isinstance(draft, str) else "(I chose to stay silent.)"
        messages.append(ModelResponse([TextPart(text)]))
    return [*messages, _said(system_line(turn.now, turn.zone, correction.note))]


def _said(text: str) -> ModelRequest:
    return ModelRequest([UserPromptPart(text)])
