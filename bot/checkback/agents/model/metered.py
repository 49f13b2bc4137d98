"""A model that asks the turn's meter before every request."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError, ModelTimeoutError
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    ModelResponseStreamEvent,
)
from pydantic_ai.models import (
    CompletedStreamedResponse,
    Model,
    ModelRequestParameters,
    StreamedResponse,
)
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from checkback.agents.model import media
from checkback.agents.model.pricing import Pricing
from checkback.core.turn import Meter, Usage
from checkback.settings import Settings

_BYTES_A_TOKEN = 3  # on the cautious side
_SHORTEST_USEFUL_ANSWER = 200


class MeteredModel(WrapperModel):
    """Wraps a turn's model, so that each request is reserved, limited, timed and then settled."""

    def __init__(self, model: Model, pricing: Pricing, limits: Settings, meter: Meter) -> None:
        super().__init__(model)
        self._pricing = pricing
        self._limits = limits
        self._meter = meter

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        async def ask(capped: ModelSettings) -> ModelResponse:
            return await self.wrapped.request(messages, capped, model_request_parameters)

        return await self._metered(ask, messages, model_settings, model_request_parameters)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        """Reads the stream to its end first, so that it is timed and settled like any request."""
        events: list[ModelResponseStreamEvent] = []
        parameters = model_request_parameters

        async def read(capped: ModelSettings) -> ModelResponse:
            async with self.wrapped.request_stream(
                messages, capped, parameters, run_context
            ) as stream:
                events.extend([event async for event in stream])
                return stream.get()

        response = await self._metered(read, messages, model_settings, model_request_parameters)
        yield CompletedStreamedResponse(
            response, model_request_parameters=model_request_parameters, replay_events=events
        )

    async def _metered(
        self,
        ask: Callable[[ModelSettings], Awaitable[ModelResponse]],
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        sent = _tokens_in(messages, model_request_parameters)
        most = self._output_allowance(sent, model_settings or {})
        dollars = sent * self._pricing.highest_input_rate + most * self._pricing.output_rate
        estimate = Usage(dollars, sent + most, 1)
        await self._meter.reserve(estimate)
        capped: ModelSettings = {**(model_settings or {}), "max_tokens": most}
        try:
            async with asyncio.timeout(self._limits.model_timeout_seconds):
                response = await ask(capped)
        except (ModelHTTPError, ModelConnectionError) as error:
            if not isinstance(error, ModelTimeoutError):  # that one may be billed all the same
                await self._meter.settle(estimate, Usage(requests=1))
            raise
        await self._meter.settle(estimate, self._used(response, sent))
        return response

    def _output_allowance(self, sent: int, settings: ModelSettings) -> int:
        """As many tokens as the turn can still pay for, so that no answer can pass its cap."""
        most = settings.get("max_tokens") or self._limits.max_output_tokens
        if not self._pricing.output_rate:
            return most
        left = self._meter.dollars_left - sent * self._pricing.highest_input_rate
        return min(most, max(int(left / self._pricing.output_rate) - 1, _SHORTEST_USEFUL_ANSWER))

    def _used(self, response: ModelResponse, sent: int) -> Usage:
        usage = response.usage
        if not usage.total_tokens:  # some servers do not count
            received = len(repr(response.parts)) // _BYTES_A_TOKEN
            usage = RequestUsage(input_tokens=sent, output_tokens=received)
        cached = usage.cache_read_tokens, usage.cache_write_tokens
        return Usage(self._pricing.dollars(usage), usage.total_tokens, 1, *cached)


def _tokens_in(messages: list[ModelMessage], parameters: ModelRequestParameters) -> int:
    parts = [part for message in messages for part in message.parts]
    given = [getattr(part, "content", None) or getattr(part, "args", "") for part in parts]
    pieces = [piece for content in given for piece in media.pieces(content)]
    pieces.append(getattr(messages[-1], "instructions", ""))
    pieces += [(t.description, t.parameters_json_schema) for t in parameters.function_tools]
    pictures = sum(media.tokens_of(p) for p in pieces if isinstance(p, BinaryContent))
    texts = (str(piece) for piece in pieces if not isinstance(piece, BinaryContent))
    return pictures + sum(len(text.encode(errors="replace")) for text in texts) // _BYTES_A_TOKEN
