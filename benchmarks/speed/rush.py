"""Nine o'clock: thousands of follow-ups due at once, on real servers with a slow model."""

import asyncio
import json
import re
import sys
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from benchmarks.speed import company, report, serving
from benchmarks.speed.bench import DATABASES, POSTGRESQL, SQLITE, Bench, percentile_99
from benchmarks.speed.provider import Provider
from benchmarks.speed.workload import cpu_seconds
from tests.support.fake_slack import FakeSlack

MODEL_SECONDS = 3
_ALLOWED_A_SECOND = 20
_SLOTS = 10
_LEAD_SECONDS = 20
_MENTIONS_A_SECOND = 4
_OTHER_TEAM = "other team's deal"
_HEADER = ["Figure", "Database", "Measure", "Target", "Result"]


@dataclass
class Rush:
    """One run: how it is set up, and then what was seen."""

    count: int
    provider: Provider
    kind: str = SQLITE
    replicas: int = 1
    slots: int | None = None
    with_others: bool = False
    """People write meanwhile, and reminders and another team's follow-up come due."""
    lift_caps: bool = False

    others_due: float = 0
    posted_at: dict[str, float] = field(default_factory=dict)
    mentioned_at: dict[str, float] = field(default_factory=dict)
    acknowledged_ms: list[float] = field(default_factory=list)
    memory: list[tuple[int, float]] = field(default_factory=list)
    """The requests in flight, and the first server's megabytes."""
    cpu_seconds: float = 0

    @property
    def done(self) -> list[float]:
        return [at for thread, at in self.posted_at.items() if re.search(r"ops:\d", thread)]

    @property
    def per_second(self) -> float:
        return self.count / (max(self.done) - self.provider.accepted[0])

    async def run(self, bench: Bench) -> "Rush":
        print(f"a rush of {self.count} on {self.kind}", file=sys.stderr, flush=True)
        settings = f"[worker]\nunprompted_slots = {self.slots}" if self.slots else ""
        (file := bench.folder / "checkback.toml").write_text(settings)
        async with AsyncExitStack() as stack:
            stack.callback(file.unlink)
            environment = {"CHECKBACK_DATABASE_URL": bench.new_database(self.kind)}
            await self._fill(bench, environment)
            slack = await stack.enter_async_context(FakeSlack())
            await stack.enter_async_context(self.provider)
            environment |= slack.environment() | self.provider.environment
            serve = (*serving.SERVE, "benchmarks.speed.company:bot")
            servers = [
                await stack.enter_async_context(serving.python(bench, *serve, **environment))
                for _ in range(self.replicas)
            ]
            self.provider.open.set()
            slack.request_url = servers[0].origin + "/slack/events"
            await self._watch(servers, slack)
        return self

    async def _fill(self, bench: Bench, environment: dict[str, str]) -> None:
        lead = _LEAD_SECONDS * self.with_others
        asked = {"count": self.count, "lead_seconds": lead, "lift_caps": self.lift_caps}
        command = "-m", "benchmarks.speed.company", json.dumps(asked)
        async with serving.python(bench, *command, **environment) as filler:
            self.others_due = float(filler.line.split()[1])
        self.provider.asked_at[_OTHER_TEAM] = 0

    async def _watch(self, servers: list[serving.Started], slack: FakeSlack) -> None:
        process, mentions = servers[0].process, []
        readers = [asyncio.create_task(self._read(server.output)) for server in servers]
        cpu = _cpu_seconds(servers)
        expected = self.count + (company.REMINDERS + 1) * self.with_others
        while len(self.posted_at) < expected:
            if any(reader.done() for reader in readers):
                raise RuntimeError("a server ended")
            self.memory.append((self.provider.in_flight, process.memory_info().rss / 1e6))
            if self.with_others:
                mentions.append(asyncio.create_task(self._mention(slack, len(mentions))))
            await asyncio.sleep(1 / _MENTIONS_A_SECOND)
        self.cpu_seconds = _cpu_seconds(servers) - cpu
        self.acknowledged_ms = await asyncio.gather(*mentions)
        while not all(self.provider.asked_at[words] for words in self.mentioned_at):
            await asyncio.sleep(0.1)

    async def _read(self, output: asyncio.StreamReader) -> None:
        async for line in output:
            if line.startswith(b"team:"):
                thread, at = line.decode().split()
                self.posted_at[thread] = float(at)

    async def _mention(self, slack: FakeSlack, number: int) -> float:
        words = f"Is deploy {number} done?"
        self.provider.asked_at[words], self.mentioned_at[words] = 0, time.time()
        return await serving.mention(slack, number, words)


