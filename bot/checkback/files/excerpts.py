"""The part of a long text that fits one request: its ends, a stretch, or the lines that match."""

from collections.abc import Iterable

MAX_CHARS = 16_000
_START_CHARS = 5_000  # a log's trouble is more often at its end
_LINE_CHARS = 1_000
_OVERLAP_CHARS = 200


def ends(text: str) -> str:
    lines = _lines(text)
    start = _fitting(lines, _START_CHARS)
    end = _fitting(reversed(lines[len(start) :]), MAX_CHARS - _START_CHARS)[::-1]
    gap = f"(… lines {len(start) + 1} to {len(lines) - len(end)} of {len(lines)} are left out …)"
    return "\n".join([*start, gap, *end])


def stretch(text: str, first: int) -> str:
    lines = _lines(text)
    if not (shown := _fitting(lines[first - 1 :], MAX_CHARS)):
        return f"(It has only {len(lines)} lines.)"
    return "\n".join([f"(Lines {first} to {first + len(shown) - 1} of {len(lines)}.)", *shown])


def matching(text: str, wanted: str, first: int) -> str:
    """The lines with that phrase or, if there are none, with all of its words."""
    numbered = list(enumerate(_lines(text, _OVERLAP_CHARS), start=1))[first - 1 :]
    phrase = wanted.casefold()
    found = _having(numbered, [phrase]) or _having(numbered, phrase.replace('"', " ").split())
    shown = _fitting(found, MAX_CHARS)
    more = f", and the first {len(shown)} follow" if len(shown) < len(found) else ""
    return "\n".join([f"(Lines that match: {len(found)}{more}.)", *shown])


def _having(numbered: list[tuple[int, str]], words: list[str]) -> list[str]:
    def has_all(text: str) -> bool:
        folded = text.casefold()
        return all(word in folded for word in words)

    # What lies wholly in the overlap is found in the next piece.
    return [
        f"{n}: {line}" for n, line in numbered if has_all(line) and not has_all(line[_LINE_CHARS:])
    ]


def _lines(text: str, overlap: int = 0) -> list[str]:
    """A very long line counts as several, so that all of a one-line file can be reached."""
    return [
        line[at : at + _LINE_CHARS + overlap]
        for line in text.splitlines()
        for at in range(0, len(line) or 1, _LINE_CHARS)
    ]


def _fitting(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    return kept
