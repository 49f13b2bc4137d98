"""A turn as the messages that a model is sent."""

from collections.abc import Sequence

from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)

from checkback.agents.model import media
from checkback.agents.prompt import own_words, render, system_line
from checkback.agents.silence import NOTHING_POSTED
from checkback.core.turn import Correction, Line, Turn


def opening(turn: Turn, marked: bool = False) -> list[ModelMessage]:
    """History first and what changes last, so that providers can cache the start.

    If `marked`, each line is a block of its own, since a cached prefix can end only with a block.
    """
    # Some servers' chat templates insist that roles alternate, and that the user starts.
    messages: list[ModelMessage] = []
    heard: list[str | CachePoint] = []
    for place, line in enumerate(turn.history, 1):
        if line.source == "agent" and heard:
            messages += [_heard(heard, marked), ModelResponse([TextPart(own_words(line.text))])]
            heard = []
        else:
            heard.append(render(line, turn.zone))
        if marked and place == _lasting(turn.history):
            heard.append(CachePoint())
    inputs = [render(line, turn.zone) for line in turn.inputs]
    pictures = media.shown(file for line in turn.inputs for file in line.files)
    return [*messages, _heard([*heard, turn.briefing, *inputs], marked, pictures)]


def _lasting(history: Sequence[Line]) -> int:
    """How many lines the next turn will get unchanged. A silent turn rewrites the last silence."""
    return len(history) - (history[-1].source == "silence")


def _heard(
    lines: Sequence[str | CachePoint], in_blocks: bool, pictures: Sequence[UserContent] = ()
) -> ModelRequest:
    if in_blocks:
        blocks = [f"{each}\n" if isinstance(each, str) else each for each in lines]
        return ModelRequest([UserPromptPart([*blocks, *pictures])])
    text = "\n".join(map(str, lines))
    return ModelRequest([UserPromptPart([text, *pictures] if pictures else text)])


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
    return [*messages, _heard([system_line(turn.now, turn.zone, correction.note)], False)]
