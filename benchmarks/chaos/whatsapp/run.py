"""The usual run with customers, of whom some change number and some say STOP.

Meta's statuses come late, shuffled, in batches, sometimes twice, and to any replica.
"""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from benchmarks.chaos.fleet import Fleet
from benchmarks.chaos.plan import POLICY, Plan
from benchmarks.chaos.run import Run, starter
from benchmarks.chaos.script import Script
from benchmarks.chaos.whatsapp.customers import Customers
from benchmarks.chaos.whatsapp.verdict import (
    AFTER_STOP,
    MISPLACED,
    MISSING,
    TWICE,
    judge,
    thread_of,
)
from checkback_channels.tasks import cancel_all
from checkback_scheduler import Database, DatabaseUnavailable
from checkback_scheduler.reports.trouble import failed_posts
from tests.support.fake_model import FakeModel
from tests.support.fake_whatsapp import FakeWhatsApp
from tests.support.fake_whatsapp.events import new_number
from tests.support.postgresql import Cluster
from tests.support.process import ADMIN_TOKEN, Processes

_SIGNS_OF_SABOTAGE = {
    "reconciling": TWICE,
    "addressing": MISPLACED,
    "stopping": AFTER_STOP,
    "doubting": MISSING,
}
_STATUSES_IN_A_BATCH = 20


@dataclass
class Outcome:
    plan: Plan
    counts: dict[str, int]
    faults: dict[str, list]
    suffered: Counter
    bad_exits: list[str]

    @property
    def column(self):
        return self.counts | {f"**{name}**": len(found) for name, found in self.faults.items()}

    @property
    def complaints(self):
        found = {name: cases for name, cases in self.faults.items() if cases}
        if self.plan.sabotage:
            caught = _SIGNS_OF_SABOTAGE[self.plan.sabotage] in found
            return [] if caught else ["the checker did not notice the sabotage"]
        return [*(f"{name}: {cases[:10]}" for name, cases in found.items()), *self.bad_exits]


async def run(plan, folder):
    (folder / "checkback.toml").write_text(f"""{plan.settings}
        [whatsapp]
        status_wait_seconds = {plan.lease_seconds * plan.clock_speed}
        [[routes]]
        destination = "whatsapp"
        agent = "generalist"
    """)
    async with AsyncExitStack() as stack:
        cluster = stack.enter_context(Cluster(True)) if plan.database == "postgresql" else None
        whatsapp = await stack.enter_async_context(FakeWhatsApp())
        model = await stack.enter_async_context(FakeModel())
        processes = await stack.enter_async_context(Processes(folder, plan.forked))
        since = time.time()
        whatsapp.now = lambda: datetime.fromtimestamp(
            since + (time.time() - since) * plan.clock_speed, UTC
        )
        customers = Customers(whatsapp, plan.threads, Random(f"{plan.seed} Meta"), plan.trouble)
        script = model.otherwise = Script(Random(f"{plan.seed} model"), Plan.trouble)
        url = cluster.new_database() if cluster else f"sqlite:///{folder}/chaos.db"
        environment = whatsapp.environment | model.environment | {"CHECKBACK_DATABASE_URL": url}
        start = starter(plan, processes, environment, since=since)
        fleet = Fleet(plan, Random(f"{plan.seed} faults"), start, cluster)
        database = Database(url)
        stack.push_async_callback(database.close)
        return await WithCustomers(plan, fleet, customers, script, database).play()


