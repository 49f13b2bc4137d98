"""`send_template`: the one way to reach a person whose reply window is closed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from checkback.core.tool import Tool, ToolError, tool
from checkback.dispatch.turn.inputs import latest_person
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.text import one_line, suggest
from checkback_channels.windows import FilledTemplate, Template
from checkback_scheduler import OutboxPost, TranscriptEntry, storable

MOST_BETWEEN_MESSAGES = 3

Parameters = Annotated[
    str,
    BeforeValidator(lambda given: json.dumps(given) if isinstance(given, dict | list) else given),
    Field(description="A JSON object with one line of plain text for each of its parameters."),
]


class StagedTemplates:
    """The templates that one turn may send, and those that it has. They commit with it."""

    def __init__(self, approved: Sequence[Template], sent_before: int) -> None:
        self._approved = {template.name: template for template in approved}
        self._allowance = MOST_BETWEEN_MESSAGES - sent_before
        self.chosen: list[tuple[FilledTemplate, str]] = []
        """Each with its text as the person will read it."""

    @property
    def tools(self) -> list[Tool]:
        if not self._approved:
            return []
        listed = "\n".join(map(_described, self._approved.values()))
        description = f"Send the person an approved template when this turn ends:\n{listed}"
        return [tool(self.send_template, description=description)]

    async def send_template(self, name: str, parameters: Parameters = "{}") -> Mapping[str, Any]:
        template = self._approved.get(name.strip())
        if template is None:
            hint = suggest(name, self._approved)
            raise _refusal(f"There is no approved template {one_line(name, 80)!r}. {hint}")
        filled = FilledTemplate(template.name, _values(template, parameters))
        text = template.filled_with(filled.parameters)
        if (excess := len(text) - template.max_chars) > 0:
            raise _refusal(f"Filled in, it is too long. Shorten the parameters by {excess:,}.")
        if (filled, text) not in self.chosen:  # a model that is asked again may repeat its calls
            if len(self.chosen) >= self._allowance:
                raise _refusal(
                    f"They have had {MOST_BETWEEN_MESSAGES} templates since they last wrote, "
                    "which is the most. Write your reply, and it waits for them."
                )
            self.chosen.append((filled, text))
        left = self._allowance - len(self.chosen)
        return {"status": "queued", "text": text, "templates_left_until_they_write": left}

    def post(self, builder: ResultBuilder) -> None:
        """Ahead of any text, which will wait. They pass the gate even in a person's turn."""
        thread, now, result = builder.context.claim.thread.id, builder.now, builder.result
        person = latest_person(builder.open)
        for place, (template, text) in enumerate(self.chosen):
            data = {
                "template": asdict(template),
                "literal": True,
                "askers": [person] if person else [],
                "agents": sorted(builder.agents_behind(builder.open)),
            }
            post = OutboxPost(thread, text, now, now, human_initiated=False, data=data)
            result.posts.insert(place, replace(post, turn=builder.id, person=person))
            note = f"sent as the template {template.name}"
            result.entries.append(
                TranscriptEntry("agent", text, now, person, note=note, turn=builder.id)
            )


def _described(template: Template) -> str:
    parts = [f"- {template.name}: {json.dumps(template.text, ensure_ascii=False)}"]
    parts.append(f"parameters: {', '.join(template.parameters) or 'none'}")
    if template.buttons:
        parts.append(f"buttons: {', '.join(template.buttons)}")
    return "; ".join(parts)


def _values(template: Template, text: str) -> dict[str, str]:
    names = list(template.parameters)
    wanted = f"Give parameters as {json.dumps(dict.fromkeys(names, '...'))}."
    try:
        given = json.loads(text, parse_float=str, parse_int=str, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        given = None
    if isinstance(given, list) and len(given) == len(names):
        given = dict(zip(names, given, strict=True))
    if not isinstance(given, dict):
        raise _refusal(f"That is not a JSON object. {wanted}")
    if unknown := [name for name in given if name not in names]:
        raise _refusal(f"{template.name} has no parameter {one_line(unknown[0], 80)!r}. {wanted}")
    values = {name: _line(given.get(name)) for name in names}
    if lacking := [name for name, value in values.items() if not value]:
        raise _refusal(f"It needs text for: {', '.join(lacking)}. {wanted}")
    return values


def _line(value: object) -> str:
    """A platform refuses line breaks, tabs and runs of spaces, none of which changes the sense."""
    return " ".join(storable(value).split()) if isinstance(value, str) else ""


def _refusal(why: str) -> ToolError:
    return ToolError(f"Nothing was sent. {why}")
