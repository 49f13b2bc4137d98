"""Finding words and changes in a text, and quoting the part that matters."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from checkback_scheduler import Json

EXCERPT_CHARS = 800
MAX_CONTAINS_CHARS = 500
_KEPT_CHARS = 8_000
# Past the kept text, a checksum for each block still shows where a change begins.
_BLOCK_CHARS = 400
_MARKED_CHARS = 100_000
_NOT_ASCII = re.compile("[^!-~]")
_LIKE_A_PATTERN = re.compile(r"\.[*+]|\\[bdsw.]|\(\?|\([^)]*\|[^(]*\)")


@dataclass(frozen=True)
class Sight:
    """What a page or a check said at one look."""

    text: str
    status: int | None = None

    def quote(self, at: int = 0) -> str:
        status = f"HTTP {self.status}\n" if self.status else ""
        return status + (excerpt(self.text, at) or "(no text)")


def parse_words(contains: str) -> list[str]:
    if len(contains) > MAX_CONTAINS_CHARS:
        raise ValueError(f"contains is over {MAX_CONTAINS_CHARS} characters. Shorten it.")
    words = [" ".join(word.split()) for word in contains.split("|") if word.strip()]
    if not words or _LIKE_A_PATTERN.search(contains):
        raise ValueError("contains is plain text, not a pattern. Write it as succeeded|failed.")
    return words


def find(words: Sequence[str], text: str) -> int | None:
    """Where the first of them starts. Letter case and the kind of white space do not matter."""
    pattern = "|".join(r"\s+".join(map(re.escape, word.split())) for word in words)
    found = re.search(pattern, text, re.IGNORECASE)
    return found.start() if found else None


def excerpt(text: str, at: int = 0, length: int = EXCERPT_CHARS) -> str:
    start = max(min(at - length // 4, len(text) - length), 0)
    end = start + length
    return "…" * bool(start) + text[start:end].strip() + "…" * (end < len(text))


def snapshot(sight: Sight) -> Json:
    """Enough to tell later whether and where it changed, and small enough for a row."""
    return {
        "status": sight.status,
        "digest": _digest(sight.text),
        "start": sight.text[:_KEPT_CHARS],
        "length": len(sight.text),
        "marks": _marks(sight.text),
    }


def differs(first: Json, sight: Sight) -> bool:
    return (first["status"], first["digest"]) != (sight.status, _digest(sight.text))


def was_only_misread(first: Json, sight: Sight) -> bool:
    """Whether the snapshot differs only in letters that could not be decoded when it was taken."""
    old, new = (_NOT_ASCII.sub("", text) for text in (first["start"], sight.text))
    same = new == old if first["length"] <= _KEPT_CHARS else new.startswith(old)
    mended = "\ufffd" in first["start"] and "\ufffd" not in sight.text
    return same and mended and first["status"] == sight.status


def start_of_change(first: Json, text: str) -> int:
    if first["digest"] == _digest(text):
        return 0
    same = _same_at_the_start(first["start"], text)
    if same < _KEPT_CHARS:
        return same
    return same + _same_at_the_start(first["marks"], _marks(text)) * _BLOCK_CHARS


def quote_first(first: Json, at: int) -> str:
    kept = at < _KEPT_CHARS or first["length"] <= _KEPT_CHARS
    text = first["start"] if kept else "(this part of so long a text was not kept)"
    return Sight(text, first["status"]).quote(at)


def _same_at_the_start(old: Sequence[object], new: Sequence[object]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(old, new, strict=False))))


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()


def _marks(text: str) -> list[int]:
    starts = range(_KEPT_CHARS, min(len(text), _MARKED_CHARS), _BLOCK_CHARS)
    return [zlib.crc32(text[at : at + _BLOCK_CHARS].encode(errors="replace")) for at in starts]
