"""Reading TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

from checkback.settings.files.text import (
    CURLY_QUOTES,
    CURLY_QUOTES_FIX,
    MAX_DEPTH,
    ODD_SPACE,
    ODD_SPACE_FIX,
    TOO_DEEP,
    KeyPath,
    fault,
    read_text,
)

_NAME = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_DOT = r"[ \t]*\.[ \t]*"
_KEY = rf"{_NAME}(?:{_DOT}{_NAME})*"
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*(?:{_NAME}{_DOT}){{{MAX_DEPTH}}}", re.MULTILINE)
# Strings and comments are matched too, so that nothing inside them is taken for a key.
_STATEMENT = re.compile(
    rf"^[ \t]*(?P<brackets>\[\[?)[ \t]*(?P<table>{_KEY})[ \t]*\]\]?[ \t]*(?=#|$)"
    rf"|^[ \t]*(?P<key>{_KEY})[ \t]*="
    r'''|"""(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"'''
    r"""|'''[\s\S]*?'{3,5}|'[^'\n]*'|#.*""",
    re.MULTILINE,
)
_QUOTE_IT = 'Put text in quotes, as in name = "text"; true and false are in lower case.'
_FIXES = {
    "overwrite|twice|mutate|redefine|Duplicate": "It is set twice. Remove one of them.",
    "Unescaped|hex value|Escaped": "Double each backslash, or use 'single quotes'.",
    "Illegal character|Unterminated|Expected \"'": 'Close the quotes; use """ for several lines.',
    "Expected '='": "Write it as name = value, with no space inside the name.",
    "Unclosed": "Look for a missing comma or closing bracket, here or just above.",
    "declaration": "Write a table's heading as [name] or [[name]].",
    "Invalid statement": "Write name = value or [table]; a comment starts with #.",
}


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    if deep := _DEEP_KEY.search(text):  # tomllib takes quadratic time and memory on these.
        raise fault(path, text.count("\n", 0, deep.start()) + 1, TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise fault(path, *_describe(str(error), text)) from None
    except RecursionError:
        raise fault(path, None, TOO_DEEP) from None
    except ValueError:
        raise fault(path, None, "A number has too many digits. Put it in quotes.") from None
    if _deeper_than(MAX_DEPTH, data):
        raise fault(path, None, TOO_DEEP)
    return data


def toml_lines(text: str) -> dict[KeyPath, int]:
    """The line of each table and key, which tomllib does not keep."""
    lines: dict[KeyPath, int] = {}
    last_index: dict[KeyPath, int] = {}
    table: KeyPath = ()
    line, position = 1, 0
    for found in _STATEMENT.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        if found["table"]:
            table = _enter(_names(found["table"]), found["brackets"] == "[[", last_index)
        keys = (*table, *_names(found["key"] or ""))
        for length in range(1, len(keys) + 1):
            lines.setdefault(keys[:length], line)
    return lines


def _enter(names: list[str], appends: bool, last_index: dict[KeyPath, int]) -> KeyPath:
    table: KeyPath = ()
    for count, name in enumerate(names, 1):
        table = (*table, name)
        if appends and count == len(names):
            last_index[table] = last_index.get(table, -1) + 1
        if table in last_index:
            table = (*table, last_index[table])
    return table


def _names(key: str) -> list[str]:
    return [name.strip("\"'") for name in re.findall(_NAME, key)]


def _deeper_than(levels: int, value: object) -> bool:
    if levels < 0:
        return True
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and any(_deeper_than(levels - 1, item) for item in value)


def _describe(message: str, text: str) -> tuple[int, str]:
    """The line is never quoted, since it may hold a secret."""
    problem = message.rpartition(" (at ")[0]
    place = re.search(r"line (\d+), column (\d+)\)$", message)
    line = int(place[1]) if place else text.rstrip().count("\n") + 1
    rest = text.split("\n")[line - 1][int(place[2]) - 1 if place else 0 :]
    if rest.startswith(tuple(CURLY_QUOTES)) or rest.rstrip().endswith(tuple(CURLY_QUOTES)):
        return line, f"{problem}. {CURLY_QUOTES_FIX}"
    if ODD_SPACE.match(rest):
        return line, f"{problem}. {ODD_SPACE_FIX}"
    fix = next((fix for sign, fix in _FIXES.items() if re.search(sign, problem)), _QUOTE_IT)
    return line, f"{problem}. {fix}"
