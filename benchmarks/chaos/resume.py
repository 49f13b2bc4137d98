"""How long a killed replica's turns wait for another, with the default settings."""

import asyncio
import time

from checkback.settings import WorkerSettings
from tests.support.fake_model import FakeModel
from tests.support.postgresql import Cluster
from tests.support.process import Processes, eventually

TURNS = 20
PROMISED_SECONDS = WorkerSettings().lease_seconds + 1


async def seconds_to_resume(folder):
    """The worst case: killed just after claiming, with its leases at full length."""
    with Cluster(durable=True) as cluster:
        async with FakeModel() as model, Processes(folder) as processes:
            settings = model.environment | {"CHECKBACK_DATABASE_URL": cluster.new_database()}
            doomed = await processes.start("serve", **settings)
            model.otherwise = lambda _: asyncio.sleep(60)
            threads = [await doomed.new_thread() for _ in range(TURNS)]
            await asyncio.gather(*(doomed.say(thread, "hello") for thread in threads))
            await eventually(lambda: len(model.requests) == TURNS)
            killed = time.monotonic()
            await doomed.kill()
            model.otherwise = "Hello."
            await processes.start("serve", **settings)
            await eventually(lambda: len(model.requests) == 2 * TURNS)
            return time.monotonic() - killed
