"""A bot for `checkback serve` whose agent does as it is told, and notes each start in a file."""

import asyncio
import os
import signal
from pathlib import Path

from checkback import Agent, Bot


async def obey(turn):
    with Path("started").open("a") as started:
        print(turn.text, file=started)
    if turn.text.startswith("wait for "):
        while not Path(turn.text.split()[-1]).exists():
            await asyncio.sleep(0.02)
    if "poison" in turn.text:
        os.kill(os.getpid(), signal.SIGKILL)
    return f"Did: {turn.text}"


bot = Bot([Agent(run=obey)])
