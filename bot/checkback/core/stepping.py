"""Watching users' coroutines step by step: for one that blocks, and for tasks that exit."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Generator
from functools import partial
from typing import Any, TypeVar

log = logging.getLogger("checkback")

T = TypeVar("T")

_BLOCKING_SECONDS = 1


class Aborted(Exception):
    """Stands for a `SystemExit`, a cancellation or the like, which `except Exception` misses."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__(type(cause).__name__)
        self.__cause__ = cause


class Stepped(Generator[Any, Any, T]):
    """Awaits some work, and times each stretch between its awaits, in which nothing else runs."""

    def __init__(self, what: str, work: Awaitable[T]) -> None:
        self._what = what
        self._steps = work.__await__()

    def __await__(self) -> Generator[Any, Any, T]:
        return self

    def send(self, value: Any) -> Any:
        return self._timed(self._steps.send, value)

    def throw(self, *error: Any) -> Any:
        return self._timed(self._steps.throw, *error)

    def _timed(self, step: Callable[..., Any], *arguments: Any) -> Any:
        started = time.monotonic()
        try:
            return _guarding_new_tasks(step, *arguments)
        finally:
            if (seconds := time.monotonic() - started) > _BLOCKING_SECONDS:
                advice = "An async function must not block; a plain `def` tool or check may."
                log.warning("%s held up the whole bot for %.0f s. %s", self._what, seconds, advice)


class _NoExit(Coroutine[Any, Any, Any]):
    """A task's coroutine, whose exit or interrupt is an ordinary error, and stops no loop."""

    def __init__(self, work: Coroutine[Any, Any, Any]) -> None:
        self._work = work

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)  # anyio and debuggers look at its frame

    def __await__(self) -> Generator[Any, Any, Any]:
        return Stepped("a task", self._work)

    def send(self, value: Any) -> Any:
        return self._step(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        return self._step(self._work.throw, *error)

    def close(self) -> None:
        self._work.close()

    def _step(self, step: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return _guarding_new_tasks(step, *arguments)
        except (SystemExit, KeyboardInterrupt) as error:
            raise Aborted(error) from error


def _guarding_new_tasks(step: Callable[..., Any], *arguments: Any) -> Any:
    """The loop may be a host's, so its task factory is changed only while this step runs."""
    loop = asyncio._get_running_loop()
    if loop is None:  # the garbage collector is closing the coroutine
        return step(*arguments)
    hosts = loop.get_task_factory()
    loop.set_task_factory(ours := partial(_new_task, hosts))
    try:
        return step(*arguments)
    finally:
        if loop.get_task_factory() is ours:
            loop.set_task_factory(hosts)


def _new_task(hosts: Any, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> Any:
    guarded = _NoExit(work) if asyncio.iscoroutine(work) else work
    return hosts(loop, guarded, **options) if hosts else asyncio.Task(guarded, loop=loop, **options)
