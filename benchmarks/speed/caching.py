"""How much of a long thread's prompt is read from the provider's cache.

As a program it talks through the public interface alone, so any release runs it.
"""

import asyncio
import json
import os
import subprocess
import sys

from benchmarks.speed import report
from benchmarks.speed.bench import Bench
from benchmarks.speed.scripted import deploy_status
from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from tests.support.fake_anthropic import MODEL, FakeAnthropic

_MESSAGES = 40


def caching(bench: Bench) -> str:
    rows = []
    for length, messages in ((400, _MESSAGES), (1000, _MESSAGES), (400, 10 * _MESSAGES)):
        command = [sys.executable, "-m", __name__, str(length), str(bench.scaled(messages))]
        shares = json.loads(
            subprocess.check_output(command, cwd=bench.folder, env=bench.environment)
        )
        work = f"{bench.scaled(messages)} of {length:,} characters"
        rows += [[work, name, *report.over(share, 80, "%")] for name, share in shares.items()]
    header = ["Messages", "Request", "Read", "Target", "Result"]
    return report.table("The share of a long thread's prompt that is read from cache", header, rows)


async def _talk(length: int, messages: int) -> dict[str, float]:
    async with FakeAnthropic() as provider:
        os.environ.update(provider.environment)
        bot = Bot([Agent(tools=[deploy_status])], settings=Settings(model=MODEL))
        async with Testbed(bot) as bed:
            provider.clock = bed.clock
            for number in range(_MESSAGES + messages):
                provider.replies = [
                    ("deploy_status", {"service": "api"}),
                    "Seen".ljust(length, "."),
                ]
                await bed.advance(minutes=1)
                await bed.say(f"Finding {number}".ljust(length, "."))
    measured = provider.requests[2 * _MESSAGES :]
    kinds = {"a person's next message": measured[::2], "after a tool call": measured[1::2]}
    return {
        name: 100 * sum(each.read for each in requests) / sum(each.sent for each in requests)
        for name, requests in kinds.items()
    }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_talk(*map(int, sys.argv[1:])))))
