"""A call's arguments as JSON: as a model writes and reads them, and when two calls are one."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from checkback.core.tool import ToolError
from checkback_scheduler import Approval, storable

JsonText = Annotated[
    str,
    BeforeValidator(lambda given: json.dumps(given) if isinstance(given, dict) else given),
    Field(description="Its exact arguments, as a JSON object."),
]


def same_call(one: Approval, other: Approval) -> bool:
    """As text, since Python takes true for 1."""
    first, second = (json.dumps(each.arguments, sort_keys=True) for each in (one, other))
    return one.tool == other.tool and first == second


def as_json(approval: Approval) -> str:
    return storable(f"{approval.tool} {json.dumps(approval.arguments, ensure_ascii=False)}")


def object_in(text: str) -> Mapping[str, Any]:
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise ToolError('arguments must be a JSON object, such as {"service": "api"}.')
    return arguments