class WithCustomers(Run):
    policy = POLICY | {"allowed_destinations": ["whatsapp"]}

    def __init__(self, plan, fleet, customers, script, database):
        super().__init__(plan, fleet, customers, script)
        self.whatsapp, self.database = customers.whatsapp, database
        self.random = Random(f"{plan.seed} statuses")
        self.stops, self.shown = {}, []
        self._reporting = set()

    async def play(self):
        reporter = asyncio.create_task(self._report_statuses())
        try:
            return await super().play()
        finally:
            await cancel_all([reporter, *self._reporting])

    async def _talk(self, thread):
        await super()._talk(thread)
        customers, random = self.platforms, Random(f"{self.plan.seed} customer {thread}")
        await asyncio.sleep(random.uniform(0, 50) / self.plan.clock_speed)
        if thread % 10 == 1:
            move = new_number(customers.people[thread], self.whatsapp.now(), "user_id_update")
            await self._deliver(customers.offer(move), random)
        elif thread % 5 == 0:
            await self._deliver(customers.write_now(thread, "Unsubscribe"), random)
            self.stops[thread] = time.monotonic()
            for number in range(2):  # code's own work still runs, and its answers must not go
                await asyncio.sleep(self.plan.lease_seconds / 2)
                await self._deliver(self._notification(thread, f"t{thread}m9f{number}"), random)

    def _notification(self, thread, text):
        path = f"/api/threads/{self.platforms.people[thread].thread}/notify"
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}", "Idempotency-Key": text}

        async def offer(url, _):
            async with self.whatsapp.http.post(
                url + path, json={"text": text}, headers=headers
            ) as r:
                assert r.status == 202 or r.status >= 500, await r.text()
                return r.status

        return offer

    async def _report_statuses(self):
        async def deliver(statuses):
            await asyncio.sleep(self.random.expovariate(4 / self.plan.lease_seconds))
            async with self._webhooks:
                await self._deliver(self.platforms.offer(*statuses), self.random)

        while True:
            await asyncio.sleep(0.5)
            statuses = self.whatsapp.take_statuses()
            statuses += [status for status in statuses if self.random.random() < 0.1]
            self.random.shuffle(statuses)
            for start in range(0, len(statuses), _STATUSES_IN_A_BATCH):
                task = asyncio.create_task(deliver(statuses[start : start + _STATUSES_IN_A_BATCH]))
                self._reporting.add(task)
                task.add_done_callback(self._reporting.discard)

    async def _wait_for_answers(self, all_but):
        """Text that is held for a closed window goes only when its person writes, so they do."""

        async def write_again():
            while True:
                missing = set(self._judge()[MISSING])
                still_to_run = set(map(thread_of, missing - self.script.seen))
                for thread in set(map(thread_of, missing)) - still_to_run:
                    await self._deliver(self.platforms.write_now(thread, "list"), self.random)
                await asyncio.sleep(self.plan.lease_seconds * 2)

        writing = asyncio.create_task(write_again())
        try:
            await super()._wait_for_answers(all_but)
        finally:
            await cancel_all([writing])

    async def _settle(self):
        await super()._settle()
        await asyncio.gather(*self._reporting)
        await self._count_missing()

    async def _count_missing(self):
        with suppress(DatabaseUnavailable):
            self.shown = [post for post, _ in await failed_posts(self.database, 10**6)]
        return len(self._judge()[MISSING])

    def _judge(self):
        accepted, in_flight = self.platforms.accepted(), self.plan.send_timeout_seconds
        return judge(self.expected, accepted, self.shown, self.stops, in_flight)

    def _outcome(self, seconds):
        accepted, fleet = self.whatsapp.accepted, self.fleet
        unconfirmed = sum(post.reason == "unconfirmed" for post in self.shown)
        after_a_stop = judge([], self.platforms.accepted(), stops=self.stops)[AFTER_STOP]
        faults = self._judge()
        counts = {
            "Processes": self.plan.replicas,
            "People's messages": sum(map(len, self.messages)),
            "People who said STOP": len(self.stops),
            **{f"Faults: {kind}": fleet.suffered[kind] for kind in Plan.faults},
            "Faults: sends": self.platforms.troubles.total(),
            "Seconds": round(seconds),
            "Messages that Meta accepted": len(accepted),
            "Of those, templates": sum(sent.body["type"] == "template" for sent in accepted),
            "Shown as unconfirmed": unconfirmed,
            "Shown as failed": len(self.shown) - unconfirmed,
            "On their way at a STOP": len(after_a_stop) - len(faults[AFTER_STOP]),
        }
        broken_rules = [f"Meta refused a message: {why}" for why, _ in self.whatsapp.invalid]
        return Outcome(self.plan, counts, faults, fleet.suffered, fleet.bad_exits + broken_rules)
