"""Finds a condition on a reminder, which the agent has no way to test.

Each function is given text in which links, quotes and times are masked.
"""

import re

from checkback.agents.rules.times.timing import any_case

_SOMEONE = r"(?:i|we|you|he|she|it|they|there)\b"
_NO_ARTICLE = r"(?<!\bthe )(?<!\ban )(?<!\ba )(?<!\bwhat[ -])"
_CLAUSE = r"\b[^\0,.;?!]*"
_WHOM = r"(?: (?!(?:for|to|about|me|us)\b)[\w@'.-]+){1,5}"
_CONDITION = any_case(
    rf"{_NO_ARTICLE}\b(?:(?:but )?only (?:if|when)|unless|providing(?= that| {_SOMEONE})"
    rf"|provided(?= (?:(?:that|the|my|our|no\w*|\w+(?:one|body|thing))\b|{_SOMEONE}|(?-i:[A-Z])))"
    r"|(?:as|so) long as|(?<!just )in case(?= \w)|in the event|on (?:the )?condition|assuming"
    r"|depending on"
    rf"|(?:weather|time) permitting|should {_SOMEONE} (?:not|still)|(?:except|but not) (?:if|when)"
    rf"|(?P<may_ask>if)){_CLAUSE}"
)
_EVENT = any_case(
    rf"(?<!\bat )\b(?:(?P<may_ask>when)(?! (?:to|is|are|was|do|does|did|will|can|\w+(?<!th)ing)\b)"
    r"|whenever"
    rf"|as soon as(?! possible)|(?:after|until|till|while)(?= {_SOMEONE})"
    rf"|once(?! (?:more|again|an?|per|every|and|or|in|on|at|for|to)\b))(?= \w){_CLAUSE}"
)
_ASKS = any_case(
    r"\b(?:(?:re)?check|see|ask|know|(?:find|figure|work) out|verify|confirm|test|decide|wonder"
    r"|look(?: up)?|determine|note|remember|about|asking|[ei]nquire|discuss|explain|clarify"
    r"|(?:write|note|jot) down)(?: again| online)? $"
)
# "Ask Bo if he is free" is a question for Bo. "Ask Bo for it if he is free" is not.
_ASKS_SOMEONE = any_case(
    rf"\b(?:ask(?:ing)?|(?:check|confirm|verify|discuss|agree|decide) with){_WHOM} $"
)
_TELLS_SOMEONE = any_case(rf"\b(?:tell|show|remind){_WHOM} $")
# The clause belongs to another: "ask Bo to call when he lands", "see why it fails if it is full".
_INSIDE_A_CLAUSE = any_case(
    rf"\b(?:(?:tell|ask){_WHOM} (?:to|that)|what|why|whether|said|says)\b[^\0,.;?!]* $"
    r"|\b(?:(?:fix|debug|reproduce) (?:\w+ ){1,2}(?:crash|bug|error|hang)|an alert) $"
)
_NOT_YET = any_case(r"n't\b|\b(?:not|no|nobody|nothing|never)\b")
_COURTESY = any_case(r"if (?:you (?:can|could|would|don't mind)|possible|needed|necessary)\b")


def condition(text: str) -> str:
    """In "to check if it is off", the "if" is part of the task."""
    return _first(_CONDITION, text)


def event(task: str) -> str:
    """Something to wait for besides the time: "to call Bo once he is back"."""
    return _first(_EVENT, task)


def _first(pattern: re.Pattern[str], text: str) -> str:
    for found in pattern.finditer(text):
        before = text[: found.start()]
        if not (found["may_ask"] and _is_the_tasks_own(before, found[0])):
            return found[0].strip()
    return ""


def _is_the_tasks_own(before: str, clause: str) -> bool:
    if _ASKS.search(before) or _COURTESY.match(clause):
        return True
    if _NOT_YET.search(clause):  # "Ask Bo to call if he hasn't yet" is about whether to ask.
        return False
    tells = clause.lower().startswith("when") and _TELLS_SOMEONE.search(before)
    return bool(tells or _ASKS_SOMEONE.search(before) or _INSIDE_A_CLAUSE.search(before))
