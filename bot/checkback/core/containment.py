"""Running users' tools, checks and agents so that one which misbehaves harms only its own call.

Python cannot stop a thread, nor a coroutine that never awaits. The first is left behind, and the
second is named in the log.
"""

import asyncio
import contextvars
import inspect
import logging
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from checkback.core.stepping import Aborted, Stepped
from checkback.core.turn import CapReached

log = logging.getLogger("checkback")

T = TypeVar("T")

MAX_HUNG_THREADS = 50
"""For each function. Past it, calls fail at once, until one of those threads returns."""

_TOOLS_SHARE_OF_A_TURN = 0.9
_hung_threads: Counter[int] = Counter()
_hung_threads_lock = threading.Lock()
_left_behind: set[asyncio.Task[Any]] = set()


class Hung(Exception):
    """The call did not return in time. It may still have its effect."""


class ToolTimer:
    """How long each tool call of one turn may take, so that the agent has time left to answer."""

    def __init__(self, turn_seconds: float, call_seconds: float | None = None) -> None:
        self._deadline = time.monotonic() + turn_seconds * _TOOLS_SHARE_OF_A_TURN
        self._call_seconds = call_seconds or turn_seconds

    @property
    def seconds(self) -> float:
        # After a hang, a quick call such as schedule_follow_up must still work.
        return min(self._call_seconds, max(self._deadline - time.monotonic(), 1))


class _OwnThreads(Executor):
    """Gives each call a daemon thread. The process would wait for a pool's threads to end."""

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        outcome: Future[T] = Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(function(*arguments, **named))
            except BaseException as error:
                # An asyncio future refuses a StopIteration, and would never finish.
                ordinary = isinstance(error, Exception) and not isinstance(error, StopIteration)
                outcome.set_exception(error if ordinary else Aborted(error))

        threading.Thread(target=run, daemon=True).start()
        return outcome


THREADS = _OwnThreads()


def kind_of(error: BaseException) -> str:
    """All that a model is told of an exception, whose message may hold a secret."""
    return str(error) if isinstance(error, Aborted) else type(error).__name__


def report_failure(tool: str, error: Exception, thread: str) -> str:
    """Log what a tool raised, and put it into words for the agent."""
    if isinstance(error, Hung):
        return "The tool did not answer in time. The call may or may not have had its effect."
    if isinstance(error, CapReached):
        return "The tool stopped at a spending cap."
    log.error("tool %s failed", tool, exc_info=error, extra={"thread_id": thread})
    return f"The tool failed ({kind_of(error)})."


async def contained(what: str, work: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
    """Run it in a task of its own. It raises only an `Exception`, unless the caller is cancelled.

    `what` names it in the log, as in "tool deploy_status". After `seconds`, this raises `Hung`.
    """

    async def guarded() -> T:
        try:
            return await Stepped(what, work())
        except Exception:
            raise
        except BaseException as error:  # inside the task, or a SystemExit would stop the loop
            raise Aborted(error) from error

    task = asyncio.create_task(guarded())
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        if not task.done():  # not awaited, since it may ignore the cancellation
            task.cancel()
            _left_behind.add(task)
            task.add_done_callback(_discard)
    if not task.done():
        log.warning("%s did not return in %.3g seconds", what, seconds)
        raise Hung
    if task.cancelled():
        raise Aborted(asyncio.CancelledError())
    return task.result()


def outlasting_exits(run_loop: Callable[[], object], finished: Callable[[], bool]) -> None:
    """Run a loop of the bot's own. asyncio stops it for a `SystemExit` in any task.

    That task has ended with the error, so the tool that awaits it fails as usual.
    """
    while True:
        try:
            run_loop()
            return
        except SystemExit:
            if finished():
                raise
            log.exception("a task raised SystemExit, and the bot goes on")


async def call(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """Call a function, async or not. A plain one gets a thread that nothing else needs."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments, **named)
    if _hung_threads[id(function)] >= MAX_HUNG_THREADS:
        log.warning("%d calls of %s still hang, so it is not called", MAX_HUNG_THREADS, function)
        raise Hung
    outcome = THREADS.submit(contextvars.copy_context().run, function, *arguments, **named)
    try:
        result = await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        _count_hung(function, 1)
        outcome.add_done_callback(lambda _: _count_hung(function, -1))
        raise
    return await result if inspect.isawaitable(result) else result


def _count_hung(function: Callable[..., Any], change: int) -> None:
    with _hung_threads_lock:
        _hung_threads[id(function)] += change


def _discard(task: asyncio.Task[Any]) -> None:
    _left_behind.discard(task)
    if not task.cancelled():
        task.exception()  # or asyncio logs that nobody looked
