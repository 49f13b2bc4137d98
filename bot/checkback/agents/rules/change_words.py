"""Reads a request to cancel or to move a follow-up, and the answers to questions about one."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from checkback.agents.rules.times.answers import only_timing
from checkback.agents.rules.times.dates import ORDINAL, ordinal_number
from checkback.agents.rules.times.durations import DURATION, length_of
from checkback.agents.rules.times.timing import Length, Timing, any_case

WHICH = "Which one do you mean?"
ONCE_OR_ALWAYS = "Move it just this `once`, or `always`?"

Scope = Literal["once", "always"]


@dataclass(frozen=True)
class Change:
    """What a cancel or a move says, besides its subject and its new time."""

    undo: bool = False
    """A "never mind", which reaches only what was just set."""
    shift: Length | None = None
    """From the due time."""
    snooze: bool = False
    scope: Scope | None = None
    """For a repeat: its next run, or all of them."""
    ids: tuple[str, ...] = ()
    """Those picked from a list."""


_CANCEL = any_case(
    r"(?:(?P<undo>never ?mind|nvm|forget(?: about)?|scratch|undo|no need(?: to)?"
    r"|(?:don't|do not)(?: bother| worry(?: about)?))|cancel|call off"
    r"|(?:delete|remove|drop|clear|stop)(?=.*\b(?:remind|check|watch|follow)| (?:it|that)\W*$)"
    r"|(?:don't|do not)(?= remind| check))(?!\w)(?P<subject>.*)"
)
_MOVE = any_case(r"(move|reschedule|postpone|push|delay|change|make|snooze|shift|bring)\b(.*)")
_EITHER_WAY = "Forward can mean either way, so say `an hour earlier` or `an hour later`."
_WAY = "earlier|sooner|forward|up|back|later|out"
_SHIFT = any_case(
    rf"(?P<subject>.*?)(?: (?P<way>{_WAY}))?(?P<by> by| for)?(?: another)? {DURATION}"
    rf"(?: (?P<way_after>{_WAY}))?"
)
_ONCE = (
    r"(?:just |only )?(?:for )?(?:this |the )?(?:once|one time)|(?:just|only) (?:for )?"
    r"(?:today|this (?:time|one)|the next(?: one)?)|(?:today|this time) only"
)
_ALWAYS = r"always|permanently|for good|from now on|every time|going forward"
_SCOPE = any_case(rf",? \b(?:(?P<once>{_ONCE})|{_ALWAYS})\b")


def read_cancel(text: str) -> tuple[str, Change] | None:
    found = _CANCEL.match(text)
    return found and (found["subject"].strip(), Change(undo=bool(found["undo"])))


def read_move(text: str, now: datetime) -> tuple[str, Timing, Change] | None:
    """Which follow-up, its new time, and how it moves."""
    found = _MOVE.match(text)
    if found is None:
        return None
    verb, words = found[1].lower(), found[2].rstrip(" .!?")
    said = _SCOPE.search(words)
    scope: Scope | None = said and ("once" if said["once"] else "always")
    words, snooze = _SCOPE.sub("", words), verb == "snooze"
    if (shift := _SHIFT.fullmatch(words)) and _is_relative(verb, shift):
        way, length = (shift["way"] or shift["way_after"] or "").lower(), length_of(shift["length"])
        if way == "forward" and verb != "bring":
            return shift["subject"].strip(), Timing(fault=_EITHER_WAY), Change()
        length = -length if way in ("earlier", "sooner", "forward", "up") else length
        return shift["subject"].strip(), Timing(), Change(shift=length, snooze=snooze, scope=scope)
    change = Change(snooze=snooze, scope=scope)
    for gap in list(re.finditer(" ", words))[:12]:
        if timing := only_timing(words[gap.end() :], now):
            new_time = timing if timing.repeats else timing.end or timing
            return words[: gap.start()].strip(), new_time, change
    names_one = re.fullmatch(r"(?i) it| that| (?:the|my) (?:\w+ ){0,3}reminder", words)
    return (words.strip(), Timing(), change) if names_one else None


def _is_relative(verb: str, shift: re.Match[str]) -> bool:
    """Not so "make it 10 minutes" and "move it to in an hour", which count from now."""
    if shift["way"] or shift["way_after"]:
        return True
    if verb in ("make", "change", "reschedule"):
        return (shift["by"] or "").lower() == " by"
    return not re.search(r"(?i)\b(?:in|to|until|every|after)$", shift["subject"])


def read_scope(answer: str) -> Scope | None:
    once = re.search(rf"(?i)\b(?:{_ONCE}|this time|next one|first)\b|^today\W*$", answer)
    always = re.search(rf"(?i)\b(?:{_ALWAYS}|all|second)\b", answer)
    if bool(once) == bool(always) or re.search(r"(?i)\bnot\b|n't|remind|check|\d", answer):
        return None
    return "once" if once else "always"


def ids_chosen(answer: str, question: str) -> tuple[str, ...]:
    """For "the second one" or "both", said of the question's list."""
    ids = tuple(re.findall(r"^- `(\w+)`", question, re.MULTILINE))
    if len(ids) == 1 and re.fullmatch(r"(?i)y(?:es|ep|eah)(?:,? please)?\W*", answer):
        return ids
    found = re.fullmatch(
        rf"(?ai)(?:the )?(?:(both|all)(?: of them)?|(last)|({ORDINAL}|\d))(?: one)?\W*", answer
    )
    if found is None:
        return ()
    if found[3]:
        return ids[ordinal_number(found[3]) - 1 :][:1]
    return ids if found[1] else ids[-1:]
