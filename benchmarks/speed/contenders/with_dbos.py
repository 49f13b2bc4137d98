"""DBOS: a partitioned queue that runs one workflow at a time for each thread."""

import asyncio
import sqlite3
from contextlib import closing

import sqlalchemy as sa
from dbos import DBOS, DBOSClient

from benchmarks.speed.workload import POLL_SECONDS, SLOTS, Stopwatch, Workload, contend


def enqueue(workload: Workload) -> None:
    client = DBOSClient(system_database_url=workload.url)
    engine = sa.create_engine(workload.url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        for thread, due in workload.schedule():
            options = {"workflow_name": "job", "queue_name": "jobs"}
            options["queue_partition_key"] = str(thread)
            client.enqueue_in_transaction(connection, options, due)
    client.destroy()


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    if workload.url.startswith("sqlite"):  # its default journal is much slower, and no safer
        with closing(sqlite3.connect(workload.url.removeprefix("sqlite:///"))) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
    DBOS(config={"name": "bench", "system_database_url": workload.url, "log_level": "ERROR"})

    @DBOS.workflow(name="job")
    async def job(due: float) -> None:
        stopwatch.job_started(due)

    async def finished() -> bool:
        return not await DBOS.list_queued_workflows_async(limit=1)

    DBOS.launch()
    await asyncio.to_thread(enqueue, workload)
    await DBOS.register_queue_async(
        "jobs", partition_concurrency=1, worker_concurrency=SLOTS, polling_interval_sec=POLL_SECONDS
    )
    result = await stopwatch.result(finished)
    DBOS.destroy()
    return result


if __name__ == "__main__":
    contend(run)
