"""What a log line may say. Text that may come from a person or hold a secret is left out."""

import errno
import linecache
import logging
import os
import re
import traceback
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from pydantic import BaseModel, SecretStr

from checkback.core.turn import AgentFailed
from checkback.settings import Settings
from checkback.settings.variables import fill_in
from checkback.text import strike
from checkback_scheduler import DatabaseUnavailable

WITHHELD = "(withheld)"

OWN_LOGGERS = ("checkback", "checkback_channels", "checkback_scheduler")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST_SECRET = 8  # replacing a password such as `a` would only garble the line
_CODE = re.compile(r"[a-z_]{1,60}")
_MODEL_FAILURE = re.compile(
    r"the model answered \d+|the model refused|the model's reply (was empty|broke off)"
    r"|the model reached max_output_tokens before it had an answer"
    r"|[A-Z]\w+(Error|Exceeded|Behavior)"
)
_MOST_CAUSES = 8
_MOST_FRAMES = 20


class Secrets:
    """Replaces every secret that the settings or the environment hold."""

    def __init__(self, settings: Settings) -> None:
        url = settings.database_url or ""
        passwords = [*re.findall(r"://[^:/]*:(.+)@", url), *re.findall(r"password=([^&]+)", url)]
        found = {
            *_secrets_in(settings),
            *(value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)),
            *passwords,
            *map(unquote, passwords),
        }
        self._secrets = [secret for secret in found if len(secret) >= _SHORTEST_SECRET]

    def hide(self, text: str) -> str:
        return strike(text, self._secrets)


def is_own(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in OWN_LOGGERS


def message(record: logging.LogRecord) -> str:
    """Another logger's words are kept only if they stand in its source, and without arguments."""
    own = is_own(record)
    template = record.msg if isinstance(record.msg, str) else ""
    if not template or not (own or template in "".join(linecache.getlines(record.pathname))):
        return WITHHELD
    if not (record.args and isinstance(record.args, tuple)):
        return template
    try:
        return template % tuple(_argument(value, own) for value in record.args)
    except (TypeError, ValueError):
        return template


def causes(error: BaseException) -> list[dict[str, Any]]:
    """The error, then what led to it: each one's kind, and its calls with the innermost last."""
    found: list[dict[str, Any]] = []
    waiting = [error]
    while waiting and len(found) < _MOST_CAUSES:
        error = waiting.pop(0)
        calls = list(traceback.walk_tb(error.__traceback__))[-_MOST_FRAMES:]
        stack = [place(f.f_code.co_filename, line, f.f_code.co_name) for f, line in calls]
        found.append({"type": _kind(error), "stack": stack})
        if isinstance(error, BaseExceptionGroup):
            waiting += error.exceptions
        if cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
            waiting.append(cause)
    return found


def place(file: str, line: int, function: str) -> str:
    return f"{'/'.join(PurePath(file).parts[-2:])}:{line} in {function}"


def _argument(value: object, own: bool) -> object:
    if isinstance(value, BaseException):
        return _kind(value)
    return value if own or isinstance(value, int | float) else WITHHELD


def _kind(error: BaseException) -> str:
    """Its class, with a detail only where that cannot be someone's text."""
    detail = None
    if isinstance(error, DatabaseUnavailable):  # an outage's words quote no statement
        detail = str(error).partition("\n")[0]
    elif isinstance(error, AgentFailed) and _MODEL_FAILURE.fullmatch(str(error)):
        detail = str(error)
    elif isinstance(error, OSError) and isinstance(error.errno, int):
        detail = errno.errorcode.get(error.errno)
    elif isinstance(error, NameError | ImportError):
        detail = error.name
    elif type(error).__module__.startswith("checkback_channels."):
        code = str(getattr(error, "code", ""))
        detail = code if _CODE.fullmatch(code) else None
    return f"{type(error).__name__} ({detail})" if detail else type(error).__name__


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
        yield from fill_in({"secret": value.get_secret_value()}).values()  # it may be `${NAME}`
    elif isinstance(value, BaseModel):
        yield from _secrets_in([field for _, field in value])
    elif isinstance(value, list):
        for item in value:
            yield from _secrets_in(item)
