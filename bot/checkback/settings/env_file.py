"""The `.env` file beside the settings file, where `checkback init` keeps the secrets."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from checkback.settings.files.text import fault, read_text

_NAME = re.compile(r"^[^#=]*\w(?='?\s*=)")
_MARK = re.compile(r"@line(\d+)@")


def env_file_beside(config: Path) -> Path:
    return config.parent / ".env"


def read_env_file(path: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a secret is not expanded."""
    if not path.is_file():  # some people give a virtual environment this name
        return {}
    text = read_text(path)
    _refuse_skipped_lines(path, text)
    return {name: value.strip() for name, value in _parse(text).items() if value and value.strip()}


def _parse(text: str) -> Mapping[str, str | None]:
    return dotenv_values(stream=io.StringIO(text), interpolate=False)


def _refuse_skipped_lines(path: Path, text: str) -> None:
    """The library skips what it cannot read, which would leave a secret unset, or an old one set.

    So each name is marked with its line's number, and every mark must come through.
    """
    lines = enumerate(text.split("\n"), start=1)
    marked = "\n".join(_NAME.sub(rf"\g<0>@line{number}@", line) for number, line in lines)
    read = set(_MARK.findall(str(_parse(marked))))
    for number in _MARK.findall(marked):
        if number not in read:
            raise fault(path, int(number), "Write NAME=value, and close any quotes.")
