"""What open chat pages cost a real `checkback serve`, as its own CPU time."""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Any

import aiohttp
import psutil

from benchmarks.speed import report, serving
from benchmarks.speed.bench import DATABASES, Bench
from benchmarks.speed.workload import cpu_seconds
from tests.bot.http.site import SECRET, signed

_TABS = 200
_THREADS_EACH = 10
_IDLE_SECONDS = 30  # two heartbeats
_POSTS = 20
_AT_ONCE = 8


def pages(bench: Bench) -> str:
    return _table(bench, bench.scaled(_TABS))


def ten_times_the_pages(bench: Bench) -> str:
    return _table(bench, bench.scaled(_TABS * 10))


def _table(bench: Bench, tabs: int) -> str:
    rows = [[kind, *asyncio.run(_measure(bench, kind, tabs))] for kind in DATABASES]
    header = ["Database", "Memory a tab", "CPU a message", "Idle", "Target", "Result"]
    return report.table(f"{tabs:,} open chat pages", header, rows)


async def _measure(bench: Bench, kind: str, tabs: int) -> list[str]:
    environment = {"CHECKBACK_DATABASE_URL": bench.new_database(kind), "CHECKBACK_SECRET": SECRET}
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(
            serving.python(bench, *serving.SERVE, **environment)
        )
        http = await stack.enter_async_context(
            aiohttp.ClientSession(
                server.origin,
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                raise_for_status=True,
            )
        )
        people = [_Person(http, f"person{number}") for number in range(tabs)]
        for step in (_Person.sign_in, _Person.open_page):
            before = server.process.memory_info().rss
            for start in range(0, tabs, _AT_ONCE):
                await asyncio.gather(*map(step, people[start : start + _AT_ONCE]))
        await asyncio.sleep(2)
        kilobytes = (server.process.memory_info().rss - before) / 1000 / tabs
        idle = await _cpu_seconds(server.process, asyncio.sleep(_IDLE_SECONDS)) / _IDLE_SECONDS
        start = time.perf_counter()
        talking = await _cpu_seconds(server.process, _talk(people[:_POSTS]))
        each = (talking - idle * (time.perf_counter() - start)) / len(people[:_POSTS])
        if any(person.reading.done() for person in people):
            raise RuntimeError("a stream ended")
        for person in people:
            person.reading.cancel()
    allowed = 5 * max(1, tabs / _TABS)
    return [f"{kilobytes:.0f} kB", f"{each * 1000:.0f} ms", *report.under(idle * 100, allowed, "%")]


async def _cpu_seconds(process: psutil.Process, during: Any) -> float:
    before = cpu_seconds(process.pid)
    await during
    return cpu_seconds(process.pid) - before


async def _talk(people: list["_Person"]) -> None:
    for person in people:
        await person.ask()
        await asyncio.sleep(0.25)


class _Person:
    """Signed in by cookie, with some threads, and a page open on the last of them."""

    def __init__(self, http: aiohttp.ClientSession, name: str) -> None:
        self._http = http
        self._jwt = signed(sub=name, exp=int(time.time()) + 3600)
        self._bearer = {"Authorization": f"Bearer {self._jwt}"}
        self._answered = asyncio.Event()

    async def sign_in(self) -> None:
        form = {"jwt": self._jwt}
        async with self._http.post("/sign-in", data=form, allow_redirects=False) as response:
            self._cookies = {name: cookie.value for name, cookie in response.cookies.items()}
        for _ in range(_THREADS_EACH):
            async with self._http.post("/api/threads", headers=self._bearer) as response:
                self._thread = (await response.json())["id"]

    async def open_page(self) -> None:
        query = {"thread": self._thread}
        stream = await self._http.get("/chat/live", params=query, cookies=self._cookies)
        await stream.content.readuntil(b"\n\n")
        self.reading = asyncio.create_task(self._read(stream))

    async def ask(self) -> None:
        path, body = f"/api/threads/{self._thread}/messages", {"text": "help"}
        async with self._http.post(path, json=body, headers=self._bearer):
            await self._answered.wait()

    async def _read(self, stream: aiohttp.ClientResponse) -> None:
        async with stream:
            async for line in stream.content:
                if b"<strong>" in line and b"<article" in line:
                    self._answered.set()
