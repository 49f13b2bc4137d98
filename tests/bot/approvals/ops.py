"""An agent with a tool that needs approval, and the steps that tests take with it."""

import asyncio

from checkback import Agent, ToolContext, tool
from tests.support.fake_model import call, schedule

ADA, BOB, THREAD = "web:tester", "web:bob", "web:test"
ROLL_BACK = call("roll_back", service="api")
IN_ADVANCE = call(
    "request_approval", tool="roll_back", arguments='{"service": "api"}', follow_up="night"
)


class Ops:
    def __init__(self):
        self.ran, self.contexts = [], []
        self.error = None
        self.started, self.may_finish = asyncio.Event(), asyncio.Event()
        self.may_finish.set()
        self.agent = Agent(tools=[tool(self.roll_back, needs_approval=True)])

    async def roll_back(self, context: ToolContext, service: str, force: bool = False) -> str:
        """Roll a service back."""
        self.ran.append(service)
        self.contexts.append(context)
        self.started.set()
        await self.may_finish.wait()
        if self.error:
            raise self.error
        return f"{service} is back on v1"


async def request(bed, model, wanted=ROLL_BACK, **who):
    model.will(wanted, "I have asked.")
    await bed.say("Roll it back.", **who)
    return (await bed.approvals(status="pending"))[-1]


async def in_advance(bed, model, setting=None, approve=True):
    """A follow-up in an hour, with its call approved. Returns the follow-up."""
    model.will(setting or schedule(delay_minutes=60, key="night"), IN_ADVANCE, "I have asked.")
    await bed.say("Roll back api tonight if it is bad.")
    if approve:
        await bed.approve()
    return (await bed.bot.follow_ups.list(key="night", status="pending"))[-1]


async def fates(bed):
    found = await bed.approvals()
    return [(each.status, each.reason) if each.reason else each.status for each in found]
