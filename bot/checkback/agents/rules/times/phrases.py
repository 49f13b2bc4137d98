"""Finds the phrases in a text that say when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from checkback.agents.rules.times import dates, days, durations, hours, repeats
from checkback.agents.rules.times.timing import ONE_TIME, Fields, Timing, disagree, form

_FORMS = [
    *repeats.FORMS,
    *dates.FORMS,
    *days.FORMS,
    *durations.FORMS,
    *hours.FORMS,
    form(r"until|till?|through|ending", lambda *_: {"until": True}),
    form(r"(?:and |but )?(?:give up|stop(?= after| at| on)|time out)", lambda *_: {"until": True}),
    form(r"starting(?: from)?|beginning|from(?: now on)?", lambda *_: {"until": False}),
]
_LITERAL = re.compile(r'https?://\S+|"[^"]*"|`[^`]*`', re.IGNORECASE)
_JOINS = re.compile(r"[ ,(]*(?:(?:and|or|on|at|of)\b|[-–](?= ))? ?", re.IGNORECASE)
# "The Monday report" does not say when.
_NAMES_A_THING = re.compile(r"\b(?:the|my|our|a|since|about)\s$", re.IGNORECASE)


@dataclass(frozen=True)
class _Piece:
    start: int
    stop: int
    fields: Fields


@dataclass(frozen=True)
class Phrase:
    """Neighbouring words about time, such as "every day at 9 until Friday"."""

    start: int
    stop: int
    timing: Timing


def split(text: str, now: datetime) -> tuple[Timing, str]:
    """The timing of all the text's phrases, and the text without them."""
    found = phrases(text, now)
    return joined(found), without(text, found)


def phrases(text: str, now: datetime) -> list[Phrase]:
    groups: list[list[_Piece]] = []
    for piece in _pieces(text, now):
        if groups and _continues(groups[-1], piece, text):
            groups[-1].append(piece)
        elif "trails" not in piece.fields and not _NAMES_A_THING.search(text, 0, piece.start):
            groups.append([piece])
    for group in groups:
        # In "every hour until it is issued", the "until" belongs to the condition.
        while group and "until" in group[-1].fields:
            group.pop()
    found = (Phrase(g[0].start, g[-1].stop, _timing(g, now)) for g in groups if g)
    return [phrase for phrase in found if phrase.timing.given.keys() - {"zone", "starting"}]


def joined(found: Sequence[Phrase]) -> Timing:
    return Timing(**_merged([phrase.timing.given for phrase in found]))


def without(text: str, found: Sequence[Phrase]) -> str:
    for phrase in sorted(found, key=lambda phrase: -phrase.start):
        before, after = text[: phrase.start].rstrip(), text[phrase.stop :]
        if before.endswith("(") and after.startswith(")"):
            before, after = before[:-1].rstrip(), after[1:]
        elif text.count("(", phrase.start, phrase.stop):
            after = after.removeprefix(")")
        text = before + after
    return text.strip()


def masked(text: str, found: Sequence[Phrase] = ()) -> str:
    """With NUL in place of links, quoted words and the phrases: what is left to be read."""
    text = _LITERAL.sub(lambda literal: "\0" * len(literal[0]), text)
    for phrase in found:
        text = _blanked(text, phrase.start, phrase.stop)
    return text


def _blanked(text: str, start: int, stop: int) -> str:
    return text[:start] + "\0" * (stop - start) + text[stop:]


def _pieces(text: str, now: datetime) -> list[_Piece]:
    unread = masked(text)
    pieces = []
    for pattern, read in _FORMS:
        # Forms look behind them, so they match the whole text and give way to earlier forms.
        position = 0
        while found := pattern.search(text, position):
            start, stop = found.span()
            position = start + 1
            if "\0" not in unread[start:stop]:
                pieces.append(_Piece(start, stop, read(found, now)))
                unread = _blanked(unread, start, stop)
                position = stop
    return sorted(pieces, key=lambda piece: piece.start)


def _continues(group: list[_Piece], piece: _Piece, text: str) -> bool:
    if not _JOINS.fullmatch(text, group[-1].stop, piece.start):
        return False
    # Outside a repeat, "for 10 minutes" may be how long to walk.
    has_span = "span" in group[-1].fields or "span" in piece.fields
    rhythms = {"every", "weekdays", "every_months", "tally"}
    repeats = any(each.fields.keys() & rhythms for each in group)
    return repeats or not has_span


def _timing(group: list[_Piece], now: datetime) -> Timing:
    begin: list[Fields] = []
    end: list[Fields] = []
    side = begin
    for piece in group:
        if "until" in piece.fields:
            side = end if piece.fields["until"] else begin
            side += [] if piece.fields["until"] else [{"starting": True}]
        else:
            side.append({name: value for name, value in piece.fields.items() if name != "trails"})
    ending: Fields = {"end": Timing(**days.settled(_merged(end), now))} if end else {}
    return Timing(**days.settled(_merged(begin), now) | ending)


def _merged(several: Sequence[Fields]) -> Fields:
    merged: Fields = {}
    counted = any("tally" in fields for fields in several)
    for fields in several:
        if counted and "clocks" in merged.keys() & fields.keys():
            merged["more_clocks"] = (*merged.get("more_clocks", ()), fields["clocks"])
        # Two offsets that are alike are still two: "the day after the day after tomorrow".
        elif disagree(merged, fields) or "offset" in merged.keys() & fields.keys():
            merged.setdefault("fault", ONE_TIME)
        else:
            merged |= fields
    return merged
