"""pydantic's errors, in words for the person who wrote the data."""

import difflib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from checkback.settings.files.shapes import follow, secrets_in
from checkback.settings.files.text import FileError, KeyPath, fault, read_text
from checkback.settings.files.toml_file import toml_lines
from checkback.settings.files.yaml_file import yaml_lines
from checkback.text import strike

Model = TypeVar("Model", bound=BaseModel)

_MOST_FAULTS = 10
_UNKNOWN = ("extra_forbidden", "unexpected_keyword_argument")
_EXPECTED = {
    "bool_(type|parsing)": "true or false",
    "int_(type|parsing|from_float)": "a whole number",
    "(float|decimal)_(type|parsing)": "a number, such as 1.5",
    "(list|tuple|set|frozen_set)_type": "a list; put even a single item in [brackets]",
    "(dict|mapping|model|model_attributes|dataclass)_type": "a group of keys and values",
    "date_(type|parsing|from_datetime_parsing)": "a date, such as 2027-03-02",
    "datetime_(type|parsing|from_date_parsing)": "a date and time, such as 2027-03-02 18:00",
    "time_(type|parsing)": "a time, such as 09:30",
    "string_type": "text, in quotes",
}


def validate(model: type[Model], data: object, path: str | Path, context: object = None) -> Model:
    """`path` is where the data came from. It is read again, on an error, to find the lines."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        faults = _faults(error, model, list(secrets_in(model, data)))
    lines = _lines(Path(path))
    told = [str(fault(path, _nearest_line(lines, keys), words)) for keys, words in faults]
    raise FileError("\n".join(_first_few(told)))


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """The same words as `validate`, on one line, for data that came from no file."""
    return " ".join(_first_few([words for _, words in _faults(error, model, [])]))


def _faults(
    error: ValidationError, model: type[BaseModel], secrets: list[str]
) -> list[tuple[KeyPath, str]]:
    details = error.errors(include_url=False)
    # A misspelt key is often the reason for a missing one, so it comes first.
    details.sort(key=lambda detail: detail["type"] not in _UNKNOWN)
    said: dict[KeyPath, list[str]] = {}
    misspelt: set[KeyPath] = set()
    for detail in details[: _MOST_FAULTS * 10]:
        keys, names = follow(model, detail["loc"])
        if detail["type"] in _UNKNOWN:
            meant = _closest(str(keys[-1]), names) if keys else None
            misspelt.add((*keys[:-1], meant or ""))
            words = _unknown(meant, names)
        elif detail["type"] == "missing" and keys in misspelt:
            continue
        else:
            own_secrets = secrets_in(model, _nested(keys, detail["input"]))
            words = _wrong(detail, [*secrets, *own_secrets])
        said.setdefault(keys, []).append(words)
    # Of a union's members, the one that got further in is the one that was meant.
    parents = {keys[:length] for keys in said for length in range(len(keys))}
    return [(keys, _sentence(keys, words)) for keys, words in said.items() if keys not in parents]


def _unknown(meant: str | None, names: list[str]) -> str:
    if meant:
        return f"Unknown key. Did you mean {meant}?"
    return f"Unknown key. The keys here are: {', '.join(dict.fromkeys(names)) or 'none'}."


def _wrong(detail: ErrorDetails, secrets: list[str]) -> str:
    """Never quotes the value. A validator's own message may, so secrets are struck from it."""
    kind = detail["type"]
    if kind == "missing":
        return "This is required. Add it."
    for pattern, expected in _EXPECTED.items():
        if re.fullmatch(pattern, kind):
            empty = ", but it is empty" if detail["input"] is None else ""
            return f"Should be {expected}{empty}."
    words = re.sub("^(Value error|Assertion failed), ", "", detail["msg"])
    words = words.replace("Input should", "Should", 1)
    words = strike(words, [*secrets, *(repr(secret)[1:-1] for secret in secrets)], "***")
    words = words if words.endswith((".", "?")) else f"{words}."
    if kind in ("literal_error", "enum") and isinstance(detail["input"], str):
        choices = re.findall("'([^']*)'", detail["ctx"]["expected"])
        if meant := _closest(detail["input"], choices):
            return f"{words} Did you mean {meant}?"
    return words


def _closest(given: str, names: Iterable[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in reversed(list(names))}
    close = difflib.get_close_matches(given[:100].lower(), by_lower_case, n=1)
    return by_lower_case[close[0]] if close else None


def _nested(keys: KeyPath, value: object) -> object:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _sentence(keys: KeyPath, alternatives: Sequence[str]) -> str:
    words = " Or: ".join(dict.fromkeys(alternatives))
    return f"{''.join(map(_step, keys)).removeprefix('.')}: {words}" if keys else words


def _step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    return f".{key}" if re.fullmatch(r"[\w-]{1,80}", key) else f".{key[:80]!r}"


def _first_few(told: list[str]) -> list[str]:
    return told if len(told) <= _MOST_FAULTS else [*told[:_MOST_FAULTS], "There are more."]


def _lines(path: Path) -> dict[KeyPath, int]:
    with suppress(FileError, OSError):
        if path.is_file():  # A pipe cannot be read twice.
            return (toml_lines if path.suffix.lower() == ".toml" else yaml_lines)(read_text(path))
    return {}


def _nearest_line(lines: dict[KeyPath, int], keys: KeyPath) -> int | None:
    return next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), None)
