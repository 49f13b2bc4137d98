"""Testing and showing JSON by RFC 9535 paths. The library loads when a watch first needs it."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from checkback.text import shorten

if TYPE_CHECKING:
    from jsonpath_rfc9535 import JSONPathQuery

    from checkback.watches.conditions.condition import Condition

KIND = "_kind"
"""An event's kind is tested as if its body had this field. Some senders put it in a header."""

_VALUE_CHARS = 600
_MOST_VALUES = 10


@lru_cache(maxsize=20_000)
def parse(text: str) -> "Condition":
    """Raises ValueError, in words for a model."""
    from checkback.watches.conditions.condition import Condition

    return Condition(text)


def values_at(path: str, document: Any) -> list[Any]:
    return _query(path).find(document).values()


def show(paths: Iterable[str], document: Any) -> str:
    """A line for each value that the paths find, and for each path that finds none."""
    lines = []
    for path in paths:
        nodes = _query(path).find(document)
        if not nodes:
            lines.append(f"{path}: (absent)")
        for node in nodes[:_MOST_VALUES]:
            value = shorten(json.dumps(node.value, ensure_ascii=False), _VALUE_CHARS)
            lines.append(f"{written(node.location)}: {value}")
        if len(nodes) > _MOST_VALUES:
            lines.append(f"{path}: ({len(nodes) - _MOST_VALUES} more)")
    return "\n".join(line for line in dict.fromkeys(lines) if not line.startswith(f"$.{KIND}:"))


def written(steps: Iterable[str | int]) -> str:
    """As people write a path: `$.runs[0].state`."""
    return "$" + "".join(
        f".{step}"
        if isinstance(step, str) and step.isidentifier()
        else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in steps
    )


@lru_cache(maxsize=2_000)
def _query(path: str) -> "JSONPathQuery":
    from checkback.watches.conditions.paths import compiled

    return compiled(path)
