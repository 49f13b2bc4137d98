"""`${NAME}` in a header or a server's environment, where it stands for a secret."""

import os
import re
from collections.abc import Iterable, Mapping

from checkback.text import strike

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def unset_variables(templates: Mapping[str, str]) -> list[str]:
    return [name for name in _variables(templates.values()) if not _value(name)]


def fill_in(templates: Mapping[str, str]) -> dict[str, str]:
    """Replace each `${NAME}` with that environment variable."""
    return {key: _VARIABLE.sub(lambda m: _value(m[1]), text) for key, text in templates.items()}


def without_secrets(text: str, templates: Mapping[str, str]) -> str:
    """Some servers quote the request's credentials in their answer."""
    return strike(text, map(_value, _variables(templates.values())))


def _variables(templates: Iterable[str]) -> list[str]:
    return [name for text in templates for name in _VARIABLE.findall(text)]


def _value(name: str) -> str:
    return os.environ.get(name, "").strip()
