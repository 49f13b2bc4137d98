"""A scenario's script: rules that stand in for a model."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from checkback.core.turn import AgentFailed, Silence
from checkback.simulation.fields import AnyText, Part, Text, ToolName, Words, says
from checkback.text import one_line


class Rule(Part):
    """When to give which answer, in place of a model."""

    after: ToolName | None = None
    when: Words = Field(default_factory=list)
    earlier: Words = Field(default_factory=list)
    times: int | None = Field(None, ge=1)

    call: ToolName | None = None
    arguments: dict[str, Any] = Field({}, alias="with")
    reply: Text | None = None
    silent: AnyText | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        self.require_one_of("call", "reply", "silent")
        return self


def scripted_model(rules: Sequence[Rule]) -> Any:
    # pydantic-ai takes seconds to import, and the rule-based agent does without it.
    from checkback.agents.model.scripted import Call, Prompt, ScriptedModel, Step

    used: Counter[int] = Counter()

    def fits(rule: Rule, prompt: Prompt) -> bool:
        return (
            rule.after == prompt.after
            and says(prompt.latest, rule.when)
            and (not rule.earlier or says(prompt.text, rule.earlier))
        )

    def answer(prompt: Prompt) -> Step:
        for number, rule in enumerate(rules):
            if used[number] != rule.times and fits(rule, prompt):
                used[number] += 1
                if rule.call:
                    return Call(rule.call, **rule.arguments)
                words = (rule.reply or rule.silent or "").replace("{latest}", prompt.latest)
                return words if rule.reply else Silence(words)
        after = f" after {prompt.after}" if prompt.after else ""
        raise AgentFailed(f"the script has no rule{after} for: {one_line(prompt.latest, 200)}")

    return ScriptedModel(otherwise=answer)
