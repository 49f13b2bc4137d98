"""Hosts of `app:` threads: one in this process, and one behind HTTP."""

import asyncio
import base64
import json

from aiohttp import web
from standardwebhooks import Webhook

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed

THREAD = "app:ticket-42"
ADA = "app:ada"
SECRET = "whsec_" + base64.b64encode(b"k" * 32).decode()
ADMIN_TOKEN = "a" * 40
DEPLOY = {"name": "deploy", "description": "A deploy ended.", "destinations": ["app"]}


def refund(order: str) -> str:
    """One of the agent's own tools, which no host may get."""
    return order


class Hosted(Testbed):
    """`wakes` has every attempt. `meanwhile` runs inside `on_due`."""

    def __init__(self, *, settings=None, policy=None, **options):
        self.wakes, self.meanwhile = [], None
        base = {"fetch": {"allowed_hosts": ["127.0.0.1"]}, "events": [DEPLOY]}
        settings = Settings(**base | {"admin_token": ADMIN_TOKEN} | (settings or {}))
        agents = [Agent("generalist", tools=[refund, "fetch_url"]), Agent("support")]
        bot = Bot(agents, settings=settings, on_due=None if settings.callback.url else self._on_due)
        policy = {"allowed_destinations": ["app"]} | (policy or {})
        super().__init__(bot, policy=policy, in_memory=True, **options)

    async def _on_due(self, wake):
        self.wakes.append(wake)
        if self.meanwhile:
            await self.meanwhile(wake)

    @property
    def heard(self):
        return [wake.instruction for wake in self.wakes]

    async def call(self, name, thread=THREAD, agent=None, person=ADA, **arguments):
        tools = await self.bot.tools_for(thread, agent=agent, person=person)
        return await tools.call(name, arguments)

    async def set(self, instruction="Ask.", name="schedule_follow_up", **arguments):
        call = await self.call(name, instruction=instruction, **arguments)
        assert call.ok, call.result
        return json.loads(call.result)

    async def refusal(self, name="schedule_follow_up", **arguments):
        before = await self.bot.follow_ups.list()
        call = await self.call(name, **{"instruction": "Ask."} | arguments)
        assert (call.ok, await self.bot.follow_ups.list()) == (False, before)
        return call.result

    async def state(self, told):
        found = await self.bot.follow_ups.get(told["id"])
        return found.status, found.reason


class Receiver:
    """Verifies with an independent library, and gives the `answers` before it gives 204."""

    def __init__(self):
        self.bodies, self.answers, self.url = [], [], ""
        self.released = asyncio.Event()

    async def take(self, request):
        self.bodies.append(Webhook(SECRET).verify(await request.read(), dict(request.headers)))
        assert request.headers["webhook-id"] == self.bodies[-1]["id"]
        answer = self.answers.pop(0) if self.answers else {"status": 204}
        if answer == "hang":
            await self.released.wait()
            answer = {}
        return web.Response(**answer)
