"""Matching text as people type it. Neither database folds accented letters by itself."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

import sqlalchemy as sa

_ACCENTS = "[\u0300-\u036f]"
# Latin, Greek, Cyrillic and Armenian, with their extensions.
_CASED = (*range(0x41, 0x590), *range(0x1E00, 0x2000))
# Unicode does not take these apart into a letter and a mark.
_STROKED = str.maketrans("øłđħı", "oldhi")


def contains(column: sa.ColumnElement[str], text: str) -> sa.ColumnElement[bool]:
    """In any letter case, and with or without accents."""
    pieces = re.findall("ss|.", _fold(text), re.DOTALL)
    return column.regexp_match("".join(map(_any_spelling, pieces)) or re.escape(text))


def _fold(text: str) -> str:
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def _any_spelling(piece: str) -> str:
    if piece == "ss":
        return f"(?:{_any_spelling('s') * 2}|[ßẞ])"
    letters = _spellings().get(piece)
    return f"[{letters}]{_ACCENTS}*" if letters else re.escape(piece)


@cache
def _spellings() -> dict[str, str]:
    """All the letters that fold to each one."""
    found: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, _CASED)):
        found[_fold(letter)] += letter
    return dict(found)
