"""A bot whose one tool needs approval, perhaps with one safeguard taken out."""

import asyncio
import json
import os
import random
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.chaos.clock import FastClock
from checkback import Agent, Bot, tool
from checkback.approvals.calls import Calls
from checkback.proactivity.requester import Requester


def _note_run(service):
    with Path(os.environ["CHAOS_LEDGER"]).open("a") as ledger:
        ledger.write(f"{service} {time.time()}\n")


async def roll_back(service: str) -> str:
    """Slow, so that kills and freezes find it running."""
    _note_run(service)
    await asyncio.sleep(random.uniform(0.5, 3))
    return "Done."


async def agent(turn):
    """In a follow-up's turn it also tries what nobody approved: another service, a second call."""
    for line in turn.inputs:
        service, _, when = line.text.partition(" ")
        if line.source == "follow_up":
            for each in (f"{service}-other", service, service):
                await turn.call("roll_back", {"service": each})
        elif line.source == "person" and when == "now":
            await turn.call("roll_back", {"service": service})
        elif line.source == "person":
            later = {"instruction": service, "delay_minutes": 2, "key": service}
            await turn.call("schedule_follow_up", later)
            call = {"tool": "roll_back", "arguments": json.dumps({"service": service})}
            await turn.call("request_approval", call | {"follow_up": service})
    return " ".join(line.text for line in turn.inputs if line.source == "approval") or "Noted."


def remove_starting():
    """A call whose process died counts as not started, so it is tried again like other work."""

    async def forget_the_start(self, approval):
        again = replace(approval, started_at=None)
        async with self.decisions.store.edit(approval.thread) as edit:
            await edit.approvals.save(again, "approve")
        return again

    patch.object(Calls, "declare_unknown", forget_the_start).start()


def remove_rights():
    """Anyone may decide."""
    patch.object(Requester, "may_decide", lambda *_: True).start()


if sabotage := os.environ["CHAOS_SABOTAGE"]:
    {"starting": remove_starting, "rights": remove_rights}[sabotage]()

bot = Bot([Agent(run=agent, tools=[tool(roll_back, needs_approval=True)])], clock=FastClock())
