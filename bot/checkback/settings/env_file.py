"""The `.env` file beside the settings file, where `checkback init` keeps the secrets."""

import io
from pathlib import Path

from dotenv.parser import parse_stream

from checkback.settings.files.text import fault, read_text


def env_file_beside(config: Path) -> Path:
    return config.parent / ".env"


def read_env_file(path: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a secret is not expanded."""
    if not path.is_file():  # some people give a virtual environment this name
        return {}
    values = {}
    for entry in parse_stream(io.StringIO(read_text(path))):
        text = entry.original.string
        if entry.error and "=" in text:
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise fault(path, line, "Write NAME=value, and close any quotes.")
        if entry.key and (value := (entry.value or "").strip()):
            values[entry.key] = value
    return values
