"""A file's text, whichever editor saved it."""

import logging
import re
from pathlib import Path

import charset_normalizer

log = logging.getLogger("checkback")

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep. Flatten it."
NOT_UTF_8 = "is not UTF-8, so it was read as Windows-1252, which is a guess"

KeyPath = tuple[str | int, ...]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_PLAIN = re.compile(r"[^\t-~]")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
# What word processors and chat programs put into pasted text.
_PASTED = {
    "[“”„‘’‚«»]": 'Replace the curly quotes with straight ones (").',
    "[\xa0\u2000-\u200b\u202f\u3000\ufeff]": "Replace the non-breaking or invisible space.",
    "^```": "This is a Markdown code fence. Remove it, and the one at the end.",
    r"^\{\\rtf": "This is rich text. Save it as plain text.",
}


class FileError(Exception):
    """Its message names the file, the place in it and the likely fix."""


def fault(path: str | Path, line: int | None, words: str) -> FileError:
    return FileError(f"{path}, line {line}: {words}" if line else f"{path}: {words}")


def pasting_fix(line: str) -> str | None:
    """For a line that a parser has refused, if it has a character that only looks right."""
    return next((fix for sign, fix in _PASTED.items() if re.search(sign, line)), None)


def read_text(path: str | Path) -> str:
    text, guessed = decode(path)
    if guessed:
        log.warning("%s %s. Save it as UTF-8.", str(path), NOT_UTF_8)
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if control := _CONTROL.search(text):
        raise fault(
            path,
            text.count("\n", 0, control.start()) + 1,
            f"There is a control character (U+{ord(control[0]):04X}). "
            "Remove it, and save the file as plain text in UTF-8.",
        )
    return text


def decode(path: str | Path) -> tuple[str, bool]:
    """The text, and whether it is in Windows-1252, which any bytes can pass for."""
    # The library ranks readings as prose, and then misreads short files of keys and values. So it
    # is asked for all of them, and the one that is most nearly ASCII is taken.
    readings = charset_normalizer.from_bytes(
        _read_bytes(path), cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False
    )
    if not readings:
        raise fault(path, None, "This is not readable text. Save the file as UTF-8.")
    best = min(readings, key=lambda reading: len(_NOT_PLAIN.findall(str(reading))))
    return str(best), best.encoding == "cp1252" and not str(best).isascii()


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
