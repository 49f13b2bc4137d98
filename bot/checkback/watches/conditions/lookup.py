"""Looking watches up by the `==` tests of their conditions, instead of testing each one.

A watch is stored with the paths that its condition requires values at, and a digest of those
values. An event is asked for its own values at the same paths. That finds every watch that can
hold, and few others; the condition itself still decides.
"""

import json
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from checkback.messaging.arrivals import key_digest
from checkback.watches import conditions

_MOST_COMBINATIONS = 1_000


def keys_of(condition: str) -> tuple[str | None, str | None]:
    """A watch's `event_paths` and `event_values`. None if no `==` must hold."""
    required = dict(conditions.parse(condition).required) if condition else {}
    if not required:
        return None, None
    paths = sorted(required)
    return json.dumps(paths), _digest([_spelt(required[path]) for path in paths])


def values_of(document: Any, paths: str) -> list[str] | None:
    """Each `event_values` that a document has for these `event_paths`. None if too many."""
    found = [
        {_spelt(v) for v in conditions.values_at(path, document) if not isinstance(v, dict | list)}
        for path in json.loads(paths)
    ]
    if prod(map(len, found)) > _MOST_COMBINATIONS:
        return None
    return [_digest(values) for values in product(*found)]


def _spelt(value: Any) -> str:
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _digest(values: Sequence[str]) -> str:
    return key_digest(",".join(values))[:24]
