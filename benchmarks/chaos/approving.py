"""Approvals under faults: people click at once, on several replicas, while calls are cut off.

The tool writes each of its runs to a file, and the clicks are known here. So neither count of
wrong runs depends on what the bot has stored.
"""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from random import Random

import aiohttp

from benchmarks.chaos.fleet import Fleet
from benchmarks.chaos.plan import POLICY, Plan
from benchmarks.chaos.run import starter
from tests.bot.http.site import SECRET, signed
from tests.support.postgresql import Cluster
from tests.support.process import Processes

FAULTS = ("Run twice", "Run unapproved", "Approved, and never run or told of")
APPROVERS = ("ann", "ben")
# Who clicks what, all at the same moment. Eve is no approver, and nor is the asker.
CLICKS = [
    [("ann", "approve"), ("ann", "approve"), ("ben", "approve")],
    [("ann", "approve"), ("ben", "approve")],
    [("ann", "approve"), ("ben", "deny")],
    [("ben", "deny"), ("eve", "approve")],
    [("asker", "approve"), ("eve", "approve")],
]
# Unbounded retries would bury a slow machine, and test nothing but that.
_REQUESTS_AT_ONCE = 12
_SECONDS_FOR_A_REQUEST = 300
_TOLD = ("it ran", "outcome is unknown")


@dataclass
class Case:
    """One thread's request, and what people did about it."""

    name: str
    in_advance: bool
    clicks: list[tuple[str, str]]
    thread: str = ""
    approved_from: float | None = None
    """When an approver first sent a yes."""
    acknowledged: str = ""
    """The approver's decision that got a 200, if its answer arrived."""
    posts: str = ""


@dataclass
class Outcome:
    plan: Plan
    cases: list[Case]
    runs: list[tuple[str, float]]
    suffered: Counter
    bad_exits: list[str]
    seconds: float

    @property
    def faults(self):
        return judge(self.cases, self.runs)

    @property
    def column(self):
        return {
            "Processes": self.plan.replicas,
            "Requests": len(self.cases),
            "Of those, in advance": sum(case.in_advance for case in self.cases),
            "Clicks": sum(len(case.clicks) for case in self.cases),
            **{f"Faults: {kind}": self.suffered[kind] for kind in Plan.faults},
            "Seconds": round(self.seconds),
            "Calls run": len(self.runs),
            "Told that the outcome is unknown": sum(_TOLD[1] in c.posts for c in self.cases),
            **{f"**{name}**": len(found) for name, found in self.faults.items()},
        }

    @property
    def complaints(self):
        found = {name: cases for name, cases in self.faults.items() if cases}
        if self.plan.sabotage:
            sign = {"starting": FAULTS[0], "rights": FAULTS[1]}[self.plan.sabotage]
            return [] if sign in found else ["the checker did not notice the sabotage"]
        return [*(f"{name}: {cases[:10]}" for name, cases in found.items()), *self.bad_exits]


def judge(cases, runs):
    """`runs` are the argument and the time of each start of the tool."""
    by_name, times = {case.name: case for case in cases}, Counter(name for name, _ in runs)

    def was_approved(case, at):
        return case and case.acknowledged != "deny" and at >= (case.approved_from or float("inf"))

    def is_lost(case):
        """A kill between the mark and the tool leaves an unknown outcome and no run."""
        told = any(words in case.posts for words in _TOLD[0 if times[case.name] else 1 :])
        return not told and (case.acknowledged == "approve" or times[case.name])

    found = (
        [name for name, count in times.items() if count > 1],
        [name for name, at in runs if not was_approved(by_name.get(name), at)],
        [case.name for case in cases if is_lost(case)],
    )
    return dict(zip(FAULTS, found, strict=True))


