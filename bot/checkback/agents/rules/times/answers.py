"""Reads the answer to a question about time: "pm", "the second", "20 minutes", "at 17:30"."""

import re
from dataclasses import replace
from datetime import datetime

from checkback.agents.rules.times.dates import MONTH, month_number
from checkback.agents.rules.times.phrases import split
from checkback.agents.rules.times.timing import Fields, Timing

_FILLER = re.compile(
    r"\b(?:i meant?|make it|let's say|say|how about|maybe|please|thanks|oh|sorry|ok(?:ay)?|yes|no"
    r"|actually|then|instead|is fine|works|of course"
    r"|but|it(?:'s| is)|that's|once(?= at| in| on))\b|[,!?]|\.(?!\d)",
    re.IGNORECASE,
)
_LONGEST = 120
_YES = re.compile(
    r"(?:\b(?:y(?:es|ep|eah|ea|up)?|sure|ok(?:ay)?|fine|either way|anyway|regardless|do(?: it)?"
    r"|please|go ahead|sounds good|of course|(?:all ?)?right|correct|remind me|set it"
    r"|part of the task)\b|👍|✅|:(?:\+1|thumbsup):)",
    re.IGNORECASE,
)
_BESIDE_A_YES = re.compile(
    r"\b(?:(?:it|that)(?:'?s| is)|just|only|thanks|thank you|but)\b", re.IGNORECASE
)
_NO = re.compile(
    r"(?:no(?:pe|ne)?|nah|n|neither|👎|:(?:-1|thumbsdown):)(?:,? (?:thanks|thank you))?\W*",
    re.IGNORECASE,
)
_FIRST = r"first|1st|former|earlier|sooner|this(?: week| one)?|coming"
_SECOND = r"second|2nd|latter|later|last|next(?: week)?|following|(?:one|week) after"


def only_timing(text: str, now: datetime) -> Timing | None:
    """The timing of a text that says nothing else."""
    if len(text) > _LONGEST:
        return None
    words = " ".join(_FILLER.sub(" ", text).split())
    an_hour = re.fullmatch(r"\d|1[012]", words)
    for lead in ("at ",) if an_hour else ("", "in ", "at ", "on ", "in the "):
        timing, rest = split(lead + words, now)
        if timing.given and not rest:
            return timing
    return None


def says_no(text: str) -> bool:
    return bool(_NO.fullmatch(text))


def answered(asked: Timing, choices: list[Timing], text: str, now: datetime) -> Timing | None:
    """The timing with the answer worked in, or None if the text is no answer."""
    text = text.replace("’", "'")
    words = " ".join(_FILLER.sub("", text).lower().split())
    if len(choices) == 1:
        rest, agrees = _YES.subn(" ", text)
        if agrees and not re.search(r"\w", _BESIDE_A_YES.sub("", rest)):
            return choices[0]
        if asked.maybe_a_day and says_no(text):
            return replace(choices[0], fault="Then I need its date.")
        # A time alone settles an unknown day, but waives no condition.
        asked = choices[0] if agrees or asked.maybe_a_day else asked
        text, choices = rest, []
    if choices and (choice := _chosen(choices, words)):
        return choice
    answer = only_timing(text, now)
    if answer is None:
        return None
    if asked.fault or answer.repeats:
        asked = _without_doubts(asked, answer)
    if answer.delay is not None:
        return Timing(**(_repeat_of(asked) | answer.given), proviso=asked.proviso)
    if len(answer.clocks) > 1 and not answer.part:
        # "15:00 or 03:00?" is settled by "3:00", though that alone could be either.
        written = [c for c in choices if c.clocks == answer.clocks[:1] and ":" in text]
        if written:
            return written[0]
    matching = [choice for choice in choices if answer.given == {"days": choice.days}]
    if len(matching) == 1:
        return matching[0]
    if asked.delay and not choices:
        asked = replace(asked, delay=None)
    past = bool(asked.days) and asked.days[-1] <= now.date() and not choices
    settled = replace(asked, vague=False, fault=None, zone=asked.zone if choices else None)
    return replace(replace(settled, days=()) if past else settled, **answer.given)


def _without_doubts(asked: Timing, answer: Timing) -> Timing:
    """What the answer says anew replaces all that the request said of it."""
    if answer.repeats and asked.repeats:
        asked = replace(asked, every=None, weekdays=None, every_months=None, skipped=None)
        asked = replace(asked, tally=None, more_clocks=())
    if answer.has_clock:
        asked = replace(asked, clocks=(), part=None)
    return replace(asked, offset=None, delay=None)


def _repeat_of(timing: Timing) -> Fields:
    kept = ("every", "weekdays", "skipped", "every_months", "tally", "span", "end")
    return {name: getattr(timing, name) for name in kept} if timing.repeats else {}


def _chosen(choices: list[Timing], words: str) -> Timing | None:
    words = re.sub(r"^(?:in )?(?:the )?| one$", "", words)
    if re.fullmatch(_FIRST, words):
        return choices[0]
    if re.fullmatch(_SECOND, words):
        return choices[1]
    matching = []
    if words in ("am", "pm"):
        matching = [c for c in choices if c.clocks and (c.clocks[0].hour < 12) == (words == "am")]
    elif re.fullmatch(MONTH, words):
        matching = [c for c in choices if c.days and c.days[0].month == month_number(words)]
    return matching[0] if len(matching) == 1 else None
