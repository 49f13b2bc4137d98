"""The replicas, and the things that happen to them."""

import asyncio
import signal
import time
from collections import Counter


class Fleet:
    def __init__(self, plan, random, start, cluster, pooler=None):
        """`start` is an async function that starts one replica."""
        self.plan, self.random, self.cluster, self.pooler = plan, random, cluster, pooler
        self._start = start
        self.servers = []
        self.suffered = Counter()
        self.thaws = []
        self.bad_exits = []

    async def start(self):
        """All at once, on an empty database."""
        self.servers = await asyncio.gather(*(self._start() for _ in range(self.plan.replicas)))

    async def suffer_until(self, over):
        """Every kind of fault, in a shuffled order, again and again. At least once each."""
        most = self.plan.rounds * len(self.plan.faults)
        while not (over.is_set() and self.suffered) and self.suffered.total() < most:
            for kind in self.random.sample(self.plan.faults, len(self.plan.faults)):
                if over.is_set() and self.suffered[kind]:
                    continue
                await asyncio.sleep(self.random.uniform(0.4, 1.6) * self.plan.rest_seconds)
                await self._suffer(kind, self.random.randrange(len(self.servers)))
                self.suffered[kind] += 1

    async def stop(self):
        await asyncio.gather(*(self._end(server, signal.SIGTERM) for server in self.servers))

    async def _suffer(self, kind, index):
        if kind == "freeze" and self.servers[index].process.returncode is None:
            await self._freeze(self.servers[index].process)
        elif kind == "database restart":
            await self._restart_database()
        elif kind == "pooler restart":
            self.pooler.kill()
            await asyncio.to_thread(self.pooler.start)
        else:
            await self._end(self.servers[index], getattr(signal, kind, signal.SIGKILL))
            self.servers[index] = await self._start()

    async def _end(self, server, how):
        died_by_itself = server.process.returncode is not None
        async with asyncio.timeout(60):
            code = await server.stop(how)
        if died_by_itself or (how == signal.SIGTERM and code):
            self.bad_exits.append(f"exit code {code}, see {server.log}")

    async def _freeze(self, process):
        process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(self.plan.lease_seconds * self.random.uniform(1.3, 1.7))
        finally:
            self.thaws.append(time.monotonic())
            if process.returncode is None:
                process.send_signal(signal.SIGCONT)

    async def _restart_database(self):
        """Cleanly or as in a crash, and sometimes for longer than a lease."""
        await asyncio.to_thread(self.cluster.stop, self.random.choice(["fast", "immediate"]))
        try:
            await asyncio.sleep(self.plan.lease_seconds * self.random.uniform(0, 1.3))
        finally:
            await asyncio.to_thread(self.cluster.start)
        if self.pooler:
            await asyncio.to_thread(self.pooler.wait_for_logins)
