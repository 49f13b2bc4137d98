"""What waiting costs: a week on a moved clock, and many live watches on the real one."""

import argparse
import asyncio
import multiprocessing
import resource
import socket
import sys
import tempfile
import time
from dataclasses import dataclass

from aiohttp import web

from checkback import Agent, Bot, Settings, Silence, Turn
from checkback.testing import MemoryChannel, Testbed
from checkback_channels.values import Message

FILLER = "<li><a href='/builds/1'>An earlier build</a> passed its tests</li>" * 75
LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}


class Site:
    """A 5 kB page, served by another process so that its CPU is not counted."""

    def __init__(self) -> None:
        self.shipped = multiprocessing.Value("b", False)
        self.requests = multiprocessing.Value("q", 0)
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}/"

    def serve(self) -> None:
        app = web.Application()
        app.router.add_get("/", self.page)
        web.run_app(app, sock=self.socket, print=None)

    async def page(self, _: web.Request) -> web.Response:
        self.requests.value += 1
        state = "Shipped" if self.shipped.value else "Pending"
        return web.Response(text=f"<h1>{state}</h1><ul>{FILLER}</ul>", content_type="text/html")


@dataclass
class Waiter:
    """Stands in for a model that waits with the tool it is told to use."""

    url: str
    wakes: int = 0

    async def __call__(self, turn: Turn) -> str | Silence:
        if turn.human_initiated:
            url = f"{self.url}?for={turn.thread}"  # watches on one URL would share their looks
            how = {"url": url, "contains": "shipped"} if turn.text == "watch" else {}
            plan = {"instruction": "Say when it ships.", "every_minutes": 1, "until": "30d"}
            call = await turn.call(turn.text, plan | how)
            assert call.ok, call.result
            return "Scheduled."
        self.wakes += 1
        seen = turn.inputs[0].data or (await turn.call("fetch_url", {"url": self.url})).result
        return "It has shipped." if "Shipped" in seen else Silence()


def bot_for(waiter: Waiter, **settings: str) -> Bot:
    return Bot([Agent(run=waiter.__call__)], settings=Settings(fetch=LOOPBACK, **settings))


async def wait_on_a_moved_clock(site: Site, tool: str, minutes: int) -> str:
    site.shipped.value, waiter = False, Waiter(site.url)
    lifted = {"max_turns_per_thread": 10**9} if tool == "schedule_follow_up" else {}
    async with Testbed(bot_for(waiter), policy=lifted) as bed:
        await bed.say(tool)
        requests, cpu = site.requests.value, time.process_time()
        posts = await bed.advance(minutes=minutes - 1)
        site.shipped.value = True
        posts += await bed.advance(minutes=1)
        requests, cpu = site.requests.value - requests, time.process_time() - cpu
    return f"| `{tool}` | {requests:,} | {waiter.wakes:,} | {len(posts)} | {cpu:.0f} s |"


async def keep_live_watches(site: Site, count: int, seconds: float) -> str:
    site.shipped.value, waiter, channel = False, Waiter(site.url), MemoryChannel()
    with tempfile.TemporaryDirectory() as folder:
        bot = bot_for(waiter, database_url=f"sqlite:///{folder}/checkback.db")
        bot.channels.append(channel)
        async with bot:
            await bot.policy.update({"enabled": True})
            idle_memory = peak_memory()
            for n in range(count):
                await bot.runtime.intake.receive(Message(f"web:{n}", f"web:p{n}", "watch", f"{n}"))
            async with asyncio.timeout(600):
                while len(channel.posts) < count:
                    await asyncio.sleep(0.1)
            live = len(await bot.follow_ups.list(status="pending"))
            requests, cpu = site.requests.value, time.process_time()
            await asyncio.sleep(seconds)
            checks, cpu = site.requests.value - requests, time.process_time() - cpu
    return (
        f"| {live:,} | {checks:,} | {waiter.wakes} | {cpu / seconds:.1%} "
        f"| {1000 * cpu / max(checks, 1):.1f} ms | {idle_memory:.0f} MB | {peak_memory():.0f} MB |"
    )


def peak_memory() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


async def measure(site: Site, asked: argparse.Namespace) -> None:
    print(f"Live watches, each checked every minute, for {asked.seconds:g} s on SQLite:\n")
    print("| Watches | Checks | Turns | Of one core | CPU a check | Memory before | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    print(await keep_live_watches(site, asked.watches, asked.seconds), flush=True)
    print(f"\nA look every minute for {asked.days:g} days; the page changes in the last minute:\n")
    print("| Tool | Requests | Unprompted turns | Posts | CPU |\n|---|---|---|---|---|")
    for tool in ("watch", "schedule_follow_up"):
        print(await wait_on_a_moved_clock(site, tool, round(asked.days * 1440)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.watches", description=__doc__)
    parser.add_argument("--days", type=float, default=7)
    parser.add_argument("--watches", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=120, help="a multiple of 60")
    asked, site = parser.parse_args(), Site()
    multiprocessing.get_context("fork").Process(target=site.serve, daemon=True).start()
    asyncio.run(measure(site, asked))


if __name__ == "__main__":
    main()
