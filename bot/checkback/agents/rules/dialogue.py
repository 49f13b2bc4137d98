"""Reads a message in the light of the thread. The history is the agent's only memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, takewhile

from checkback.agents.rules.change_words import (
    ONCE_OR_ALWAYS,
    WHICH,
    Change,
    ids_chosen,
    read_scope,
)
from checkback.agents.rules.links import take_link
from checkback.agents.rules.requests import LONGEST, Request, at_each, understand
from checkback.agents.rules.times.answers import answered, only_timing, says_no
from checkback.agents.rules.times.resolve import resolve
from checkback.agents.rules.times.tallies import times_given
from checkback.agents.rules.times.timing import Length, Timing, Unclear
from checkback.core.turn import Line

WELCOME = "Any time."
"""The answer to thanks, which leaves what was last spoken of in view."""

_MOST_QUESTIONS = 4
_SHOWS_A_REMINDER = re.compile(r"(?:I'll remind you|Reminder): .*")
_A_FEW_WORDS = re.compile(r"[`\w]\S*(?: \S+){0,5}")


def requests_in(line: Line, earlier: Sequence[Line], now: datetime) -> list[Request]:
    """What the line asks for. An answer stands for the request that led to the question."""
    return _read(line.text, now, *_open_request(line.person, earlier, now))


def latest_link(lines: Sequence[Line]) -> str | None:
    """Only people's links count: a notification or a page must not choose what is fetched."""
    written = (line.text for line in reversed(lines) if line.source in ("person", "remark"))
    return next((url for text in written if (url := take_link(text[: 2 * LONGEST])[0])), None)


def is_a_question(reply: str) -> bool:
    """A question mark in a reminder's own words makes none."""
    return "?" in _SHOWS_A_REMINDER.sub("", reply)


def exchanges(person: str | None, lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """The person's messages, latest first, each with the agent's reply to it."""
    reply = ""
    for line in reversed(lines):
        if line.source == "agent":
            reply = line.text
        elif line.source == "person" and line.person == person:
            yield line, reply


def _open_request(
    person: str | None, lines: Sequence[Line], now: datetime
) -> tuple[Request | None, str]:
    """Replays the person's latest messages that were each met with a question."""
    questioned = takewhile(lambda exchange: is_a_question(exchange[1]), exchanges(person, lines))
    request, question = None, ""
    for line, reply in reversed(list(islice(questioned, _MOST_QUESTIONS))):
        then = line.at.astimezone(now.tzinfo)
        requests = _read(line.text, then, request, question)
        about_a_change = WHICH in reply or ONCE_OR_ALWAYS in reply
        request = next((each for each in requests if about_a_change or _is_open(each, then)), None)
        question = reply
    return request, question


def _is_open(request: Request, now: datetime) -> bool:
    waits_on_a_link = (
        request.kind == "check" and request.url is None and not request.timing.has_start
    )
    return waits_on_a_link or _doubt(request, now) is not None


def _doubt(request: Request, now: datetime) -> Unclear | None:
    if request.kind not in ("remind", "check", "move") or request.change.shift:
        return None
    if request.kind == "check" and not request.timing.given:
        return None
    try:
        resolve(request.timing, now)
    except Unclear as unclear:
        return unclear
    return None


def _read(text: str, now: datetime, asked: Request | None, question: str) -> list[Request]:
    requests = understand(text, now)
    request = requests[0]
    if request.kind == "too_long":
        return requests
    if asked is None:
        correction = _correction(text, now) if request.kind == "unknown" else None
        return [correction] if correction else requests
    withdraws = request.kind == "cancel" and (request.change.undo or WHICH not in question)
    declines = says_no(text) and (asked.timing.proviso or WHICH in question)
    if declines or (withdraws and len(request.subject) <= len("about that.")):
        return [Request("dropped")]
    if WHICH in question:
        picks = request.kind == "unknown" and _A_FEW_WORDS.fullmatch(text)
        change = replace(asked.change, ids=ids_chosen(text, question), undo=False)
        return [replace(asked, subject=text, change=change)] if picks else requests
    if ONCE_OR_ALWAYS in question:
        change = replace(asked.change, scope=read_scope(text))
        return [replace(asked, change=change)] if change.scope else requests
    if request.kind == "link" and asked.kind == "check":
        return [replace(asked, url=request.url)]
    if asked.kind == "move" and (shift := _shift(text, now, asked.change.snooze)):
        return [replace(asked, timing=Timing(), change=replace(asked.change, shift=shift))]
    if timings := times_given(asked.timing, text, now):
        return at_each(asked, timings)
    doubt = _doubt(asked, now)
    if timing := answered(asked.timing, doubt.choices if doubt else [], text, now):
        return [replace(asked, timing=timing)]
    return requests


def _correction(text: str, now: datetime) -> Request | None:
    """As in "no, 7am" and "actually 20 minutes earlier"."""
    if not (text.lower().startswith(("no", "actually", "sorry")) or "instead" in text.lower()):
        return None
    if shift := _shift(text, now, snooze=False):
        return Request("move", change=Change(shift=shift))
    timing = only_timing(text, now)
    return Request("move", timing=timing) if timing else None


def _shift(text: str, now: datetime, snooze: bool) -> Length | None:
    """Counts from the due time, as "an hour later" does, and any length of a snooze."""
    timing = only_timing(text, now)
    if timing is None or len(timing.given) > 1:
        return None
    if snooze and timing.span:
        return Length(minutes=timing.span)
    return timing.offset or (timing.delay if snooze or "later" in text.lower() else None)
