"""The jobs that every contender is given, and how a run of them is measured."""

import asyncio
import gc
import json
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

SLOTS = 200
POLL_SECONDS = 0.1
_LEAD_SECONDS = 2


@dataclass(frozen=True)
class Workload:
    url: str
    jobs: int
    threads: int
    per_second: float | None = None
    """None makes them all due at once."""
    server_pid: int | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def schedule(self) -> list[tuple[int, float]]:
        """Each job's thread, and when it is due in seconds since 1970."""
        now = time.time()
        return [
            (
                n % self.threads,
                now + _LEAD_SECONDS + n / self.per_second if self.per_second else now,
            )
            for n in range(self.jobs)
        ]


def cpu_seconds(pid: int | None) -> float:
    """Of a process and all its children, ended ones included."""
    if pid is None:
        return 0
    parent = psutil.Process(pid)
    total = sum(parent.cpu_times()[:4])
    for child in parent.children():
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:2])
    return total


class Stopwatch:
    """Runs from `start`, or else from the first job, so that nobody pays for starting up."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._start: tuple[float, ...] = ()
        self._lateness: list[float] = []
        self._all_started = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def start(self) -> None:
        gc.freeze()  # as `checkback serve` does, and so for every contender
        gc.set_threshold(20_000)
        self._start = self._read()

    def job_started(self, due: float = 0) -> None:
        self._lateness.append(time.time() - due)
        if not self._start:
            self.start()
        if len(self._lateness) == self._workload.jobs:
            self._loop.call_soon_threadsafe(self._all_started.set)  # DBOS has its own threads

    async def result(self, finished: Callable[[], Awaitable[bool]]) -> dict[str, Any]:
        """Stops once the database says that every job is finished."""
        await self._all_started.wait()
        while not await finished():
            await asyncio.sleep(0.005)
        seconds, cpu, server = (b - a for a, b in zip(self._start, self._read(), strict=True))
        jobs = self._workload.jobs
        if len(self._lateness) != jobs:
            raise RuntimeError(f"{jobs} jobs ran {len(self._lateness)} times")
        return {
            "per_second": jobs / seconds,
            "cpu_ms": cpu * 1000 / jobs,
            "server_cpu_ms": server * 1000 / jobs,
            "megabytes": psutil.Process().memory_info().rss / 1e6,
            "lateness_ms": [late * 1000 for late in self._lateness],
        }

    def _read(self) -> tuple[float, float, float]:
        return time.perf_counter(), time.process_time(), cpu_seconds(self._workload.server_pid)


def contend(
    run: Callable[[Workload], Awaitable[dict[str, Any]]], loop: Callable[..., Any] = asyncio.run
) -> None:
    """A contender's main. Its arguments are the workload, and a file for the result."""
    result = loop(run(Workload(**json.loads(sys.argv[1]))))
    Path(sys.argv[2]).write_text(json.dumps(result))
