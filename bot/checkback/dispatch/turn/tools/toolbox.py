"""The tools that an agent has in one turn, and the record of its calls."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from checkback.core.containment import ToolTimer, contained, report_failure
from checkback.core.context import ToolContext
from checkback.core.tool import MAX_RESULT_CHARS, Tool, ToolError
from checkback.core.turn import ToolCall, ToolSpec
from checkback.text import shorten, storable_fields, suggest
from checkback_scheduler import DatabaseUnavailable, storable

_NOT_KEPT = "(not kept; call it again to read it)"


class Toolbox:
    """Runs a turn's tool calls. A failure becomes words for the agent, and the turn goes on."""

    def __init__(
        self, tools: Iterable[Tool], context: ToolContext, running: Callable[[str], None]
    ) -> None:
        """`context.key` is the turn's oldest input; each call's key is derived from it."""
        self._tools = {t.name: t for t in tools if context.human_initiated or not t.people_only}
        self._context = context
        self._running = running
        self.timer: ToolTimer | None = None
        """Set when the agent starts, which may be long after this is made."""
        self.calls: list[ToolCall] = []

    @property
    def specs(self) -> dict[str, ToolSpec]:
        return {name: found.spec for name, found in self._tools.items()}

    async def call(self, name: str, arguments: Mapping[str, Any]) -> ToolCall:
        return await self._call(name, self._tools.get(name), arguments)

    async def call_unlisted(self, found: Tool, arguments: Mapping[str, Any]) -> ToolCall:
        return await self._call(found.name, found, arguments)

    async def _call(self, name: str, found: Tool | None, arguments: Mapping[str, Any]) -> ToolCall:
        arguments = storable_fields(arguments)
        try:
            result, ok = await self._run(name, found, arguments), True
        except ToolError as error:
            result, ok = str(error), False
        except DatabaseUnavailable:
            raise
        except Exception as error:
            result, ok = report_failure(name, error, self._context.thread), False
        most = found.most_result_chars if ok and found else MAX_RESULT_CHARS
        call = ToolCall(name, arguments, storable(shorten(result, most) if most else result), ok)
        hidden = ok and found and not found.result_is_kept
        self.calls.append(replace(call, result=_NOT_KEPT) if hidden else call)
        return call

    async def _run(self, name: str, found: Tool | None, arguments: Mapping[str, Any]) -> str:
        if found is None:
            raise ToolError(f"This turn has no tool {name}. {suggest(name, self._tools)}")
        identity = json.dumps([self._context.key, name, arguments], sort_keys=True, default=str)
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        run = partial(found.run, replace(self._context, key=key), arguments)
        self._running(name)
        try:
            return await contained(f"tool {name}", run, self.timer.seconds if self.timer else None)
        finally:
            self._running("")
