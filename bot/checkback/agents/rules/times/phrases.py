"""Tells the words that say when from the words that say what."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from checkback.agents.rules.times import days, durations, hours, repeats
from checkback.agents.rules.times.timing import Fields, Timing, form

_FORMS = [
    *repeats.FORMS,
    *days.FORMS,
    *durations.FORMS,
    *hours.FORMS,
    form(r"until|till?|through|ending", lambda *_: {"until": True}),
    form(r"(?:and |but )?(?:give up|stop(?= after| at| on)|time out)", lambda *_: {"until": True}),
    form(r"starting(?: from)?|beginning|from(?: now on)?", lambda *_: {"until": False}),
]
_ONE_TIME = "I can take only one time in a request."
_LITERAL = re.compile(r'https?://\S+|"[^"]*"|`[^`]*`', re.IGNORECASE)
_JOINS = re.compile(r"[ ,(]*(?:(?:and|or|on|at|of)\b)? ?", re.IGNORECASE)
_SUBJECT = re.compile(r"\b(?:(to)|that|about)\b|:(?= )", re.IGNORECASE)
# "The Monday report" and "a table for Friday" do not say when.
_NAMES_A_THING = re.compile(r"\b(?:the|my|our|a|since|about)\s$", re.IGNORECASE)


@dataclass
class _Phrase:
    """Neighbouring words about time, such as "every day at 9 until Friday"."""

    start: int
    stop: int
    pieces: list[Fields]

    @property
    def timing(self) -> Timing:
        begin: Fields = {}
        end: Fields = {}
        fields = begin
        for piece in self.pieces:
            if "until" in piece:
                fields = end if piece["until"] else begin
            elif _disagree(fields, piece):
                begin["fault"] = _ONE_TIME
            else:
                fields |= piece
        return Timing(**begin, end=Timing(**end) if end else None)


def split(text: str, now: datetime, *, has_subject: bool = False) -> tuple[Timing, str]:
    """The timing that the text asks for, and the text without it.

    A subject is the person's own words, which may mention other times: "remind me at noon to
    book a table for Friday".
    """
    phrases = _phrases(text, now)
    if has_subject:
        phrases = _outside_subject(text, phrases)
    fields: Fields = {}
    for phrase in reversed(phrases):
        given = phrase.timing.given
        fields |= given | ({"fault": _ONE_TIME} if _disagree(fields, given) else {})
        text = f"{text[: phrase.start].rstrip()} {text[phrase.stop :].lstrip()}"
    return Timing(**fields), text.strip()


def _disagree(one: Fields, other: Fields) -> bool:
    return any(one.get(key, value) != value for key, value in other.items())


def _pieces(text: str, now: datetime) -> list[_Phrase]:
    unread = _LITERAL.sub(lambda found: "\0" * len(found[0]), text)
    pieces = []
    for pattern, read in _FORMS:
        # Forms look behind them, so they match the whole text and give way to earlier forms.
        position = 0
        while found := pattern.search(text, position):
            start, stop = found.span()
            position = start + 1
            if "\0" not in unread[start:stop]:
                pieces.append(_Phrase(start, stop, [read(found, now)]))
                unread = unread[:start] + "\0" * (stop - start) + unread[stop:]
                position = stop
    return sorted(pieces, key=lambda piece: piece.start)


def _phrases(text: str, now: datetime) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    for piece in _pieces(text, now):
        if phrases and _continues(phrases[-1], piece, text):
            phrases[-1].pieces += piece.pieces
            phrases[-1].stop = piece.stop
        elif not _NAMES_A_THING.search(text[max(piece.start - 7, 0) : piece.start]):
            phrases.append(piece)
    return [_without_last_until(text, phrase) for phrase in phrases if _says_when(phrase)]


def _continues(phrase: _Phrase, piece: _Phrase, text: str) -> bool:
    if not _JOINS.fullmatch(text, phrase.stop, piece.start):
        return False
    # Outside a repeat, "for 10 minutes" may be how long to walk.
    has_span = "span" in phrase.pieces[-1] or "span" in piece.pieces[0]
    return not has_span or phrase.timing.repeats


def _says_when(phrase: _Phrase) -> bool:
    return bool(phrase.timing.given.keys() - {"zone"})


def _without_last_until(text: str, phrase: _Phrase) -> _Phrase:
    """In "every hour until it is issued", the "until" belongs to the condition."""
    if "until" not in phrase.pieces[-1]:
        return phrase
    return replace(phrase, stop=text.rfind(" ", 0, phrase.stop), pieces=phrase.pieces[:-1])


def _outside_subject(text: str, phrases: list[_Phrase]) -> list[_Phrase]:
    marks = _SUBJECT.finditer(text)
    mark = next((m for m in marks if not any(p.start <= m.start() < p.stop for p in phrases)), None)
    if mark is None:
        return phrases
    before = [phrase for phrase in phrases if phrase.start < mark.start()]
    inside = phrases[len(before) :]
    if not before:
        firm = [phrase for phrase in inside if phrase.timing.has_start or phrase.timing.repeats]
        before = [phrase for phrase in firm if phrase.timing.repeats][-1:] or firm[-1:]
        before = before or [phrase for phrase in inside if phrase.timing.span is None][-1:]
    last = inside[-1] if inside else None
    if last and before and last not in before and _completes(before[-1], last, text, bool(mark[1])):
        return [*before, last]
    return before


def _completes(first: _Phrase, last: _Phrase, text: str, is_task: bool) -> bool:
    """Whether "at 5pm" adds to "tomorrow" in "remind me tomorrow to call Ada at 5pm"."""
    if text[last.stop :].strip(" .!?") or text[: last.start].endswith(" for "):
        return False
    one, other = first.timing, last.timing
    if one.repeats and (
        other.end or other.fault or (other.span or 0) > (one.every or durations.DAY)
    ):
        return True
    if not is_task or one.delay is not None or one.given.keys() & other.given.keys():
        return False
    return other.has_clock if one.days or one.repeats else bool(other.days)
