"""A company's bot and its follow-ups, through the public interface alone, so any release runs it.

`checkback serve benchmarks.speed.company:bot` serves it. As a program it fills the database.
"""

import asyncio
import json
import sys
import time
from datetime import UTC, datetime, timedelta

from checkback import Agent, Bot, Policy, Settings, Turn
from checkback.channels import Absent, Channel, Delivered, Destination, Post
from checkback.testing import Testbed

REMINDERS = 5
SECONDS_BETWEEN_REMINDERS = 2


class Teams(Channel):
    """The thread `team:ops:7` is in the destination `team:ops`. It prints when it posts."""

    name = "team"

    async def destination(self, thread: str) -> Destination:
        return Destination(thread.rpartition(":")[0])

    async def send(self, post: Post) -> Delivered:
        if not post.human_initiated:
            print(post.thread, time.time(), flush=True)
        return Delivered(post.id)

    async def reconcile(self, post: Post) -> Absent:
        return Absent()


bot = Bot(channels=[Teams()])


async def set_reminder(turn: Turn) -> str:
    asked = {"instruction": "Stand-up.", "post_as_is": True, "run_at": turn.text}
    call = await turn.call("schedule_follow_up", asked)
    assert call.ok, call.result
    return "Set."


async def fill(count: int, lead_seconds: float, lift_caps: bool) -> float:
    """`count` are due already. Returns when the first reminder and another team's check are."""
    lifted = [name for name in Policy.model_fields if lift_caps and name.endswith("_per_day")]
    policy = dict.fromkeys([*lifted, "max_active_per_agent", "max_messages_per_minute"], 10**9)
    policy["allowed_destinations"] = ["team:*", "slack:*"]
    setter = Bot([Agent(run=set_reminder)], channels=[Teams()], settings=Settings())
    now, url = datetime.now(UTC), Settings.load().database_url
    earlier = now - timedelta(minutes=5)
    async with Testbed(
        setter, start=earlier, policy=policy, database_url=url, keep_channels=True
    ) as bed:
        schedule = bed.bot.follow_ups.add
        for number in range(count):
            await schedule("Check the deploy.", thread=f"team:ops:{number}", run_at=now)
        later = datetime.fromtimestamp(int(time.time() + lead_seconds), UTC)
        if lead_seconds:
            await schedule("Check the other team's deal.", thread="team:sales:0", run_at=later)
            for number in range(REMINDERS):
                at = later + timedelta(seconds=number * SECONDS_BETWEEN_REMINDERS)
                await bed.say(at.isoformat(), thread=f"team:ops:reminder-{number}")
    return later.timestamp()


if __name__ == "__main__":
    print("ready", asyncio.run(fill(**json.loads(sys.argv[1]))), flush=True)
