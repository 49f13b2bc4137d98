"""Real `checkback serve` processes: how they answer webhooks when busy, and rest when not."""

import asyncio
import re
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from statistics import median

import psutil

from benchmarks.speed import report, scripted, seeding
from benchmarks.speed.bench import DATABASES, SQLITE, Bench, percentile_99
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.store import Store
from tests.support.fake_slack import FakeSlack

_BURST_TURNS = 1000
_WEBHOOKS_A_SECOND = 10
_IDLE_SECONDS = 10
_STARTS = 3
_SETTINGS = {"CHECKBACK_ADMIN_TOKEN": "only-for-benchmarks", "CHECKBACK_LOG_LEVEL": "warning"}
SERVE = ("-m", "checkback", "serve", "--port", "0")
# What a bot with Slack and a chat-completions model cannot do without.
_LIBRARIES = (
    "aiohttp.web, jinja2, markdown_it, nh3, prometheus_client, pydantic, typer, "
    "sqlalchemy.ext.asyncio, slack_bolt.async_app, pydantic_ai.models.openai, genai_prices.data"
)


@dataclass(frozen=True)
class Started:
    process: psutil.Process
    line: str
    seconds: float
    megabytes: float
    output: asyncio.StreamReader

    @property
    def origin(self) -> str:
        return re.search(r"http://[^\s/]+", self.line)[0]


@asynccontextmanager
async def python(bench: Bench, *arguments: str, **environment: str) -> AsyncIterator[Started]:
    """A process that has printed its first line."""
    start = time.perf_counter()
    child = await asyncio.create_subprocess_exec(
        sys.executable,
        *arguments,
        cwd=bench.folder,
        env=bench.environment | _SETTINGS | environment,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        if "ready" not in (line := (await child.stdout.readline()).decode()):
            raise RuntimeError(f"python {' '.join(arguments)} did not start")
        process = psutil.Process(child.pid)
        megabytes = process.memory_info().rss / 1e6
        yield Started(process, line, time.perf_counter() - start, megabytes, child.stdout)
    finally:
        if child.returncode is None:
            child.kill()
        await child.wait()


def webhooks(bench: Bench) -> str:
    rows = []
    for kind in DATABASES:
        waits = asyncio.run(_acknowledgements(bench, bench.new_database(kind)))
        judged = report.under(percentile_99(waits), 250, " ms")
        rows.append([kind, str(len(waits)), f"{median(waits):.1f} ms", *judged])
    title = f"Acknowledging Slack during a burst of {bench.scaled(_BURST_TURNS):,} whole turns"
    return report.table(title, ["Database", "Webhooks", "Median", "p99", "Target", "Result"], rows)


async def _acknowledgements(bench: Bench, url: str) -> list[float]:
    store = Store(url, Clock())
    await store.open()
    async with store.state.edit("policy") as policy:
        policy.value |= scripted.NO_LIMITS
    serve = (*SERVE, "benchmarks.speed.served_bot:bot")
    async with (
        FakeSlack() as slack,
        python(bench, *serve, CHECKBACK_DATABASE_URL=url, **slack.environment()) as server,
    ):
        slack.request_url = server.origin + "/slack/events"
        schedule = [(n, time.time()) for n in range(bench.scaled(_BURST_TURNS))]
        threads = await seeding.add_follow_ups(store, schedule)
        sent = []  # at a fixed rate, so that a stall shows in every webhook that it holds up
        while len(sent) < 2 or await store.follow_ups(person="web:dana", active=True, limit=1):
            for _ in range(_WEBHOOKS_A_SECOND):
                sent.append(asyncio.create_task(mention(slack, len(sent))))
                await asyncio.sleep(1 / _WEBHOOKS_A_SECOND)
        waits = await asyncio.gather(*sent)
        await seeding.expect(store, threads, "done")
    await store.close()
    return waits


async def mention(slack: FakeSlack, number: int, text: str = "Has it finished?") -> float:
    channel = f"C0BENCH{number}"  # one each, since Slack takes one post a second in a channel
    slack.add_conversation(channel, f"team-{number}")
    start = time.perf_counter()
    await slack.mention(text, channel=channel)
    return (time.perf_counter() - start) * 1000


def idle(bench: Bench) -> str:
    rows = [[kind, *row] for kind in DATABASES for row in asyncio.run(_idle(bench, kind))]
    header = ["Database", "Figure", "Libraries alone", "Checkback", "Measure", "Target", "Result"]
    return report.table("Idle, with Slack and a model configured", header, rows)


async def _idle(bench: Bench, kind: str) -> list[list[str]]:
    driver = (
        "aiosqlite, sqlalchemy.dialects.sqlite"
        if kind == SQLITE
        else "asyncpg, sqlalchemy.dialects.postgresql"
    )
    imports = f"import time, {_LIBRARIES}, {driver}; print('ready', flush=True); time.sleep(60)"
    bare, ours = [], []
    async with FakeSlack() as slack:
        environment = slack.environment() | {
            "CHECKBACK_DATABASE_URL": bench.new_database(kind),
            "CHECKBACK_MODEL": "never-called",
            "CHECKBACK_MODEL_BASE_URL": slack.url,
        }
        async with python(bench, *SERVE, **environment):
            pass  # this start makes the tables
        for number in range(1, _STARTS + 1):
            async with python(bench, "-c", imports) as libraries:
                bare.append(libraries)
            async with python(bench, *SERVE, **environment) as server:
                ours.append(server)
                if number == _STARTS:
                    load = await _percent_of_a_core(server.process, bench.scaled(_IDLE_SECONDS))
                    resting = server.process.memory_info().rss / 1e6
    ready = [median(start.seconds for start in starts) for starts in (bare, ours)]
    memory = [median(start.megabytes for start in bare), resting]
    return [
        ["share of a core", "", "", *report.under(load, 1, "%")],
        [
            "memory",
            *(f"{mb:.0f} MB" for mb in memory),
            *report.under(resting - memory[0], 25, " MB more"),
        ],
        ["ready after", *(f"{s:.2f} s" for s in ready), *report.at_most(ready[1] / ready[0], 1.3)],
    ]


async def _percent_of_a_core(process: psutil.Process, seconds: float) -> float:
    await asyncio.sleep(1)
    process.cpu_percent()
    await asyncio.sleep(seconds)
    return process.cpu_percent()
