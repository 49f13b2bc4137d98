"""Telling a model's faults from an input's, and putting requests to the turn's guard."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.usage import RequestUsage

from checkback.agents.model.pricing import Pricing
from checkback.core.outage import TOO_LITTLE_CREDIT, Fault, RequestGuard
from checkback.core.turn import Usage

_PING = "Reply with OK."
_PING_TOKENS = 16  # the lowest limit that OpenAI's Responses API takes
_TIMEOUTS = (TimeoutError, exceptions.ModelTimeoutError, exceptions.ModelRequestTimeout)
_TIMED_OUT = Fault("unavailable", "requests time out")
_STATUSES = {
    401: "the key is refused (HTTP 401)",
    403: "the key is refused (HTTP 403)",
    404: "its name or address is not found (HTTP 404)",  # as from a proxy whose server is away
    408: _TIMED_OUT.cause,
    498: "it has no capacity (HTTP 498)",
}
# Anthropic and LiteLLM report spent credit with a 400 and OpenRouter a key's with a 403. Gemini and
# xAI report a bad key with a 400. An input that is quoted with these words begins no outage, since
# the probe is then answered.
_NO_CREDIT = re.compile(
    r"credit balance|API usage limits|budget_exceeded|hard_limit_reached|Key limit exceeded"
)
_BAD_KEY = re.compile(
    r"API key (?:not valid|expired)|(?:incorrect|invalid|pass a valid) API key|API_KEY_INVALID",
    re.IGNORECASE,
)
_CANNOT_AFFORD = "can only afford"  # OpenRouter's 402, which goes by the request's output limit
_LONGEST_RETRY_AFTER = 3600


class GuardedModel(WrapperModel):
    """Wraps a turn's model, so that an outage starts no request and each fault is seen."""

    def __init__(self, model: Model, guard: RequestGuard) -> None:
        super().__init__(model)
        self._guard = guard

    async def request(self, *arguments: Any, **named: Any) -> ModelResponse:
        while True:
            try:
                async with self._guarded():
                    return await self.wrapped.request(*arguments, **named)
            except exceptions.ModelAPIError:
                if not await self._guard.try_again():
                    raise

    @asynccontextmanager
    async def request_stream(
        self, *arguments: Any, **named: Any
    ) -> AsyncGenerator[StreamedResponse]:
        async with self._guarded(), self.wrapped.request_stream(*arguments, **named) as stream:
            yield stream

    @asynccontextmanager
    async def _guarded(self) -> AsyncGenerator[None]:
        async with self._guard.request():
            try:
                yield
            except Exception as error:
                if fault := fault_of(error):
                    self._guard.failed(fault)
                raise


def guarded(model: Model, guard: RequestGuard | None) -> Model:
    return GuardedModel(model, guard) if guard else model


def ping_estimate(pricing: Pricing) -> Usage:
    used = RequestUsage(input_tokens=_PING_TOKENS, output_tokens=_PING_TOKENS)
    return Usage(pricing.dollars(used), used.total_tokens, 1)


async def ping(
    model: Model, pricing: Pricing, seconds: float, limit: int | None = None
) -> tuple[Fault | None, Usage]:
    """Any answer shows that the model is there, even one that refuses this request."""
    fault, used = None, RequestUsage()
    try:
        async with asyncio.timeout(seconds):
            asked = [ModelRequest.user_text_prompt(_PING)]
            most = limit or _PING_TOKENS
            answer = await model_request(model, asked, model_settings={"max_tokens": most})
        used = answer.usage
    except Exception as error:
        if (fault := fault_of(error)) == _TIMED_OUT:  # it may be billed all the same
            return fault, ping_estimate(pricing)
    return fault, Usage(pricing.dollars(used), used.total_tokens, 1)


def fault_of(error: BaseException) -> Fault | None:
    """None if only the request can be at fault, as with a 400."""
    if isinstance(error, exceptions.FallbackExceptionGroup):  # the application's own fallbacks
        return next(filter(None, map(fault_of, error.exceptions)), None)
    if isinstance(error, _TIMEOUTS):
        return _TIMED_OUT
    if isinstance(error, exceptions.ModelConnectionError):
        return Fault("unavailable", "the connection fails")
    if not isinstance(error, exceptions.ModelAPIError):
        return None
    status = getattr(error, "status_code", 0)
    wait = min(max(0, error.retry_after or 0), _LONGEST_RETRY_AFTER)
    words = str(error.body) if status in (400, 402, 403) else ""
    if status == 402 and _CANNOT_AFFORD in words:
        return Fault("quota", TOO_LITTLE_CREDIT, wait)
    spent = status == 402 or _NO_CREDIT.search(words)
    if isinstance(error, exceptions.ModelQuotaExceededError) or spent:
        return Fault("quota", "its credit or quota is spent", wait)
    if isinstance(error, exceptions.ModelRateLimitError) or status == 429:
        return Fault("rate_limit", "it answers HTTP 429, too many requests", wait)
    if status >= 500 or status in _STATUSES:
        return Fault("unavailable", _STATUSES.get(status, f"it answers HTTP {status}"), wait)
    if isinstance(error, exceptions.ModelUnavailableError | exceptions.ModelServerError):
        return Fault("unavailable", "it reports an error of its own", wait)
    if isinstance(error, exceptions.ModelAuthenticationError) or _BAD_KEY.search(words):
        return Fault("unavailable", "the key is refused", wait)
    if status >= 400 or isinstance(error, exceptions.ModelRequestRejectedError):
        return None
    return Fault("unavailable", "what it sends is no reply", wait)  # such as a maintenance page
