"""One run: people talk and follow-ups fire while things break, until all has settled."""

import asyncio
import itertools
import math
import os
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import aiohttp

from benchmarks.chaos.fleet import Fleet
from benchmarks.chaos.plan import MESSAGES_A_THREAD, POLICY, Plan
from benchmarks.chaos.platforms import Platforms
from benchmarks.chaos.script import Script, follow_ups_of
from benchmarks.chaos.verdict import Verdict, judge
from tests.support.fake_linear import FakeLinear
from tests.support.fake_model import FakeModel
from tests.support.fake_slack import FakeSlack
from tests.support.postgresql import Cluster, Pooler
from tests.support.process import Processes

_SECONDS_TO_ACKNOWLEDGE = 3
_SECONDS_BEFORE_AN_OUTAGE = 15
_MOST_DELIVERIES = 200
# Unbounded retries would bury a slow machine, and test nothing but that.
_WEBHOOKS_AT_ONCE = 12


@dataclass
class Outcome:
    plan: Plan
    messages: int
    follow_ups: int
    suffered: Counter
    troubles: Counter
    verdict: Verdict
    bad_exits: list[str]
    seconds: float


async def run(plan, folder):
    (folder / "checkback.toml").write_text(plan.settings)
    async with AsyncExitStack() as stack:
        cluster = stack.enter_context(Cluster(True)) if plan.database == "postgresql" else None
        pooler = stack.enter_context(Pooler(cluster)) if plan.pooled else None
        slack = await stack.enter_async_context(FakeSlack())
        linear = await FakeLinear().start()
        stack.push_async_callback(linear.stop)
        model = await stack.enter_async_context(FakeModel())
        processes = await stack.enter_async_context(Processes(folder, plan.forked))
        platforms = Platforms(slack, linear, Random(f"{plan.seed} platforms"), plan.trouble)
        script = model.otherwise = Script(Random(f"{plan.seed} model"), plan.trouble)
        url = cluster.new_database() if cluster else "sqlite:///chaos.db"
        url = pooler.before(url) if pooler else url
        environment = platforms.environment | model.environment | {"CHECKBACK_DATABASE_URL": url}
        start = starter(plan, processes, environment)
        fleet = Fleet(plan, Random(f"{plan.seed} faults"), start, cluster, pooler)
        return await Run(plan, fleet, platforms, script).play()


def starter(plan, processes, environment, bot="benchmarks.chaos.app:bot", since=None):
    """`since` is when the fast clock agreed with real time."""
    if plan.clock_speed == 1 and not plan.sabotage:
        return lambda: processes.start("serve", **environment)
    path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    app = {
        "PYTHONPATH": os.pathsep.join(filter(None, path)),
        "CHAOS_START": str(since or time.time()),
        "CHAOS_CLOCK_SPEED": str(plan.clock_speed),
        "CHAOS_SABOTAGE": plan.sabotage,
    }
    return lambda: processes.start("serve", bot, **environment, **app)


class Run:
    policy = POLICY

    def __init__(self, plan, fleet, platforms, script):
        self.plan, self.fleet, self.platforms, self.script = plan, fleet, platforms, script
        self.messages = [
            [f"t{thread}m{number}" for number in range(MESSAGES_A_THREAD)]
            for thread in range(plan.threads)
        ]
        self._webhooks = asyncio.Semaphore(_WEBHOOKS_AT_ONCE)

    async def play(self):
        await self.fleet.start()
        await self.fleet.servers[0].api("PATCH", "/api/admin/policy", self.policy)
        await asyncio.sleep(2)  # by when every replica follows
        started, calm = time.monotonic(), asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            releasing = tasks.create_task(self._release_hung_requests())
            suffering = tasks.create_task(self.fleet.suffer_until(calm))
            await asyncio.gather(
                self._break_the_model(), *map(self._talk, range(self.plan.threads))
            )
            await asyncio.sleep(60 / self.plan.clock_speed)  # until the last follow-ups come due
            await self._wait_for_answers(all_but=self.plan.threads // 2)
            calm.set()
            await suffering
            self.platforms.trouble = self.script.trouble = 0
            await self._settle()
            releasing.cancel()
        await self.fleet.stop()
        return self._outcome(time.monotonic() - started)

    async def _break_the_model(self):
        for kind, seconds in self.plan.outages:
            await asyncio.sleep(_SECONDS_BEFORE_AN_OUTAGE / self.plan.clock_speed)
            self.script.outage = kind
            await asyncio.sleep(seconds / self.plan.clock_speed)
            self.script.outage = None
            await asyncio.sleep(seconds / 2 / self.plan.clock_speed)  # until a probe has passed

    async def _talk(self, thread):
        """A thread's next message is written once the last one was acknowledged."""
        random, started = Random(f"{self.plan.seed} thread {thread}"), time.monotonic()
        times = sorted(random.uniform(0, self.plan.talk_seconds) for _ in self.messages[thread])
        for name, at in zip(self.messages[thread], times, strict=True):
            await asyncio.sleep(started + at - time.monotonic())
            offer = self.platforms.write(thread, name)
            for _ in range(2 if random.random() < 0.1 else 1):  # platforms repeat themselves
                async with self._webhooks:
                    await self._deliver(offer, random)

    async def _deliver(self, offer, random):
        """As a platform behind a load balancer, but it gives up much later."""
        for retry in range(_MOST_DELIVERIES):
            with suppress(aiohttp.ClientError, TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_ACKNOWLEDGE):
                    if await offer(random.choice(self.fleet.servers).url, retry) < 500:
                        return
            await asyncio.sleep(random.uniform(0.2, 1.5))

    async def _release_hung_requests(self):
        while True:
            await asyncio.sleep(self.plan.lease_seconds * 2)
            self.platforms.release_hung_requests()

    async def _settle(self):
        """Until all is answered, and for long enough after it that a second copy would show."""
        await self._wait_for_answers(all_but=0)
        await asyncio.sleep(self.plan.lease_seconds * 2)

    async def _wait_for_answers(self, all_but):
        """Gives up once no answer has come for a long time."""
        fewest, since = math.inf, time.monotonic()
        while fewest > all_but and time.monotonic() - since < self.plan.patience_seconds:
            if (missing := await self._count_missing()) < fewest:
                fewest, since = missing, time.monotonic()
            else:
                await asyncio.sleep(1)

    async def _count_missing(self):
        return len(self._judge().faults["Lost"])

    @property
    def expected(self):
        messages = list(itertools.chain(*self.messages))
        return [*messages, *(name for each in messages for name in follow_ups_of(each))]

    def _judge(self):
        return judge(self.expected, self.platforms.posts(), self.fleet.thaws)

    def _outcome(self, seconds):
        messages = list(itertools.chain(*self.messages))
        return Outcome(
            self.plan,
            len(messages),
            sum(len(follow_ups_of(name)) for name in messages),
            self.fleet.suffered,
            self.platforms.troubles + self.script.troubles,
            self._judge(),
            self.fleet.bad_exits,
            seconds,
        )
