"""Telling whether a page or an answer has changed since a snapshot of it, and where."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from itertools import takewhile

from checkback.watches.reading import meaning
from checkback.watches.sight import Sight
from checkback_scheduler import Json

_KEPT_CHARS = 8_000
# Past the kept text, a checksum for each block still shows where a change begins.
_BLOCK_CHARS = 400
_MARKED_CHARS = 100_000
_NOT_ASCII = re.compile("[^!-~]")


def snapshot(sight: Sight) -> Json:
    """Enough to tell later whether and where it changed, and small enough for a row."""
    return {
        "status": sight.status,
        "digest": _digest(sight.text),
        "meaning": _digest(meaning(sight.text)),
        "start": sight.text[:_KEPT_CHARS],
        "length": len(sight.text),
        "marks": _marks(sight.text),
    }


def is_identical(first: Json, sight: Sight) -> bool:
    """Never for a snapshot of the first release: it lacks `meaning`, so it is taken again."""
    same = (first["status"], first["digest"]) == (sight.status, _digest(sight.text))
    return same and "meaning" in first


def says_the_same(first: Json, sight: Sight) -> bool:
    if first["status"] != sight.status:
        return False
    if sight.is_error and not sight.data:  # an error page has a time or a request's id in it
        return True
    old = first.get("meaning") or _digest(meaning(first["start"]))
    return (
        first["digest"] == _digest(sight.text)
        or old == _digest(meaning(sight.text))
        or _was_only_misread(first, sight)
    )


def start_of_change(first: Json, text: str) -> int:
    if first["digest"] == _digest(text):
        return 0
    same = _same_at_the_start(first["start"], text)
    if same < _KEPT_CHARS:
        return _first_line_that_says_more(first["start"], text, same)
    return same + _same_at_the_start(first["marks"], _marks(text)) * _BLOCK_CHARS


def quote_first(first: Json, at: int) -> str:
    kept = at < _KEPT_CHARS or first["length"] <= _KEPT_CHARS
    text = first["start"] if kept else "(this part of so long a text was not kept)"
    return Sight(text, first["status"]).quote(at)


def _first_line_that_says_more(old: str, new: str, first_difference: int) -> int:
    """So that "2 minutes ago" at the top of a page does not draw the quote away from the news."""
    at = 0
    for before, now in zip(old.split("\n"), new.split("\n"), strict=False):
        if before != now and meaning(before) != meaning(now):
            break
        at += len(now) + 1
    return max(at, first_difference)


def _was_only_misread(first: Json, sight: Sight) -> bool:
    """Whether the snapshot differs only in letters that could not be decoded when it was taken."""
    old, new = (_NOT_ASCII.sub("", text) for text in (first["start"], sight.text))
    same = new == old if first["length"] <= _KEPT_CHARS else new.startswith(old)
    return same and "\ufffd" in first["start"] and "\ufffd" not in sight.text


def _same_at_the_start(old: Sequence[object], new: Sequence[object]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(old, new, strict=False))))


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()


def _marks(text: str) -> list[int]:
    starts = range(_KEPT_CHARS, min(len(text), _MARKED_CHARS), _BLOCK_CHARS)
    return [zlib.crc32(text[at : at + _BLOCK_CHARS].encode(errors="replace")) for at in starts]
