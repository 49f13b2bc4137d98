"""The whole bot with a scripted model: claim, gate, budget, agent, commit and delivery."""

from benchmarks.speed import scripted, seeding
from benchmarks.speed.workload import Stopwatch, Workload, contend
from checkback.testing.memory_channel import MemoryChannel


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    bot = scripted.make_bot(workload.url, lambda: stopwatch.job_started(0), [MemoryChannel()])
    await bot.start()
    await bot.policy.update(scripted.NO_LIMITS)
    store, history = bot.runtime.store, workload.options.get("history", 0)
    threads = await seeding.add_follow_ups(store, workload.schedule(), history)

    result = await stopwatch.result(lambda: seeding.nothing_due(store))
    await seeding.expect(store, threads, "done")
    await bot.stop()
    return result


if __name__ == "__main__":
    contend(run)
