"""procrastinate: each job holds its thread's lock."""

import asyncio
import logging

import procrastinate

from benchmarks.speed.workload import POLL_SECONDS, SLOTS, Stopwatch, Workload, contend


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    connector = procrastinate.PsycopgConnector(conninfo=workload.url, min_size=10, max_size=15)
    app = procrastinate.App(connector=connector)

    @app.task(name="job")
    async def job(due: float) -> None:
        stopwatch.job_started(due)

    async def finished() -> bool:
        query = "SELECT 1 FROM procrastinate_jobs WHERE status IN ('todo', 'doing') LIMIT 1"
        return not await connector.execute_query_all_async(query)

    async with app.open_async():
        await app.schema_manager.apply_schema_async()
        await app.job_manager.batch_defer_jobs_async(
            [job.configure(lock=str(n)).make_new_job(due=due) for n, due in workload.schedule()]
        )
        await connector.execute_query_async("ANALYZE")
        worker = asyncio.create_task(
            app.run_worker_async(concurrency=SLOTS, fetch_job_polling_interval=POLL_SECONDS)
        )
        result = await stopwatch.result(finished)
        worker.cancel()
        await asyncio.wait([worker])
    return result


if __name__ == "__main__":
    logging.basicConfig(level=logging.ERROR)
    contend(run)
