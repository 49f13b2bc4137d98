"""Learning from a model's replies whether its chat template opens the reasoning for it."""

import re

from checkback.agents.model.replies.reasoning import starts_unmarked, without_reasoning

# An answer speaks to the person. Reasoning speaks of them, or to itself.
_THINKS_ALOUD = re.compile(
    r"\s*(?:(?:ok(?:ay)?|alright|so|first|well)[,.]? +)*"
    r"(?:the user(?:'s (?:message|question|request)| (?:is asking|asks|asked|wants|says|said))"
    r"|hmm+\b|let me think|let['\u2019]s (?:see|think)|thinking process"
    r"|(?:i|we) need to (?:figure out|answer|respond|reply))",
    re.IGNORECASE,
)


class ReasoningHabit:
    """Such reasoning has no opening mark, so without its end it would pass for an answer."""

    def __init__(self) -> None:
        self._starts_in_reasoning: bool | None = None

    def answer_in(self, written: str, cut_off: bool) -> str:
        known = self._starts_in_reasoning
        answer = without_reasoning(written, starts_in_it=bool(known))
        if answer != written:
            self._starts_in_reasoning = known or starts_unmarked(written)
        elif cut_off:
            return "" if known or (known is None and _THINKS_ALOUD.match(written)) else answer
        elif written.strip():  # a bare tool call shows nothing
            self._starts_in_reasoning = False
        return answer
