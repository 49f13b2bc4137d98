"""pydantic-ai alone, with the same scripted model and its one tool."""

import asyncio
import time

import pydantic_ai

from benchmarks.speed import scripted
from benchmarks.speed.seeding import INSTRUCTION
from benchmarks.speed.workload import Stopwatch, Workload, contend


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)
    model = scripted.make_model(stopwatch.job_started)
    agent = pydantic_ai.Agent(model, name="bare", tools=[scripted.deploy_status])
    await agent.run(INSTRUCTION, model=scripted.make_model())  # warms up
    slots = asyncio.Semaphore(scripted.SLOTS)

    async def one(due: float) -> None:
        await asyncio.sleep(due - time.time())
        async with slots:
            await agent.run(INSTRUCTION)

    async def finished() -> bool:
        await runs
        return True

    stopwatch.start()
    runs = asyncio.gather(*(one(due) for _, due in workload.schedule()))
    return await stopwatch.result(finished)


if __name__ == "__main__":
    contend(run)
