"""A bot for `checkback serve` whose agent does as it is told, and notes each start in a file."""

import asyncio
import os
import signal
from pathlib import Path

from checkback import Agent, Bot


async def wait_for(file):
    while not Path(file).exists():
        await asyncio.sleep(0.02)


async def obey(turn):
    with Path("started").open("a") as started:
        print(turn.text, file=started)
    if turn.text.startswith("wait for "):
        await wait_for(turn.text.split()[-1])
    if "poison" in turn.text:
        await wait_for(f"ready-{os.getpid()}")
        os.kill(os.getpid(), signal.SIGKILL)
    return f"Did: {turn.text}"


bot = Bot([Agent(run=obey)])
