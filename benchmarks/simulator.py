"""Ten simulated days with a check every two hours, against their 120 bare agent runs.

    python benchmarks/simulator.py [--rounds 9]

A bare run is pydantic-ai alone: the same script, the same tool, no history. The simulation's time
includes loading the scenario, starting the bot, and the turn in which a person asks.
"""

import argparse
import asyncio
import statistics
import time

import pydantic_ai

from checkback.testing import Call, ScriptedModel, simulate

CHECKS = 120
INSTRUCTION = "Search for the bike."
SCENARIO = {
    "start": "2027-03-01 08:00",
    "tools": [{"name": "search", "parameters": {"query": "What to search for."}}],
    "world": {"search": "No listings."},
    "person_messages": [{"at": "0m", "text": "Find me a bike."}],
    "script": [
        {
            "when": "Find me",
            "call": "schedule_follow_up",
            "with": {"instruction": INSTRUCTION, "every_minutes": 120, "until": "10d"},
        },
        {"after": "schedule_follow_up", "reply": "I'll search every two hours."},
        {"call": "search", "with": {"query": "bike"}},
        {"after": "search", "silent": "Nothing yet."},
    ],
    "expect": {"unprompted_turns": CHECKS, "tool_calls": [{"tool": "search", "count": CHECKS}]},
}


async def search(query: str) -> str:
    return "No listings."


async def bare() -> None:
    model = ScriptedModel(*[Call("search", query="bike"), "Nothing yet."] * CHECKS)
    agent = pydantic_ai.Agent(model, name="bare", tools=[search])
    for _ in range(CHECKS):
        await agent.run(INSTRUCTION)


async def simulated() -> None:
    report = await simulate(SCENARIO)
    if not report.passed:
        raise SystemExit(str(report))


async def timed(work) -> tuple[float, float]:
    cpu, wall = time.process_time(), time.perf_counter()
    await work()
    return time.process_time() - cpu, time.perf_counter() - wall


async def main(rounds: int) -> None:
    first, *later = [(await timed(bare), await timed(simulated)) for _ in range(rounds + 1)]
    print(f"{'':<6}{'bare':>8}{'simulated':>11}{'ratio':>7}  range          first round")
    for index, name in enumerate(["CPU", "wall"]):
        alone, whole = ([pair[side][index] for pair in later] for side in (0, 1))
        ratios = [mine / theirs for mine, theirs in zip(whole, alone, strict=True)]
        print(
            f"{name:<6}{statistics.median(alone):>7.2f}s{statistics.median(whole):>10.2f}s"
            f"{statistics.median(ratios):>7.2f}  {min(ratios):.2f} to {max(ratios):.2f}"
            f"   {first[1][index] / first[0][index]:.2f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="after the first, which is cold")
    asyncio.run(main(max(parser.parse_args().rounds, 1)))
