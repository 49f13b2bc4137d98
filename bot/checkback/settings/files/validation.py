"""pydantic's errors, each with its key and, for a misspelling, the name that was likely meant."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, SecretStr, ValidationError
from pydantic_core import ErrorDetails

from checkback.settings.files.text import FileError, KeyPath, fault
from checkback.text import strike

Model = TypeVar("Model", bound=BaseModel)

_MOST_FAULTS = 10
# For the errors whose cause is how the file is written, which pydantic cannot know.
_FIXES = {
    "list_type": " Put even one item in [brackets], and a repeated table's heading in [[two]].",
    "model_type": " Write its keys under it.",
    "string_type": " Put it in quotes.",
}


def validate(
    model: type[Model],
    data: object,
    path: str | Path,
    lines: Mapping[KeyPath, int] | None = None,
    context: object = None,
) -> Model:
    """`path` is where the data came from, and `lines` where each key stands in it."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        faults = _faults(error, model)
    told = (fault(path, _nearest_line(lines or {}, keys), words) for keys, words in faults)
    raise FileError("\n".join(map(str, told)))


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """The same words as `validate`, on one line, for data that came from no file."""
    return " ".join(words for _, words in _faults(error, model))


def _faults(error: ValidationError, model: type[BaseModel]) -> list[tuple[KeyPath, str]]:
    # A misspelt key is often the reason for a missing one, so it comes first.
    details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    faults = [(d["loc"], _name(d["loc"]) + _words(d, model)) for d in details[:_MOST_FAULTS]]
    return [*faults, ((), "There are more.")] if len(details) > _MOST_FAULTS else faults


def _words(detail: ErrorDetails, model: type[BaseModel]) -> str:
    keys, given = detail["loc"], detail["input"]
    beside = _fields_at(model, keys[:-1])
    if detail["type"] == "extra_forbidden":
        known = f" The keys here are: {', '.join(beside)}."
        return "Unknown key." + (_did_you_mean(str(keys[-1]), beside) or known)
    words = detail["msg"].removeprefix("Value error, ")
    words = words if words.endswith((".", "?")) else f"{words}."
    if detail["type"] == "literal_error":
        return words + _did_you_mean(str(given), re.findall("'([^']*)'", detail["ctx"]["expected"]))
    words = re.sub(r" or instance of \w+", "", words) + _FIXES.get(detail["type"], "")
    # pydantic's own words never quote the value, but a validator's may.
    is_secret = keys and SecretStr in _types_in(beside.get(str(keys[-1])))
    return strike(words, [str(given)], "***") if is_secret else words


def _fields_at(model: type[BaseModel], keys: KeyPath) -> dict[str, Any]:
    """The annotations by key. A step that is no field, such as a list's index, changes nothing."""
    fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
    for index, key in enumerate(keys):
        for inner in _types_in(fields.get(str(key))):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                return _fields_at(inner, keys[index + 1 :])
    return fields


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _types_in(argument)


def _did_you_mean(given: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(given[:100].lower(), list(names), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _name(keys: KeyPath) -> str:
    steps = (f"[{key}]" if isinstance(key, int) else f".{_printable(key)}" for key in keys)
    return "".join(steps).removeprefix(".") + ": " if keys else ""


def _printable(key: str) -> str:
    return key if re.fullmatch(r"[\w\[\]-]{1,80}", key) else repr(key[:80])


def _nearest_line(lines: Mapping[KeyPath, int], keys: KeyPath) -> int | None:
    return next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), None)
