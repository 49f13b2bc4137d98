"""A file's text, whichever editor saved it."""

import codecs
import re
from pathlib import Path

MAX_BYTES = 1_000_000
MAX_DEPTH = 32

KeyPath = tuple[str | int, ...]

CURLY_QUOTES = "“”„‘’‚«»"
CURLY_QUOTES_FIX = 'Replace the curly quotes with straight ones (").'
ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u202f\u3000\ufeff]")
ODD_SPACE_FIX = "Replace the non-breaking or invisible space with an ordinary one."
TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep. Flatten it."

_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # It starts with UTF-16's mark, so it comes first.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class FileError(Exception):
    """Its message names the file, the place in it and the likely fix."""


def fault(path: str | Path, line: int | None, words: str) -> FileError:
    return FileError(f"{path}, line {line}: {words}" if line else f"{path}: {words}")


def read_text(path: str | Path) -> str:
    text = _decode(_read_bytes(path), path).lstrip("\ufeff").rstrip("\x1a")
    text = re.sub(r"\r{1,2}\n|\r", "\n", text)
    if text.startswith("{\\rtf"):
        raise fault(path, None, "This is rich text. Save it as plain text.")
    if text.startswith("```"):
        raise fault(path, 1, "This is a Markdown code fence. Remove it, and the one at the end.")
    if control := _CONTROL.search(text):
        raise fault(
            path,
            text.count("\n", 0, control.start()) + 1,
            f"There is a control character (U+{ord(control[0]):04X}). "
            "Remove it, and save the file as plain text in UTF-8.",
        )
    return text


def _read_bytes(path: str | Path) -> bytes:
    try:
        if Path(path).is_dir():
            raise fault(path, None, "This is a folder. Name a file inside it.")
        with Path(path).open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise fault(path, None, "There is no such file. Check the path.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        words = f"Cannot read it ({reason}). Check the path and its permissions."
        raise fault(path, None, words) from None
    if len(raw) > MAX_BYTES:
        raise fault(path, None, f"This is over the limit of {MAX_BYTES:,} bytes. Shorten it.")
    return raw


def _decode(raw: bytes, path: str | Path) -> str:
    encoding = _encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
        words = "This is not readable text, or it mixes encodings. Save the file as UTF-8."
        raise fault(path, line, words) from None


def _encoding(raw: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if raw.startswith(mark):
            return encoding
    even, odd = raw[0::2].count(0), raw[1::2].count(0)
    if max(even, odd) * 8 > len(raw):  # In UTF-16, half of each ASCII character is a zero.
        return "utf-16-be" if even > odd else "utf-16-le"
    # One real UTF-8 accent means that reading it all as Windows-1252 would garble that one.
    return "cp1252" if raw.decode("utf-8", "ignore").isascii() else "utf-8"