async def run(plan, folder):
    (folder / "checkback.toml").write_text(plan.settings)
    (ledger := folder / "runs.txt").touch()
    async with AsyncExitStack() as stack:
        cluster = stack.enter_context(Cluster(True)) if plan.database == "postgresql" else None
        processes = await stack.enter_async_context(Processes(folder, plan.forked))
        http = await stack.enter_async_context(aiohttp.ClientSession())
        environment = {
            "CHECKBACK_DATABASE_URL": cluster.new_database() if cluster else "sqlite:///chaos.db",
            "CHECKBACK_SECRET": SECRET,
            "CHAOS_LEDGER": str(ledger),
        }
        start = starter(plan, processes, environment, "benchmarks.chaos.approving_app:bot")
        fleet = Fleet(plan, Random(f"{plan.seed} faults"), start, cluster)
        return await Run(plan, fleet, http, ledger).play()


class Run:
    def __init__(self, plan, fleet, http, ledger):
        self.plan, self.fleet, self.http, self.ledger = plan, fleet, http, ledger
        self.random = Random(f"{plan.seed} people")
        self._at_once = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self.cases = [
            Case(f"service{number}", number % 3 == 2, CLICKS[number % len(CLICKS)])
            for number in range(plan.threads)
        ]

    async def play(self):
        await self.fleet.start()
        policy = POLICY | {"approvers": {"web": [f"web:{name}" for name in APPROVERS]}}
        await self.fleet.servers[0].api("PATCH", "/api/admin/policy", policy)
        await asyncio.sleep(2)  # by when every replica follows
        started, calm = time.monotonic(), asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.fleet.suffer_until(calm))
            await asyncio.gather(*map(self._ask_and_decide, self.cases))
            await asyncio.sleep(120 / self.plan.clock_speed)  # until the last follow-ups come due
            calm.set()
        await self._settle()
        await self.fleet.stop()
        fleet, seconds = self.fleet, time.monotonic() - started
        return Outcome(
            self.plan, self.cases, self._runs(), fleet.suffered, fleet.bad_exits, seconds
        )

    async def _ask_and_decide(self, case):
        await asyncio.sleep(self.random.uniform(0, self.plan.talk_seconds))
        case.thread = (await self._send("asker", "POST", "/api/threads", {}))[1]["id"]
        text = f"{case.name} {'later' if case.in_advance else 'now'}"
        await self._send("asker", "POST", f"/api/threads/{case.thread}/messages", {"text": text})
        path = f"/api/approvals?thread={case.thread}"
        async with asyncio.timeout(_SECONDS_FOR_A_REQUEST):
            while not (found := (await self._send("asker", "GET", path))[1]["items"]):
                await asyncio.sleep(2)
        await asyncio.gather(*(self._click(case, found[0]["id"], *each) for each in case.clicks))

    async def _click(self, case, id, person, decision):
        if person in APPROVERS and decision == "approve":
            case.approved_from = case.approved_from or time.time()
        status, _ = await self._send(person, "POST", f"/api/approvals/{id}", {"decision": decision})
        if status == 200 and person in APPROVERS:
            case.acknowledged = decision

    async def _send(self, person, method, path, body=None):
        """To any replica, again and again, until one answers."""
        while True:
            headers = {"Authorization": f"Bearer {signed(sub=person)}", "Idempotency-Key": path}
            with suppress(aiohttp.ClientError, TimeoutError):
                async with (
                    self._at_once,
                    asyncio.timeout(3),
                    self.http.request(
                        method, self._any_replica() + path, json=body, headers=headers
                    ) as response,
                ):
                    if response.status < 500:
                        return response.status, await response.json()
            await asyncio.sleep(self.random.uniform(0.2, 1))

    def _any_replica(self):
        return self.random.choice(self.fleet.servers).url

    async def _settle(self):
        """Until every thread is told, and for long enough after it that a second run would show."""
        give_up = time.monotonic() + self.plan.patience_seconds
        while time.monotonic() < give_up:
            await self._read_posts()
            if not judge(self.cases, self._runs())[FAULTS[2]]:
                break
            await asyncio.sleep(2)
        await asyncio.sleep(self.plan.lease_seconds * 2)
        await self._read_posts()

    async def _read_posts(self):
        for case in self.cases:
            _, page = await self._send("asker", "GET", f"/api/threads/{case.thread}/messages")
            case.posts = "\n".join(message["text"] for message in page["items"])

    def _runs(self):
        lines = map(str.split, self.ledger.read_text().splitlines())
        return [(name, float(at)) for name, at in lines]
