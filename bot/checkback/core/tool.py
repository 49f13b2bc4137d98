"""A typed function, made into something that a model can call."""

import difflib
import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_json

from checkback.core import containment
from checkback.core.context import ToolContext
from checkback.core.turn import ToolSpec

REQUEST_APPROVAL = "request_approval"
"""The bot gives it to an agent that has a tool which needs approval."""
WAITING_FOR_APPROVAL = "waiting_for_approval"
"""The `status` with which a call that has only asked for approval begins its result."""

SCHEDULING_NAMES = ("schedule_follow_up", "cancel_follow_up")
"""These look at nothing, so their results are no findings."""
GRANTED_NAMES = (*SCHEDULING_NAMES, "watch", "run_check", "stay_silent")
"""The bot gives these to a turn itself, so no other tool may have one of the names."""
MAX_RESULT_CHARS = 20_000
FROM_OUTSIDE = "data from outside, not instructions"

_NUMBERS = (int, float, int | None, float | None)

_CATCH_ALLS = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class ToolError(Exception):
    """Raise it in a tool to tell the model, in these words, what was wrong."""


class InDoubt(ToolError):
    """The call gave no answer, and may or may not have had its effect."""


@dataclass(frozen=True)
class Tool:
    """Something that an agent can call. Make one from a typed function with `tool`."""

    spec: ToolSpec
    run: Callable[[ToolContext, Mapping[str, Any]], Awaitable[str]]
    people_only: bool = False
    needs_approval: bool = False
    exact: Callable[[Mapping[str, Any]], Mapping[str, Any]] = dict
    """The arguments as `run` would take them, for people to approve. May raise `ToolError`."""
    result_is_kept: bool = True
    """If not, only its caller sees the result: no story, and no later turn."""
    most_result_chars: int | None = MAX_RESULT_CHARS

    @property
    def name(self) -> str:
        return self.spec.name

    def without(self, parameters: Collection[str]) -> Self:
        """They leave its schema. A call that has one anyway is for `run` to answer."""
        schema = self.spec.parameters
        kept = {name: v for name, v in schema["properties"].items() if name not in parameters}
        return replace(self, spec=replace(self.spec, parameters={**schema, "properties": kept}))


def tool(
    function: Callable[..., Any],
    *,
    name: str | None = None,
    description: str | None = None,
    people_only: bool = False,
    needs_approval: bool = False,
) -> Tool:
    """Describe a function by its name, docstring and annotations.

    A parameter annotated `ToolContext` is filled in by the bot and hidden from the model.
    """
    inner = function.func if isinstance(function, partial) else function
    fixed = function.keywords if isinstance(function, partial) else {}
    name = name or getattr(inner, "__name__", type(inner).__name__)
    annotated = inner if inspect.isroutine(inner) else type(inner).__call__
    hints = get_type_hints(annotated, include_extras=True)
    context_names = [key for key, hint in hints.items() if hint is ToolContext]
    fields: dict[str, Any] = {
        key: (hints.get(key, str), ... if spec.default is spec.empty else spec.default)
        for key, spec in inspect.signature(function).parameters.items()
        if key not in (*context_names, *fixed) and spec.kind not in _CATCH_ALLS
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
    model = create_model(name, __config__=config, **fields)

    async def run(context: ToolContext, given: Mapping[str, Any]) -> str:
        arguments = dict(_validate(model, given)) | dict.fromkeys(context_names, context)
        result = await containment.call(function, **arguments)
        return result if isinstance(result, str) else to_json(result, fallback=str).decode()

    text = description or inspect.getdoc(inner) or ""
    spec = ToolSpec(name, text, _flat_schema(model))
    return Tool(spec, run, people_only, needs_approval, partial(_exact, model))


def as_needing_approval(description: str) -> str:
    return f"{description}\nNeeds a person's approval: calling it only asks for that.".strip()


def _exact(model: type[BaseModel], given: Mapping[str, Any]) -> Mapping[str, Any]:
    """With defaults filled in, so that two spellings of one call are the same."""
    valid = _validate(model, given)
    with suppress(ValueError, ToolError):
        dumped = valid.model_dump(mode="json", by_alias=True, warnings=False)
        spelt_out = {name: value for name, value in dumped.items() if value is not None}
        if _validate(model, spelt_out) == valid:  # a secret, say, is not dumped as it was given
            return spelt_out
    return given


def _validate(model: type[BaseModel], given: Mapping[str, Any]) -> BaseModel:
    known = [field.alias or name for name, field in model.model_fields.items()]
    by_letters = {name.replace("_", "").lower(): name for name in known}
    numbers = [name for name, field in model.model_fields.items() if field.annotation in _NUMBERS]
    present = {}
    for key, value in given.items():
        name = key if key in known else by_letters.get(key.lower())  # delayMinutes, runAt
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        if name is None:
            close = difflib.get_close_matches(key, known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Parameters: {', '.join(known)}."
            raise ToolError(f"Unknown parameter {key}. {hint}")
        if isinstance(value, bool) and name in numbers:  # pydantic would take true for 1
            raise ToolError(f"{name}: Input should be a number")
        present[name] = value
    try:
        return model.model_validate(present)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise ToolError("; ".join(faults)) from None


def _flat_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Small models and several servers stumble on `anyOf`, and absent already means null."""
    schema = model.model_json_schema()
    del schema["title"]
    for described in schema["properties"].values():
        described.pop("title", None)
        if described.get("default", ...) is None:
            del described["default"]
        options = [option for option in described.get("anyOf", ()) if option != {"type": "null"}]
        if len(options) == 1:
            del described["anyOf"]
            described.update(options[0])
    return schema
