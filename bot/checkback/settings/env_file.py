"""The `.env` file beside the settings file, where `checkback init` keeps the secrets."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from checkback.settings.files.text import fault, read_text


def env_file_beside(config: Path) -> Path:
    return config.parent / ".env"


def read_env_file(path: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a secret is not expanded."""
    if not path.is_file():  # some people give a virtual environment this name
        return {}
    text = read_text(path)
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    _refuse_skipped_lines(path, text, values)
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def _refuse_skipped_lines(path: Path, text: str, values: Mapping[str, str | None]) -> None:
    """The library skips what it cannot read, and the bot would start without that secret."""
    for number, line in enumerate(text.split("\n"), start=1):
        entry = re.match(r"\s*(?:export\s+)?([\w. -]*\w)\s*=", line)
        if not entry or entry[1] in values:
            continue
        if not any(f"\n{entry[0]}" in (value or "") for value in values.values()):  # of many lines
            raise fault(path, number, "Write NAME=value, and close any quotes.")
