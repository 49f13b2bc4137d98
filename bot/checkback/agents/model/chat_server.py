"""The model behind `model_base_url`: a local server or a gateway that is only like OpenAI's."""

import json
import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import ModelRequestParameters, StreamedResponse
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel, OpenAIStreamedResponse
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.settings import ModelSettings
from yarl import URL

# Ollama and DeepSeek read only `max_tokens`, and ignore the newer name in silence. OpenAI's
# reasoning models refuse the older one aloud, so it is the safe one to try on an unknown server.
_OLDER_LIMIT, _NEWER_LIMIT = "max_tokens", "max_completion_tokens"
_HOSTS_OF_THE_NEWER = (".openai.com", ".openai.azure.com", ".githubcopilot.com")
_ASKS_FOR_THE_NEWER = re.compile(r"use \W*max_completion_tokens", re.IGNORECASE)
# pydantic-ai drops an opening tag that is never closed, and cut-off reasoning would pass for text.
_NO_SPLITTING: Any = {"thinking_tags": ("<earlier-reasoning>", "</earlier-reasoning>")}
# A gateway may serve a model under OpenAI's name for it, without OpenAI's features or limits.
_PROFILE = _NO_SPLITTING | {
    "supports_cache": False,
    "openai_chat_function_tools_require_reasoning_off": False,
}
_FINISH_REASONS = {
    **dict.fromkeys(["max_tokens", "max_output_tokens", "model_length"], "length"),
    **dict.fromkeys(["refusal", "safety", "guardrail_intervened"], "content_filter"),
}
_BROKE_OFF = ("error", "abort", "insufficient_system_resource")


class ChatServerModel(OpenAIChatModel):
    """Names the output limit as its server does, and mends replies that stray from the schema."""

    def __init__(self, name: str, url: str, key: str) -> None:
        super().__init__(name, provider=OpenAIProvider(url, key), profile=_PROFILE)
        known = (URL(url).host or "").endswith(_HOSTS_OF_THE_NEWER)
        self._limit_name = _NEWER_LIMIT if known else _OLDER_LIMIT

    def prepare_request(
        self, model_settings: ModelSettings | None, model_request_parameters: ModelRequestParameters
    ) -> tuple[ModelSettings | None, ModelRequestParameters]:
        settings, parameters = super().prepare_request(model_settings, model_request_parameters)
        if settings and "max_tokens" in settings:
            renamed: Any = dict(settings)
            limit = {self._limit_name: renamed.pop("max_tokens")}
            settings = renamed | {"extra_body": limit | (renamed.get("extra_body") or {})}
        return settings, parameters

    async def request(self, *arguments: Any, **named: Any) -> ModelResponse:
        tried = self._limit_name
        try:
            return await super().request(*arguments, **named)
        except ModelHTTPError as error:
            self._rename_limit_or_raise(tried, error)
        return await super().request(*arguments, **named)

    @asynccontextmanager
    async def request_stream(
        self, *arguments: Any, **named: Any
    ) -> AsyncGenerator[StreamedResponse]:
        tried, opening = self._limit_name, super().request_stream
        async with AsyncExitStack() as stack:
            try:
                stream = await stack.enter_async_context(opening(*arguments, **named))
            except ModelHTTPError as error:
                self._rename_limit_or_raise(tried, error)
                stream = await stack.enter_async_context(opening(*arguments, **named))
            yield stream

    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _MendedStream

    def validate_completion(self, response: Any) -> LenientChatCompletion:
        given = response.model_dump(warnings=False)
        choices = given.get("choices") or []
        if given.get("error") and not choices:  # gateways send their upstream's fault with a 200
            code = _count(given["error"].get("code")) if isinstance(given["error"], dict) else 0
            status = code if 400 <= code < 600 else 502
            raise ModelHTTPError(status, self.model_name, given["error"])
        return LenientChatCompletion.model_validate(
            {
                "id": str(given.get("id") or ""),
                "object": "chat.completion",
                "created": 0,
                "model": str(given.get("model") or self.model_name),
                "choices": [self._choice(choice) for choice in choices[:1]],
                "usage": _usage(given.get("usage") or {}),
            }
        )

    def _choice(self, given: dict[str, Any]) -> dict[str, Any]:
        message = given.get("message") or {}
        calls = message.get("tool_calls") or message.get("function_call") or []
        calls = [_call(call) for call in (calls if isinstance(calls, list) else [calls])]
        mended = {"role": "assistant", "tool_calls": calls or None}
        return {
            "index": 0,
            "finish_reason": _finish_reason(given, self.model_name) or "stop",
            "message": message | mended | dict.fromkeys(["function_call", "annotations", "audio"]),
        }

    def _rename_limit_or_raise(self, tried: str, error: ModelHTTPError) -> None:
        if tried == _NEWER_LIMIT or not _ASKS_FOR_THE_NEWER.search(str(error.body)):
            raise error
        self._limit_name = _NEWER_LIMIT


