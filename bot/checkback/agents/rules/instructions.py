"""The notes that the agent leaves itself. They are plain English, as a model may get them."""

import re
from dataclasses import dataclass

from checkback.agents.rules.conditions import Condition
from checkback.agents.rules.links import take_link
from checkback.text import shorten

REMINDER = "Reminder: "
NO_SUBJECT = "you asked me to ping you."
THIS_ISSUE = "this issue"

_WHETHER = " and report whether it says {}."
_UNTIL = ". If it says {}, report that and cancel this follow-up. Otherwise stay silent."
_UNTIL_GONE = (
    ". If it no longer says {}, report that and cancel this follow-up. Otherwise stay silent."
)
_CHANGED = " and report what it says, if that is new. Otherwise stay silent."
_REPORT = " and report what it says."
_WORDS = r'("[^"]+"(?: or "[^"]+")*)'


@dataclass(frozen=True)
class Task:
    """What to look at later, and what to wait for there."""

    target: str
    """A link, this issue, or the person's words for something that has no link yet."""
    condition: Condition | None = None

    @property
    def url(self) -> str | None:
        return take_link(self.target)[0]


def write(task: Task) -> str:
    condition = task.condition
    if condition is None or not condition.words:
        return f"Check {task.target}{_CHANGED if condition else _REPORT}"
    ending = _WHETHER if not condition.awaited else _UNTIL_GONE if condition.absent else _UNTIL
    return f"Check {task.target}{ending.format(condition)}"


def title(instruction: str) -> str:
    """Without what to do about the result."""
    if instruction.startswith(REMINDER):
        return shorten(instruction.partition("\n")[0], 120)
    return shorten(re.split(r"\. If it | and report |, and what it says|\n", instruction)[0], 120)


def write_for_watch(url: str, condition: Condition) -> str:
    news = f"says {condition}" if condition.words else "has changed"
    return f"Report whether {url} {news}, and what it says now."


def read(instruction: str) -> Task | None:
    """Also makes what it can of an instruction that a model or code wrote."""
    for ending in (_WHETHER, _UNTIL, _UNTIL_GONE, _CHANGED, _REPORT):
        pattern = re.escape(ending).replace(r"\{\}", _WORDS)
        if found := re.fullmatch(rf"Check (.+?){pattern}", instruction):
            words = tuple(re.findall(r'"([^"]+)"', found[2])) if "{}" in ending else ()
            condition = Condition(words, ending == _UNTIL_GONE, ending != _WHETHER)
            return Task(found[1], None if ending == _REPORT else condition)
    url, _ = take_link(instruction)
    return Task(url) if url and not instruction.lower().startswith("remind") else None
