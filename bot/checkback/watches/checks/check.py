"""A named check: a cheap, read-only question with one argument."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from checkback.core.containment import Hung, call, contained, kind_of
from checkback.core.tool import ToolError
from checkback.fetch.guard import FetchError
from checkback.settings.sections import Destinations, JsonPaths, Name
from checkback_channels.values import Unavailable
from checkback_scheduler import DatabaseUnavailable

log = logging.getLogger("checkback")

TIMEOUT_SECONDS = 30
MAX_ARGUMENT_CHARS = 500


@dataclass(frozen=True)
class Check:
    """A question that an agent can ask, or watch without a model. Give it to `Bot(checks=)`."""

    name: str
    description: str
    """All that an agent knows of it: what the argument is, and what the answers look like."""
    run: Callable[[str], Any]
    """From the argument to text or JSON data; async or not. Raise `ToolError` to say why not."""
    _: KW_ONLY
    destinations: Sequence[str] = ("*",)
    fields: Sequence[str] = ()
    """JSONPaths into its answer, such as `$.state`, that the agent is told of and shown."""

    def __post_init__(self) -> None:
        if not callable(self.run):
            raise TypeError("write Check(name, description, function)")
        try:
            _DECLARED.validate_python((self.name, self.destinations, self.fields))
        except ValidationError as error:
            fault = error.errors()[0]
            what = ("name", "destinations", "fields")[int(fault["loc"][0])]
            raise ValueError(f"check {self.name!r}, {what}: {fault['msg']}") from None


_DECLARED = TypeAdapter(tuple[Name, Destinations, JsonPaths])


async def ask(check: Check, argument: str) -> str:
    """The check's answer. Every failure is a ToolError, in words that a model may read."""
    if len(argument) > MAX_ARGUMENT_CHARS:
        raise ToolError(f"The argument is over {MAX_ARGUMENT_CHARS} characters.")
    try:
        asking = partial(call, check.run, argument.strip())
        answer = await contained(f"check {check.name}", asking, TIMEOUT_SECONDS)
    except (ToolError, DatabaseUnavailable):
        raise
    except (Hung, TimeoutError):
        raise ToolError(f"The check {check.name} did not answer in time.") from None
    except Exception as error:
        # A KeyError is a LookupError too, but a bug and not a refusal.
        if isinstance(error, FetchError | Unavailable) or type(error) is LookupError:
            raise ToolError(str(error)) from None
        log.exception("check %s failed", check.name)
        raise ToolError(f"The check {check.name} failed ({kind_of(error)}).") from None
    return answer if isinstance(answer, str) else to_json(answer, fallback=str).decode()
