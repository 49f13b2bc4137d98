"""Looks at a page or at the thread's issue, and reports what is there."""

import re
from dataclasses import dataclass

from checkback.agents.rules.conditions import Condition
from checkback.agents.rules.instructions import THIS_ISSUE, Task
from checkback.core.turn import Turn

_EXCERPT = 600


@dataclass(frozen=True)
class Sight:
    """What one look found, or why it failed."""

    name: str
    text: str = ""
    status: int | None = None
    failure: str | None = None

    @property
    def readable(self) -> bool:
        """An error page says nothing about what was awaited."""
        return self.failure is None and (self.status or 200) < 400

    def report(self, condition: Condition | None = None) -> str:
        if self.failure is not None:
            return f"I couldn't check {self.name}:\n{quoted(self.failure)}"
        answered = f" (HTTP {self.status})" if self.status else ""
        verdict, seen = "It says:" if self.text else "It has no text.", []
        if condition and condition.words and self.readable:
            seen = condition.seen_in(self.text)
            verdict = (
                f"It says {Condition(tuple(seen))}:" if seen else f"It doesn't say {condition}:"
            )
        excerpt = f"\n{quoted(self.text, around=seen[0] if seen else '')}" if self.text else ""
        return f"I checked {self.name}{answered}. {verdict}{excerpt}"


async def look(turn: Turn, task: Task) -> Sight:
    if task.url is None:
        # A title or a description can mention "blocked" long after the state has moved on.
        state = re.search("^State: .*", turn.about, re.MULTILINE)
        return Sight(THIS_ISSUE, state[0] if state else turn.about)
    if "fetch_url" not in turn.tools:
        return Sight(task.url, failure="This agent does not have the fetch_url tool.")
    call = await turn.call("fetch_url", {"url": task.url})
    if not call.ok:
        return Sight(task.url, failure=call.result)
    status = re.match(r"HTTP (\d+) from .*\n?.*\n?", call.result)
    if status is None:
        return Sight(task.url, call.result.strip())
    return Sight(task.url, call.result[status.end() :].strip(), int(status[1]))


def quoted(text: str, around: str = "", most: int = _EXCERPT) -> str:
    """In a code block, text from outside can mention nobody and pass for nobody's words."""
    position = text.lower().find(around.lower())
    start = position - most // 2 if position + len(around) > most else 0
    excerpt = text[start : start + most].replace("```", "'''")
    return f"```\n{'…' * bool(start)}{excerpt}{'…' * (start + most < len(text))}\n```"
