"""`urgent`, which lifts the quiet hours of the one person who asked for it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from checkback.core.tool import Tool
from checkback_scheduler import FollowUp, Input

Urgent = Annotated[
    bool, Field(description="True only if the asker says to tell them even at night.")
]


def who_may_be_woken(inputs: Iterable[Input]) -> frozenset[str]:
    """Those who wrote in this turn, and those whose urgent follow-up it continues."""
    return frozenset(
        item.person
        for item in inputs
        if item.person and (item.urgent if isinstance(item, FollowUp) else item.kind == "message")
    )


def without_urgent(tools: list[Tool]) -> list[Tool]:
    """For a turn in which nobody can be woken. A call that has it anyway is told why not."""
    return [
        _narrowed(tool) if tool.name in ("schedule_follow_up", "watch") else tool for tool in tools
    ]


def _narrowed(tool: Tool) -> Tool:
    schema = tool.spec.parameters
    kept = {name: value for name, value in schema["properties"].items() if name != "urgent"}
    return replace(tool, spec=replace(tool.spec, parameters={**schema, "properties": kept}))
