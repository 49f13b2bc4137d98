"""pgqueuer: batches of 100, no limit on concurrency, and uvloop as its own command uses."""

import asyncio
import time
from datetime import timedelta

import asyncpg
import uvloop
from pgqueuer import AsyncpgPoolDriver, Job, Queries, QueueManager

from benchmarks.speed.workload import POLL_SECONDS, Stopwatch, Workload, contend


async def enqueue(queries: Queries, workload: Workload) -> None:
    times = [due for _, due in workload.schedule()]
    delays = [timedelta(seconds=due - time.time()) for due in times]
    payloads = [str(due).encode() for due in times]
    await queries.enqueue(["job"] * len(times), payloads, [0] * len(times), delays)


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    async with asyncpg.create_pool(workload.url) as pool:
        queries = Queries(AsyncpgPoolDriver(pool))
        manager = QueueManager(queries)

        @manager.entrypoint("job")
        async def job(job: Job) -> None:
            stopwatch.job_started(float(job.payload))

        async def finished() -> bool:
            return not await pool.fetch("SELECT 1 FROM pgqueuer LIMIT 1")

        await queries.install()
        await enqueue(queries, workload)
        await pool.execute("ANALYZE")
        worker = asyncio.create_task(manager.run(timedelta(seconds=POLL_SECONDS), batch_size=100))
        result = await stopwatch.result(finished)
        manager.shutdown.set()
        await worker
    return result


if __name__ == "__main__":
    contend(run, uvloop.run)
