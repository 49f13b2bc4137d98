"""The tools that an existing pydantic-ai agent brings with it."""

from typing import Any

from pydantic_ai import Agent, RunContext, exceptions
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from checkback.core.containment import THREADS, ToolTimer, contained, report_failure
from checkback.core.tool import ToolError
from checkback.core.turn import Turn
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
        try:
            with Agent.using_thread_executor(THREADS):
                return await contained(f"tool {name}", lambda: handler(args), self._timer.seconds)
        except _NOT_FAULTS:
            raise
        except ToolError as error:
            return f"Error: {error}"
        except Exception as error:
            return f"Error: {report_failure(name, error, self._turn.thread)}"
