"""Whose a new follow-up is, in a turn that serves several people.

Only the agent knows whose request it is acting on. So in such a turn, and in no other, the tools
that set follow-ups or ask for approval take `asked_by`. It can name nobody but the people behind
the turn's inputs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from checkback.core.context import ToolContext
from checkback.core.tool import REQUEST_APPROVAL, Tool, ToolError
from checkback.core.turn import Line
from checkback.text import one_line

ASKED_BY = "asked_by"

_SETTERS = ("schedule_follow_up", "watch", REQUEST_APPROVAL)
_SCHEMA = {
    "type": "string",
    "description": "This turn serves several people, so say whose request this is: the name in "
    "the mark of their message, or the id of the follow-up that it continues.",
}


def with_askers(tools: list[Tool], inputs: Sequence[Line]) -> list[Tool]:
    if len({line.person for line in inputs if line.person}) < 2:
        return tools
    return [_with_asker(each, inputs) if _has_an_asker(each) else each for each in tools]


def _has_an_asker(tool: Tool) -> bool:
    is_free = ASKED_BY not in tool.spec.parameters.get("properties", {})
    return is_free and (tool.name in _SETTERS or tool.needs_approval)


def _with_asker(tool: Tool, inputs: Sequence[Line]) -> Tool:
    async def run(context: ToolContext, given: Mapping[str, Any]) -> str:
        arguments = dict(given)
        if name := str(arguments.pop(ASKED_BY, None) or "").strip():
            context = replace(context, person=_person_called(name, inputs))
        return await tool.run(context, arguments)

    schema = tool.spec.parameters
    wider = {**schema, "properties": {**schema.get("properties", {}), ASKED_BY: _SCHEMA}}
    return replace(tool, spec=replace(tool.spec, parameters=wider), run=run)


def _person_called(name: str, inputs: Sequence[Line]) -> str:
    people = {one_line(line.name or line.person): line.person for line in inputs if line.person}
    if name in {line.person for line in inputs}:
        return name
    for called, person in people.items():
        if called.casefold() == name.casefold():
            return person
    raise ToolError(f"{ASKED_BY} must be one of: {', '.join(people)}. Nothing is scheduled.")
