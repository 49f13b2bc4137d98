"""Many live watches on one event, each for its own number, under a steady stream of webhooks."""

import argparse
import asyncio
import hmac
import json
import os
import random
import re
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

import aiohttp

from checkback import Agent, Bot, Settings, Turn
from checkback.testing import Testbed
from checkback_scheduler import Clock, Store
from tests.support.postgresql import Cluster
from tests.support.shared import ROOT

SECRET = "only-for-benchmarks"
EVENT = {"name": "github", "description": "Pull requests.", "destinations": ["web"]}
SIGNED = {"sender": "github", "secret": SECRET, "fields": ["$.pull_request.html_url"]}
# About the size of GitHub's own body for a pull request.
FILLER = {f"link_{n}_url": f"https://api.github.example/repos/acme/api/{n}" for n in range(420)}
MERGES_A_SECOND = 5
COLUMNS = ["Database", "Webhooks", "Acknowledged, median", "p99", "Merges", "Woke, median"]
COLUMNS += ["Slowest", "Other turns", "Of one core"]


async def agent(turn: Turn) -> str:
    """Stands in for the model. The served bot prints each wake, and its own CPU time."""
    if not turn.human_initiated:
        print(
            "woke", turn.thread.removeprefix("web:"), time.time(), time.process_time(), flush=True
        )
        return "It is merged."
    condition = f"@.number == {turn.text} && @.pull_request.merged == true"
    call = await turn.call(
        "watch", {"instruction": "Say so.", "event": "github", "condition": condition}
    )
    assert call.ok, call.result
    return "Watching."


def bot_on(url: str | None) -> Bot:
    given = {"admin_token": SECRET, "log_level": "warning", "database_url": url}
    return Bot([Agent(run=agent)], settings=Settings(events=[EVENT | SIGNED], **given))


bot = bot_on(os.environ.get("CHECKBACK_DATABASE_URL"))


async def set_watches(url: str, count: int) -> None:
    """Through the `watch` tool, as an agent would."""
    async with Testbed(bot_on(None), database_url=url, start=Clock().now()) as bed:
        for number in range(count):
            await bed.send(str(number), thread=f"web:{number}", person=f"web:p{number}")
        await bed.settle()


async def deliver(client: aiohttp.ClientSession, number: int, merged: bool) -> float:
    """Milliseconds until it is acknowledged."""
    pull_request = {**FILLER, "merged": merged, "updated_at": time.time_ns()}
    body = json.dumps({"number": number, "pull_request": pull_request}).encode()
    signature = "sha256=" + hmac.digest(SECRET.encode(), body, "sha256").hex()
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": "pull_request"}
    started = time.perf_counter()
    async with client.post("/api/events/github", data=body, headers=headers) as response:
        assert response.status == 202, await response.text()
    return (time.perf_counter() - started) * 1000


async def stream(origin: str, asked: argparse.Namespace) -> tuple[list[float], dict[int, float]]:
    """At a fixed rate, so that a stall shows in every webhook that it holds up.

    Each names a watched number, so each is tested. Returns the waits, and when each was merged.
    """
    dice, total = random.Random(1), int(asked.seconds * asked.rate)
    merging = iter(dice.sample(range(asked.watches), asked.watches))
    sent, merged_at, start = [], {}, time.perf_counter()
    async with aiohttp.ClientSession(origin) as client:
        for index in range(total):
            await asyncio.sleep(start + index / asked.rate - time.perf_counter())
            merged = index % max(asked.rate // MERGES_A_SECOND, 1) == 0
            number = next(merging) if merged else dice.randrange(asked.watches)
            merged_at |= {number: time.time()} if merged else {}
            sent.append(asyncio.create_task(deliver(client, number, merged)))
        return await asyncio.gather(*sent), merged_at


async def measure(name: str, url: str, asked: argparse.Namespace) -> str:
    await set_watches(url, asked.watches)
    command = sys.executable, "-m", "checkback", "serve", "--port", "0", "benchmarks.events:bot"
    environment = {"CHECKBACK_DATABASE_URL": url, "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as empty:
        server = await asyncio.create_subprocess_exec(
            *command, cwd=empty, env=environment, stdout=asyncio.subprocess.PIPE
        )
        try:
            origin = re.search(r"http://[^\s/]+", (await server.stdout.readline()).decode())[0]
            waits, merged_at = await stream(origin, asked)
            async with asyncio.timeout(120):
                wakes = [(await server.stdout.readline()).split()[1:] for _ in merged_at]
        finally:
            server.terminate()
            await server.communicate()
    store = Store(url, Clock())
    unmerged = asked.watches - len(await store.follow_ups(status="pending")) - len(merged_at)
    await store.close()
    delays = [float(at) - merged_at[int(number)] for number, at, _ in wakes]
    (_, first, cpu_first), (_, last, cpu_last) = wakes[0], wakes[-1]
    core = (float(cpu_last) - float(cpu_first)) / (float(last) - float(first))
    acknowledged = f"{median(waits):.0f} ms | {quantiles(waits, n=100)[98]:.0f} ms"
    woke = f"{len(merged_at)} | {median(delays):.2f} s | {max(delays):.2f} s"
    return f"| {name} | {len(waits):,} | {acknowledged} | {woke} | {unmerged} | {core:.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.events", description=__doc__)
    parser.add_argument("--watches", type=int, default=10_000)
    parser.add_argument("--rate", type=int, default=50, help="webhooks a second")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    asked = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    with ExitStack() as stack:
        if asked.only != "postgresql":
            file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "checkback.db")
            print(asyncio.run(measure("SQLite", f"sqlite:///{file}", asked)), flush=True)
        if asked.only != "sqlite":
            url = stack.enter_context(Cluster(durable=True)).new_database()
            print(asyncio.run(measure("PostgreSQL", url, asked)), flush=True)


if __name__ == "__main__":
    main()
