"""The tools that an existing pydantic-ai agent brings with it."""

from typing import Any

from pydantic_ai import Agent, RunContext, exceptions
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ToolCallPart, ToolReturn
from pydantic_ai.tools import ToolDefinition
from pydantic_core import to_json

from checkback.core.containment import THREADS, ToolTimer, contained, report_failure
from checkback.core.tool import MAX_RESULT_CHARS, ToolError
from checkback.core.turn import ToolCall, Turn
from checkback.text import shorten
from checkback_scheduler import DatabaseUnavailable

_NOT_FAULTS = (
    DatabaseUnavailable,
    exceptions.ApprovalRequired,
    exceptions.CallDeferred,
    exceptions.ModelRetry,
    exceptions.RunCancelled,
    exceptions.SkipToolExecution,
    exceptions.ToolFailed,
    exceptions.ToolFailedError,
    exceptions.ToolRetriesExceeded,
    exceptions.ToolRetryError,
)


class ContainOwnTools(AbstractCapability[Any]):
    """Makes their faults and hangs tool errors, as the turn's toolbox does for its tools."""

    def __init__(self, turn: Turn, timer: ToolTimer) -> None:
        self._turn = turn
        self._timer = timer

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Any,
        handler: Any,
    ) -> Any:
        name = call.tool_name
        if name in self._turn.tools:
            return await handler(args)
        self._turn.running(name)
        try:
            result = await self._run(name, handler, args)
        except ToolError as error:
            self._note(call, str(error), ok=False)
            return f"Error: {error}"
        finally:
            self._turn.running("")
        value = result.return_value if isinstance(result, ToolReturn) else result
        self._note(call, value if isinstance(value, str) else _as_text(value), ok=True)
        return result

    async def _run(self, name: str, handler: Any, args: Any) -> Any:
        try:
            with Agent.using_thread_executor(THREADS):
                return await contained(f"tool {name}", lambda: handler(args), self._timer.seconds)
        except (ToolError, *_NOT_FAULTS):
            raise
        except Exception as error:
            raise ToolError(report_failure(name, error, self._turn.thread)) from None

    def _note(self, call: ToolCallPart, text: str, ok: bool) -> None:
        result = shorten(text, MAX_RESULT_CHARS)
        self._turn.own_calls.append(ToolCall(call.tool_name, call.args_as_dict(), result, ok))


def _as_text(value: object) -> str:
    try:
        return to_json(value, fallback=str).decode()
    except ValueError:  # bytes, such as a picture's
        return "(not text)"
