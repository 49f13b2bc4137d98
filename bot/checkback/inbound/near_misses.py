"""The right form of a command that was nearly typed, where no model could take the words."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from checkback.core.turn import AgentFunction, Reply, Turn
from checkback.inbound.command_words import bare_words, parse_command
from checkback.inbound.pause_words import PAUSE_FORMS

_NAMES = (
    "list",
    "cancel",
    "snooze",
    "renew",
    "pause",
    "resume",
    "stop",
    "quiet",
    "timezone",
    "help",
)
_AN_ID = r"(?:f\d\w*|#?\d+)"
_LEAD_IN = r"(?:(?:set|change|turn|on|off|my|the|what|what's|is|are) )*"
_FORMS = {
    rf"{_LEAD_IN}(?:quiet|do not disturb|dnd)": "For quiet hours, which are the same every day, "
    "say `quiet 22:00-07:00`, `quiet 10pm-7am` or `quiet off`.",
    rf"{_LEAD_IN}(?:time[ -]?zone|tz)": "For your time zone, say `timezone Europe/Berlin`, "
    "`timezone New York` or `timezone auto`. `timezone` alone shows it.",
    r"pause|mute": f"To mute this thread, say `pause`, {PAUSE_FORMS}.",
    r"resume|unpause|unmute": "To end a pause, say `resume`.",
    r"keep(?: f\d\w*)?$": "`keep` makes a repeat standing, and no repeat here can take that.",
    r"(?:keep|make) (?:it|this|that)(?: going| running| forever| permanent| standing)?$": "To make "
    "a repeat standing, an admin or an approver says `keep`. Anyone can `renew` it.",
    r"adopt(?: f\d\w*)?$": "`adopt` takes over a repeat whose asker has left, and none is here.",
    r"(?:approve|deny)(?: a\d\w*)?$": "No such request waits for approval here.",
    r"renew": "To continue a repeat, say `renew`, or `renew` and its id from `list`.",
    rf"run(?: it)? now|run(?: {_AN_ID}(?: now)?)?$": "To run a follow-up at once, say `run now`, "
    "or `run now` and its id from `list`.",
    # With more words than these, the rule-based agent finds the follow-up by itself.
    r"snooze(?: f\d\w*)?(?: for| by)? (?:-\d\w*|\d+|forever)$": "To postpone a follow-up, say "
    "`snooze 30m`, or `snooze`, its id from `list` and `30m`.",
    r"cancel(?: (?:and )?f\d\w*)+$": "To cancel, say `cancel` and one id from `list`, or "
    "`cancel all`.",
}
_A_REQUEST = re.compile(r"\b(?:remind|check|tell|ping|watch|let me know|https?)\b")
_MOST_WORDS = 12


def with_command_hints(agent: AgentFunction) -> AgentFunction:
    """For the rule-based agent: a near miss gets its hint, and every other message goes to it."""

    async def hinting(turn: Turn) -> Reply:
        if not turn.human_initiated or turn.correction or _has_just_asked(turn):
            return await agent(turn)
        hints = [hint_for(line.text) for line in turn.inputs]
        others = [line for line, hint in zip(turn.inputs, hints, strict=True) if not hint]
        if not any(hints):
            return await agent(turn)
        answer = await agent(replace(turn, inputs=others)) if others else None
        return "\n\n".join(part for part in [*hints, answer] if isinstance(part, str))

    return hinting


def hint_for(text: str) -> str | None:
    words = bare_words(text)
    if not words or len(words.split()) > _MOST_WORDS or _A_REQUEST.search(words):
        return None
    first, space, rest = words.partition(" ")
    for name in _NAMES:
        if _is_typo(first, name) and parse_command(meant := name + space + rest):
            return f"I changed nothing. If you meant `{meant}`, say that."
    for start, form in _FORMS.items():
        if re.match(rf"(?:please )?(?:{start})(?![a-z])", words):
            return f"I didn't understand that, so I changed nothing. {form}"
    return None


def _has_just_asked(turn: Turn) -> bool:
    """After "Which one?", "renew my passport" is an answer."""
    return any(line.source == "agent" and "?" in line.text for line in turn.history[-1:])


def _is_typo(word: str, name: str) -> bool:
    return sorted(word) == sorted(name) or SequenceMatcher(None, word, name).ratio() >= 0.8
