"""The whole bot with a scripted model: claim, gate, budget, agent, commit and delivery."""

import asyncio
import time

from benchmarks.speed import scripted, seeding
from benchmarks.speed.workload import Stopwatch, Workload, contend
from checkback.testing.memory_channel import MemoryChannel
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.store import Store


async def warm_up(store: Store, url: str) -> None:
    """One turn, which imports and compiles what the others use."""
    async with scripted.make_bot(url, channels=[MemoryChannel()]) as bot:
        await bot.policy.update(scripted.NO_LIMITS)
        await seeding.add_follow_ups(store, [(0, time.time())])
        while not await seeding.nothing_due(store):
            await asyncio.sleep(0.05)


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    bot = scripted.make_bot(workload.url, stopwatch.job_started, [MemoryChannel()])
    store = Store(workload.url, Clock())
    await store.open()
    await warm_up(store, workload.url)
    threads = await seeding.add_follow_ups(
        store, workload.schedule(), workload.options.get("history", 0)
    )
    await seeding.settle(store, "VACUUM ANALYZE")
    await bot.start()
    stopwatch.start()
    result = await stopwatch.result(lambda: seeding.nothing_due(store))
    await seeding.expect(store, threads, "done")
    await bot.stop()
    await store.close()
    return result


if __name__ == "__main__":
    contend(run)