class _MendedStream(OpenAIStreamedResponse):
    """The same mending, for an agent that streams."""

    async def validate_chunks(self) -> AsyncIterator[Any]:
        async for chunk in super().validate_chunks():
            given = chunk.model_dump(warnings=False, exclude_unset=True)
            choices = [self._choice(choice) for choice in (given.get("choices") or [])[:1]]
            names: Any = {key: str(given.get(key) or "") for key in ("id", "model")}
            yield chunk.construct(**names, choices=choices, usage=_usage(given.get("usage") or {}))

    def _choice(self, given: dict[str, Any]) -> dict[str, Any]:
        delta = dict(given.get("delta") or {})
        if older := delta.pop("function_call", None):
            delta["tool_calls"] = [{"index": 0, "function": older}]
        delta["tool_calls"] = [_piece_of_call(piece) for piece in delta.get("tool_calls") or []]
        return {"index": 0, "finish_reason": _finish_reason(given, self.model_name), "delta": delta}


def _finish_reason(choice: dict[str, Any], model: str) -> str | None:
    reason = str(choice.get("finish_reason") or "").lower()
    if reason in _BROKE_OFF:
        raise ModelHTTPError(502, model, reason)
    return _FINISH_REASONS.get(reason, reason) or None


def _piece_of_call(given: dict[str, Any]) -> dict[str, Any]:
    function = given.get("function") or given
    arguments = function.get("arguments")
    text = json.dumps(arguments) if isinstance(arguments, dict) else arguments
    return given | {
        "id": str(given["id"]) if given.get("id") else None,
        "function": {"name": function.get("name"), "arguments": text},
    }


def _call(given: dict[str, Any]) -> dict[str, Any]:
    function = given.get("function") or given
    arguments = function.get("arguments") or function.get("parameters") or {}
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return given | {
        "id": str(given.get("id") or f"call_{secrets.token_hex(8)}"),
        "type": "function",
        "function": {"name": function.get("name"), "arguments": text},
    }


def _usage(given: dict[str, Any]) -> dict[str, Any] | None:
    """None has the meter estimate it."""
    total = _count(given.get("total_tokens"))
    sent = _count(given.get("prompt_tokens") or given.get("input_tokens"))
    received = _count(given.get("completion_tokens") or given.get("output_tokens"))
    sent = sent or max(total - received, 0)
    received = max(received, total - sent)  # some count reasoning in the total alone
    if not sent:
        return None
    counts = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
    details = given.get("prompt_tokens_details")
    details = details if isinstance(details, dict) else {}
    cached = {name: _count(details.get(name)) for name in ("cached_tokens", "cache_write_tokens")}
    return counts | {"prompt_tokens_details": cached}


def _count(value: object) -> int:
    return int(float(str(value))) if re.fullmatch(r"\d+(\.\d+)?", str(value)) else 0
