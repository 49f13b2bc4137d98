"""Reading TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

from checkback.settings.files.text import MAX_DEPTH, TOO_DEEP, fault, pasting_fix, read_text

# tomllib takes quadratic time and memory on a key with thousands of dots.
_DOTTED = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\.[ \t]*"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*(?:{_DOTTED}){{{MAX_DEPTH}}}", re.MULTILINE)
_FORM = "Set each key once, as name = value. Put text in quotes, and double each backslash."


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    if _DEEP_KEY.search(text):
        raise fault(path, None, TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise fault(path, None, TOO_DEEP) from None
    except ValueError as error:
        # The line itself is never quoted, since it may hold a secret.
        problem, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        fix = pasting_fix(text.split("\n")[line - 1]) or _FORM
        raise fault(path, line, f"{problem}. {fix}") from None
    if _deeper_than(MAX_DEPTH, data):
        raise fault(path, None, TOO_DEEP)
    return data


def _deeper_than(levels: int, value: object) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_deeper_than(levels - 1, item) for item in inner)
