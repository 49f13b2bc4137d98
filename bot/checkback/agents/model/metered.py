"""A model that asks the turn's meter before every request."""

import asyncio

from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError, ModelTimeoutError
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from checkback.agents.model.pricing import Pricing
from checkback.agents.model.toolset import TurnToolset
from checkback.core.turn import Meter, Reply, Usage
from checkback.settings import Settings

_BYTES_A_TOKEN = 3  # on the cautious side
_SHORTEST_USEFUL_ANSWER = 200


class Finished(Exception):
    """Ends a run without another request."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class MeteredModel(WrapperModel):
    """Wraps a turn's model, so that each request is reserved, limited, timed and then settled."""

    def __init__(
        self, model: Model, pricing: Pricing, limits: Settings, meter: Meter, tools: TurnToolset
    ) -> None:
        super().__init__(model)
        self._pricing = pricing
        self._limits = limits
        self._meter = meter
        self._tools = tools

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        if self._tools.silence:  # only now, so that the calls made beside it have run
            raise Finished(self._tools.silence)
        sent = _tokens_in(messages, model_request_parameters)
        most = self._output_allowance(sent, model_settings or {})
        dollars = sent * self._pricing.input_rate + most * self._pricing.output_rate
        estimate = Usage(dollars, sent + most, 1)
        await self._meter.reserve(estimate)
        capped: ModelSettings = {**(model_settings or {}), "max_tokens": most}
        try:
            async with asyncio.timeout(self._limits.model_timeout_seconds):
                response = await self.wrapped.request(messages, capped, model_request_parameters)
        except (ModelHTTPError, ModelConnectionError) as error:
            if not isinstance(error, ModelTimeoutError):  # that one may be billed all the same
                await self._meter.settle(estimate, Usage(requests=1))
            raise
        await self._meter.settle(estimate, self._used(response, sent))
        if not response.tool_calls and not (response.text or "").strip():
            raise Finished(None)
        if silence := self._tools.only_silence(response.tool_calls):
            raise Finished(silence)
        return response

    def _output_allowance(self, sent: int, settings: ModelSettings) -> int:
        """As many tokens as the turn can still pay for, so that no answer can pass its cap."""
        most = settings.get("max_tokens") or self._limits.max_output_tokens
        if not self._pricing.output_rate:
            return most
        left = self._meter.dollars_left - sent * self._pricing.input_rate
        return min(most, max(int(left / self._pricing.output_rate) - 1, _SHORTEST_USEFUL_ANSWER))

    def _used(self, response: ModelResponse, sent: int) -> Usage:
        usage = response.usage
        if not usage.total_tokens:  # some servers do not count
            received = len(repr(response.parts)) // _BYTES_A_TOKEN
            usage = RequestUsage(input_tokens=sent, output_tokens=received)
        return Usage(self._pricing.dollars(usage), usage.total_tokens, 1)


def _tokens_in(messages: list[ModelMessage], parameters: ModelRequestParameters) -> int:
    parts = [part for message in messages for part in message.parts]
    pieces = [getattr(part, "content", None) or getattr(part, "args", "") for part in parts]
    pieces.append(getattr(messages[-1], "instructions", ""))
    pieces += [(t.description, t.parameters_json_schema) for t in parameters.function_tools]
    return sum(len(str(piece).encode(errors="replace")) for piece in pieces) // _BYTES_A_TOKEN
