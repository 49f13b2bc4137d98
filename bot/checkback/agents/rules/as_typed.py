"""Gives a subject back what was set aside in order to read the request.

That is its line breaks, its quotation marks, its links' labels and its closing words and marks.
"""

import re

from checkback.agents.rules.links import WRAPPED, unwrapped
from checkback.agents.rules.times.timing import any_case

COURTESIES = "please|pls|thanks|thank you|instead|if you can|if possible"

_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_ATOM = any_case(rf"{WRAPPED.pattern}|\s+|.")
_CLOSING = any_case(
    rf"(?P<own> ?[.!?]+(?= \w))?(?P<courtesy>,? (?:{COURTESIES})\b(?=\W*$))?"
    r"(?P<marks> ?[.!?]+(?!\w))?"
)
_ASKED_AS_A_QUESTION = any_case(r"\b(?:can|could|would|will) (?:you|u)\b")
_DICTATED = re.compile(r"(?::| [-–—]) ?$")
_WANTS_AN_OBJECT = any_case(r"\b(?:say(?:ing)?|write|reply|an?|the|word|to|and)$")
_HAS_STOPS_OF_ITS_OWN = any_case(r"[.!?] |\b(?:etc|inc|ltd|\w\.\w)$")


def tidied(typed: str) -> str:
    """What the rules read: one line, with plain quotes and bare links."""
    return " ".join(unwrapped(typed).translate(_PLAIN_QUOTES).split())


def as_typed(subject: str, typed: str) -> str:
    """The subject is one stretch of the tidied text, or several if a time was cut out of it."""
    text, places = _with_places(typed)
    others, stretches = _stretches(subject.split(), text)
    if not stretches:
        return subject
    start, stop = stretches.pop()
    lead = text[: stretches[0][0] if stretches else start]
    stretches.append((start, stop + len(_closing(lead, subject, text[stop:]))))
    return " ".join(others + [typed[places[start] : places[stop]] for start, stop in stretches])


def _with_places(typed: str) -> tuple[str, list[int]]:
    """The tidied text, and where each of its characters was typed."""
    text, places = "", []
    for atom in _ATOM.finditer(typed):
        read = tidied(atom[0]) or " "
        text += read
        places += [atom.start()] + [atom.end()] * (len(read) - 1)
    return text, [*places, len(typed)]


def _stretches(words: list[str], text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """Any first words that were not typed so, and where the rest were."""
    found: list[tuple[int, int]] = []
    while words:
        ends = ((n, " ".join(words[n:])) for n in range(len(words)))
        first, stretch = next((each for each in ends if each[1] in text), (0, ""))
        places = stretch and list(re.finditer(rf"(?<!\w){re.escape(stretch)}(?!\w)", text))
        if not places:
            break
        found.insert(0, places[-1].span())
        words, text = words[:first], text[: places[-1].start()]
    return words, found


def _closing(lead: str, subject: str, after: str) -> str:
    """What follows the subject stays with it, unless it is plainly the request's."""
    found = _CLOSING.match(after)
    assert found  # Every part is optional.
    own, courtesy, marks = (found[name] or "" for name in ("own", "courtesy", "marks"))
    if _DICTATED.search(lead):
        return own + courtesy + marks
    a_question = bool(_ASKED_AS_A_QUESTION.search(lead))
    set_off = bool(own) or courtesy.startswith(",")
    pleads = a_question and not courtesy.lower().endswith("instead")
    if courtesy and (set_off or (pleads and not _WANTS_AN_OBJECT.search(subject))):
        courtesy = marks = ""
    marks = own or marks
    if marks == "." and not _HAS_STOPS_OF_ITS_OWN.search(subject):
        marks = ""
    return courtesy + ("" if a_question and marks.strip() == "?" else marks)
