"""Finds a condition on a reminder, which the agent has no way to test.

Each function is given text in which links, quotes and times are masked.
"""

import re

from checkback.agents.rules.times.timing import any_case

_SOMEONE = r"(?:i|we|you|he|she|it|they|there)\b"
_NO_ARTICLE = r"(?<!\bthe )(?<!\ban )(?<!\ba )"
_CLAUSE = r"\b[^\0,.;?!]*"
_CONDITION = any_case(
    rf"{_NO_ARTICLE}\b(?:(?:but )?only (?:if|when)|unless|provided|providing(?= that| {_SOMEONE})"
    r"|(?:as|so) long as|in case|in the event|on (?:the )?condition|assuming|depending on"
    rf"|(?:weather|time) permitting|should {_SOMEONE} (?:not|still)|(?:except|but not) (?:if|when)"
    rf"|(?P<may_ask>if)){_CLAUSE}"
)
_EVENT = any_case(
    rf"(?<!\bat )\b(?:(?P<may_ask>when)(?! (?:to|is|are|was|do|does|did|will|can)\b)|whenever"
    rf"|as soon as(?! possible)|(?:after|until|till|while)(?= {_SOMEONE})"
    rf"|once(?! (?:more|again|an?|per|every|and|or|in|on|at|for|to)\b))(?= \w){_CLAUSE}"
)
_ASKS = any_case(
    r"\b(?:(?:re)?check|see|ask|know|(?:find|figure|work) out|verify|confirm|test|decide|wonder"
    r"|look(?: up)?|determine|note|remember|about)(?: again)? $"
)
# "Ask Bo if he is free" is a question for Bo. "Ask Bo for it if he is free" is not.
_ASKS_SOMEONE = any_case(
    r"\b(?:ask|(?:check|confirm|verify) with)(?: (?!(?:for|to|about)\b)[\w@'.-]+){1,3} $"
)
_NOT_YET = any_case(r"n't\b|\b(?:not|no|nobody|nothing|never)\b")
_COURTESY = any_case(r"if (?:you (?:can|could|would|don't mind)|possible)\b")


def condition(text: str) -> str:
    """In "to check if it is off", the "if" is part of the task."""
    return _first(_CONDITION, text)


def event(task: str) -> str:
    """Something to wait for besides the time: "to call Bo once he is back"."""
    return _first(_EVENT, task)


def _first(pattern: re.Pattern[str], text: str) -> str:
    for found in pattern.finditer(text):
        before = text[: found.start()]
        asks = _ASKS.search(before) or (
            _ASKS_SOMEONE.search(before) and not _NOT_YET.search(found[0])
        )
        if not (found["may_ask"] and (asks or _COURTESY.match(found[0]))):
            return found[0].strip()
    return ""
