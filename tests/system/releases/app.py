"""The program whose database is kept. Every release must run it, so it uses only public names."""

import asyncio
import json
from datetime import UTC, datetime
from types import SimpleNamespace

from checkback import Agent, Bot, Check, Settings, Silence, ToolContext
from checkback.channels import Destination, Refused, RetryLater, Unknown
from checkback.testing import MemoryChannel

START = datetime(2027, 3, 2, 12, tzinfo=UTC)
ADMIN_TOKEN = "admin-token-of-the-kept-database"
TROUBLES = {
    "busy": RetryLater("busy", 600),
    "silent": Unknown("no answer"),
    "archived": Refused("The room is archived"),
}


class Team(MemoryChannel):
    """A thread is `team:<room>:<name>`. While `troubled`, its name says how a wake's post fares."""

    def __init__(self, troubled):
        super().__init__("team")
        self.troubled = troubled

    async def destination(self, thread):
        room = thread.split(":")[1]
        return Destination(f"team:{room}", confidential=room == "dm")

    async def send(self, post):
        trouble = self.troubled and not post.human_initiated
        return (trouble and TROUBLES.get(post.thread.split(":")[2])) or await super().send(post)


async def keep(context: ToolContext, name: str) -> str:
    """Store a record."""
    await context.records.put("loans", name, {"item": name, "days": 3}, owner=context.person)
    return "Kept."


class Program:
    """A message is a tool call as JSON. While `troubled`, some words make a turn go wrong."""

    def __init__(self, troubled, database_url=None, channels=(), clock=None):
        self.troubled = troubled
        self.team = Team(troubled)
        self.hanging = asyncio.Event()
        self.bot = Bot(
            [Agent(id, run=self.answer, tools=[keep]) for id in ("generalist", "support")],
            channels=[self.team, *channels],
            checks=[Check("build", "A build's state.", self.build)],
            route=lambda destination, _: "support" if destination == "team:support" else None,
            clock=clock,
            settings=Settings(
                database_url=database_url,
                admin_token=ADMIN_TOKEN,
                events=[{"name": "deploy", "description": "A deploy.", "destinations": ["*"]}],
            ),
        )

    async def build(self, argument):
        return "running" if self.troubled else "succeeded"

    async def answer(self, turn):
        costly = self.troubled and "costly" in turn.text
        usage = SimpleNamespace(dollars=4 if costly else 0.01, tokens=100, requests=1)
        await turn.meter.reserve(usage)
        await turn.meter.settle(usage, usage)
        if turn.text.startswith("{"):
            arguments = json.loads(turn.text)
            call = await turn.call(arguments.pop("tool"), arguments)
            assert call.ok, call.result
            return "Noted."
        if self.troubled and "hang" in turn.text:
            self.hanging.set()
            await asyncio.Event().wait()
        if self.troubled and "crash" in turn.text:
            raise RuntimeError("on purpose")
        if "quietly" in turn.text:
            return Silence("No news.")
        return f"About: {turn.text} (after {len(turn.history)} lines)"
