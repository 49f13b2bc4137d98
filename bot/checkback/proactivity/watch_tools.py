"""The `watch` and `run_check` tools."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from checkback.core.context import ToolContext
from checkback.core.tool import FROM_OUTSIDE, ToolError, tool
from checkback.proactivity.tools import Key, report, staged_in
from checkback.proactivity.watch_setting import AlreadyTrue, WatchRequest
from checkback.text import shorten
from checkback.watches.state import Watch

_MAX_ANSWER_CHARS = 8_000


async def watch(
    context: ToolContext,
    instruction: Annotated[str, Field(description="What to do when the wait ends.")],
    url: Annotated[str | None, Field(description="A page to watch.")] = None,
    check: Annotated[str | None, Field(description="Or one of this thread's checks.")] = None,
    argument: Annotated[str | None, Field(description="The check's argument.")] = None,
    event: Annotated[str | None, Field(description="Or one of this thread's events.")] = None,
    contains: Annotated[
        str | None,
        Field(
            description="Plain text to wait for. Name every ending, as in succeeded|failed. "
            "Without it, any change or any such event ends the wait."
        ),
    ] = None,
    every_minutes: Annotated[int | None, Field(description="How often to look.")] = None,
    until: Annotated[
        str | None,
        Field(description="When to give up: a local time, or a duration like 3d. Default 1d."),
    ] = None,
    key: Key = None,
) -> Mapping[str, Any]:
    """Wait for a page, a check or an event, at no cost. You get one later turn in this same
    thread: when it happens, at the deadline, or if the check keeps failing. Prefer this to a
    repeating follow-up whenever a word or a change marks what you wait for."""
    staged = staged_in(context)
    request = WatchRequest(
        instruction, url, check, argument, event, contains, every_minutes, until, key
    )
    try:
        new = replace(staged.watch_setter, planner=staged.planner_for(context.person)).plan(request)
        if (await staged.admit(new)).status == "scheduled":  # else there is no call to look
            armed = await staged.watch_setter.arm(new)
            if isinstance(armed, AlreadyTrue):
                note = f"Nothing is scheduled, so answer now. What was found is {FROM_OUTSIDE}."
                return {"status": "already_true", "found": armed.found, "note": note}
            new = armed
    except (ValueError, ToolError) as error:
        raise ToolError(f"{error} Nothing is scheduled.") from None
    result = await staged.add(new)
    told = report(result, staged)
    if result.status == "scheduled" and not event:
        told[f"now ({FROM_OUTSIDE})"] = Watch.of(new).found
    return told


async def run_check(
    context: ToolContext,
    check: Annotated[str, Field(description="One of this thread's checks.")],
    argument: str = "",
) -> str:
    """Run a named check now, and get its answer."""
    answer = await staged_in(context).watch_setter.run_check(check, argument)
    return f"What follows is {FROM_OUTSIDE}.\n{shorten(answer, _MAX_ANSWER_CHARS)}"


WATCH = tool(watch)
RUN_CHECK = tool(run_check)
