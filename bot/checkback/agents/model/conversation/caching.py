"""Marking a prompt for the provider's cache, where it is likely to be read again.

A write costs a quarter more than plain input, and a read a tenth of it. Providers that cache by
themselves and for free get no marks: they only need a prompt whose start stays the same.
"""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    UserPromptPart,
)
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from checkback.core.turn import CACHE_LIFETIME, Turn

# Anthropic's own keys put the marks on blocks. Some gateways refuse the form that `cache` takes.
_START: Any = {
    "cache": {"messages": False},
    "anthropic_cache_tool_definitions": True,
    "anthropic_cache_instructions": True,
}
_ALL: Any = _START | {"cache": True, "anthropic_cache_messages": True}
# OpenAI writes the whole prompt unless it is given a mark, so there the start is the least.
_NOTHING: Any = {"cache": {"messages": False}} | {
    f"{provider}_cache_messages": False for provider in ("anthropic", "bedrock", "openrouter")
}


def takes_marks(model: Model) -> bool:
    if isinstance(model, WrapperModel):
        return takes_marks(model.wrapped)
    if isinstance(model, FallbackModel):
        return any(map(takes_marks, model.models))
    return bool(model.profile.get("supports_cache"))


class Caching:
    """One agent's. Its wakes in all threads share their tools and instructions."""

    def __init__(self) -> None:
        self._last_wake: datetime | None = None

    def marking(self, model: Model, turn: Turn) -> Model:
        first = _ALL if turn.read_again_soon or turn.correction else _NOTHING
        if not turn.human_initiated:
            before, self._last_wake = self._last_wake, turn.now
            if first is _NOTHING and before and turn.now - before < CACHE_LIFETIME:
                first = _START
        return _Marking(model, first)


class _Marking(WrapperModel):
    """Wraps a turn's model. A second request shows a tool loop, which is always marked."""

    def __init__(self, model: Model, first: ModelSettings) -> None:
        super().__init__(model)
        self._next = first

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        *rest: Any,
        **named: Any,
    ) -> ModelResponse:
        return await self.wrapped.request(*self._marked(messages, model_settings), *rest, **named)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        *rest: Any,
        **named: Any,
    ) -> AsyncGenerator[StreamedResponse]:
        marked = self._marked(messages, model_settings)
        async with self.wrapped.request_stream(*marked, *rest, **named) as stream:
            yield stream

    def _marked(
        self, messages: list[ModelMessage], given: ModelSettings | None
    ) -> tuple[list[ModelMessage], ModelSettings | None]:
        ours, self._next = self._next, _ALL
        if any("cache" in key.split("_") for key in {**(self.settings or {}), **(given or {})}):
            return _without_points(messages), given  # the application has chosen for itself
        return messages if ours is _ALL else _without_points(messages), ours | (given or {})


def _without_points(messages: list[ModelMessage]) -> list[ModelMessage]:
    return [
        replace(each, parts=list(map(_unmarked, each.parts)))
        if isinstance(each, ModelRequest)
        else each
        for each in messages
    ]


def _unmarked(part: Any) -> Any:
    if not isinstance(part, UserPromptPart) or isinstance(part.content, str):
        return part
    return replace(part, content=[c for c in part.content if not isinstance(c, CachePoint)])
