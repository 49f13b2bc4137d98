"""Matching text as people type it. Neither database folds accented letters by itself."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

_ACCENTS = "[\u0300-\u036f]"
# Latin, Greek, Cyrillic and Armenian, with their extensions.
_CASED = (*range(0x41, 0x590), *range(0x1E00, 0x2000))
# Unicode does not take these apart into a letter and a mark.
_STROKED = str.maketrans("øłđħı", "oldhi")


def contains(column: sa.ColumnElement[str], text: str) -> sa.ColumnElement[bool]:
    """In any letter case, and with or without accents."""
    pieces = re.findall("ss|.", _fold(text), re.DOTALL)
    anyhow = column.regexp_match("".join(map(_any_spelling, pieces)) or re.escape(text))
    plainly = column.contains(_fold(text) or text, autoescape=True)
    return sa.case((_LikeWillDo(column), plainly), else_=anyhow)


class _LikeWillDo(sa.FunctionElement[bool]):
    """SQLite runs patterns in Python, which is slow. Its own LIKE ignores the case of ASCII."""

    inherit_cache = True


@compiles(_LikeWillDo)
def _like_will_do(element: _LikeWillDo, compiler: Any, **options: Any) -> str:
    if compiler.dialect.name != "sqlite":
        return "false"
    [text] = element.clauses
    is_ascii = sa.func.length(text) == sa.func.length(sa.cast(text, sa.LargeBinary))
    return str(compiler.process(is_ascii, **options))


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
