"""The mistakes in a condition that its syntax does not show, found by trying it on a sample."""

import json
from typing import Any

from checkback.text import one_line
from checkback.watches import conditions


def warnings(text: str, sample: list[Any], what: str) -> list[str]:
    """`sample` is `what` as JSON in a list, if there is one. Raises ValueError for a sure mistake.

    No value of the sample is quoted: it is from outside, and may be of an event before the watch.
    """
    condition, found = conditions.parse(text), []
    for test in condition.tests:
        name = one_line("@" + test.path[1:], 100)
        values = conditions.values_at(test.path, sample[0]) if sample else []
        if not test.operator:
            found.append(_presence(name, values))
        if sample and not values and test.path != f"$.{conditions.KIND}":
            found.append(f"{what} has no {name}. Check that path.")
        elif test.literal and (types := {_type(value) for value in values} - {"null"}):
            wanted = _type(test.literal[0])
            if wanted not in (*types, "null"):
                literal = one_line(json.dumps(test.literal[0], ensure_ascii=False), 40)
                found.append(f"{name} is {min(types)} there, and {literal} is {wanted}.")
    if condition.holds_for_nothing:
        found.append("It also holds for JSON that lacks these paths. Prefer == to != and to !.")
    return list(dict.fromkeys(found))


def _presence(name: str, values: list[Any]) -> str:
    problem = (
        f"{name} alone tests only that the field is there, even if it is false or null. "
        f"Write {name} == true, or count({name}) == 1 if that is meant."
    )
    if not values or any(value is None or isinstance(value, bool) for value in values):
        raise ValueError(problem)
    return problem


def _type(value: Any) -> str:
    names = {bool: "a boolean", int: "a number", float: "a number", str: "text", list: "a list"}
    return "null" if value is None else names.get(type(value), "an object")