def _cpu_seconds(servers: list[serving.Started]) -> float:
    return sum(cpu_seconds(server.process.pid) for server in servers)


def rush(bench: Bench) -> str:
    rows = []
    for kind in DATABASES:
        alone, run = (
            asyncio.run(
                Rush(bench.scaled(2000), Provider(MODEL_SECONDS), kind, with_others=others).run(
                    bench
                )
            )
            for others in (False, True)
        )
        rows.append(["turns a second", kind, *report.over(alone.per_second, 40)])
        rows += [[name, kind, *judged] for name, judged in _figures(run).items()]
    title = f"{run.count:,} follow-ups due at once, with a {MODEL_SECONDS}-second model"
    return report.table(title, _HEADER, rows)


def _figures(run: Rush) -> dict[str, list[str]]:
    reminders = [
        run.posted_at[f"team:ops:reminder-{n}"] - n * company.SECONDS_BETWEEN_REMINDERS
        for n in range(company.REMINDERS)
    ]
    starts = [run.provider.asked_at[words] - at for words, at in run.mentioned_at.items()]
    (few, small), most = next(each for each in run.memory if each[0] >= 20), max(run.memory)[0]
    each = (max(megabytes for _, megabytes in run.memory) - small) / max(most - few, 1)
    return {
        "the same, beside four people's turns a second": report.over(run.per_second, 40),
        "memory for each waiting turn": report.under(each * 1000, 500, " kB"),
        "a webhook's answer, p99": report.under(percentile_99(run.acknowledged_ms), 250, " ms"),
        "a plain reminder, the latest": report.under(max(reminders) - run.others_due, 1, " s late"),
        "a person's turn starts, the slowest": report.under(max(starts), 1, " s"),
    }


def limited(bench: Bench) -> str:
    run = Rush(bench.scaled(2000), Provider(MODEL_SECONDS, _ALLOWED_A_SECOND))
    asyncio.run(run.run(bench))
    used = run.per_second / _ALLOWED_A_SECOND
    refused = run.provider.refused / (run.provider.refused + len(run.provider.accepted))
    rows = [
        ["of its rate is used", SQLITE, *report.over(100 * used, 80, "%")],
        ["of requests are refused", SQLITE, *report.under(100 * refused, 5, "%")],
    ]
    title = f"The same, with a provider that allows {_ALLOWED_A_SECOND} a second"
    return report.table(title, _HEADER, rows)


def fairness(bench: Bench) -> str:
    run = Rush(bench.scaled(5000), Provider(MODEL_SECONDS), with_others=True)
    asyncio.run(run.run(bench))
    delay = run.provider.asked_at[_OTHER_TEAM] - run.others_due
    row = ["another destination waits", SQLITE, *report.under(delay, 2 * MODEL_SECONDS, " s")]
    return report.table(f"{run.count:,} due for one destination", _HEADER, [row])


def replicas(bench: Bench) -> str:
    rates = []
    for count in (1, 4):
        run = Rush(bench.scaled(100) * count, Provider(MODEL_SECONDS), POSTGRESQL, count, _SLOTS)
        rates.append(asyncio.run(run.run(bench)).per_second)
    figure = f"{rates[1]:.1f} turns a second, and {rates[0]:.1f} with one"
    row = [figure, POSTGRESQL, *report.at_least(rates[1] / rates[0], 3.5)]
    return report.table(f"Four processes with {_SLOTS} slots each", _HEADER, [row])


def growth(bench: Bench) -> str:
    rows = []
    for times in (1, 10):
        loads = {
            "rush": Rush(2000, Provider(0)),
            "limited": Rush(2000, Provider(0, _ALLOWED_A_SECOND)),
            "fairness": Rush(5000, Provider(0), with_others=True),
            "replicas": Rush(400, Provider(0), POSTGRESQL, replicas=4, slots=_SLOTS),
        }
        for name, run in loads.items():
            run.count, run.lift_caps = bench.scaled(run.count * times), True
            asyncio.run(run.run(bench))
            cpu, memory = 1000 * run.cpu_seconds / run.count, max(mb for _, mb in run.memory)
            figures = f"{run.per_second:.1f}", f"{cpu:.1f} ms", f"{memory:.0f} MB"
            rows.append([name, f"{run.count:,}", *figures])
    header = ["Load", "Due at once", "Turns a second", "CPU a turn", "Peak memory of a process"]
    rows.sort(key=lambda row: row[0])
    return report.table("Ten times each load, with a model that answers at once", header, rows)
