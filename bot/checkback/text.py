"""Small helpers for text."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from checkback_scheduler import storable


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def one_line(text: str, length: int = 80) -> str:
    return shorten(" ".join(text[: length * 4].split()), length)


def printable(text: str) -> str:
    """Keeps text on its line, and from steering the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def strike(text: str, secrets: Iterable[str], mark: str = "(secret)") -> str:
    """The longest first, or a secret that contains another would be left half in sight."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, mark)
    return text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def either(options: Sequence[str]) -> str:
    """`a, b or c`."""
    return " or ".join(filter(None, [", ".join(options[:-1]), *options[-1:]]))


def suggest(wrong: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = difflib.get_close_matches(wrong, names, n=1)
    return f"Did you mean {close[0]}?" if close else f"Known: {', '.join(names) or 'none'}."


def storable_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """pydantic refuses a lone surrogate, and nobody's text should be turned away for one."""
    return {storable(k): storable(v) if isinstance(v, str) else v for k, v in fields.items()}
