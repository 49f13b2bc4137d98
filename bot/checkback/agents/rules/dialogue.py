"""Reads a message in the light of the thread. The history is the agent's only memory."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from checkback.agents.rules.links import take_link
from checkback.agents.rules.requests import LONGEST, Request, understand
from checkback.agents.rules.times.answers import answered, only_timing
from checkback.agents.rules.times.resolve import Unclear, resolve
from checkback.core.turn import Line

_MOST_QUESTIONS = 4


def requests_in(line: Line, earlier: Sequence[Line], now: datetime) -> list[Request]:
    """What the line asks for. An answer stands for the request that led to the question."""
    return _read(line.text, now, _open_request(line.person, earlier, now))


def latest_link(lines: Sequence[Line]) -> str | None:
    """Only people's links count: a notification or a page must not choose what is fetched."""
    written = (line.text for line in reversed(lines) if line.source in ("person", "remark"))
    return next((url for text in written if (url := take_link(text[: 2 * LONGEST])[0])), None)


def _open_request(person: str | None, lines: Sequence[Line], now: datetime) -> Request | None:
    """Replays the person's latest messages that were each met with a question."""
    chain: list[Line] = []
    reply = ""
    for line in reversed(lines):
        if line.source == "agent":
            reply = line.text
        elif line.source == "person" and line.person == person:
            if "?" not in reply or len(chain) == _MOST_QUESTIONS:
                break
            chain.append(line)
    request = None
    for line in reversed(chain):
        then = line.at.astimezone(now.tzinfo)
        requests = _read(line.text, then, request)
        request = next((each for each in requests if _is_open(each, then)), None)
    return request


def _is_open(request: Request, now: datetime) -> bool:
    waits_on_a_link = (
        request.kind == "check" and request.url is None and not request.timing.has_start
    )
    return waits_on_a_link or _doubt(request, now) is not None


def _doubt(request: Request, now: datetime) -> Unclear | None:
    if request.kind not in ("remind", "check", "move") or request.shift:
        return None
    if request.kind == "check" and not request.timing.given:
        return None
    try:
        resolve(request.timing, now)
    except Unclear as unclear:
        return unclear
    return None


def _read(text: str, now: datetime, asked: Request | None) -> list[Request]:
    requests = understand(text, now)
    request = requests[0]
    if request.kind == "too_long":
        return requests
    if asked is None:
        corrects = text.lower().startswith(("no", "actually", "sorry")) or "instead" in text.lower()
        timing = only_timing(text, now) if request.kind == "unknown" and corrects else None
        return [Request("move", timing=timing)] if timing else requests
    if request.kind == "cancel" and len(request.subject) <= len("about that."):
        return [Request("dropped")]
    if request.kind == "link" and asked.kind == "check":
        return [replace(asked, url=request.url)]
    doubt = _doubt(asked, now)
    if timing := answered(asked.timing, doubt.choices if doubt else [], text, now):
        return [replace(asked, timing=timing)]
    return requests
