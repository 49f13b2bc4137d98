"""A page on loopback, and an agent that calls the tool that a message spells out."""

import json
from dataclasses import dataclass, field

from aiohttp import web

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed

DEPLOY = {"name": "deploy", "description": "A deploy ended.", "destinations": ["web"]}


@dataclass
class Site:
    text: str = "Pending"
    status: int = 200
    url: str = ""
    requests: list = field(default_factory=list)

    async def serve(self, request):
        self.requests.append(request)
        kind = "text/html" if self.text.startswith("<") else "text/plain"
        location = {"Location": "/elsewhere"} if self.status == 302 else {}
        return web.Response(text=self.text, status=self.status, content_type=kind, headers=location)


class Watcher:
    def __init__(self):
        self.wakes, self.turns, self.calls = [], [], []
        self.before_calling = self.on_wake = self.reply = None

    async def __call__(self, turn):
        self.turns.append(turn)
        if not turn.human_initiated:
            self.wakes.append(turn)
            if self.on_wake:
                await self.on_wake(turn)
            told = (f"{line.note}\n{line.data or line.text}" for line in turn.inputs)
            return self.reply or "\n".join(told)
        if self.before_calling:
            await self.before_calling(turn)
        if turn.text.startswith("["):
            self.calls.append(await turn.call(*json.loads(turn.text)))
        return "Noted."


class Bed(Testbed):
    def __init__(self, *, checks=(), channels=(), agent=None, settings=None, **options):
        self.agent = Watcher()
        base = {"fetch": {"allowed_hosts": ["127.0.0.1"]}, "events": [DEPLOY]}
        bot = Bot(
            [Agent(run=self.agent, **(agent or {}))],
            channels=channels,
            checks=checks,
            settings=Settings(**base | (settings or {})),
        )
        super().__init__(bot, keep_channels=True, in_memory=True, **options)

    async def call(self, tool, thread="web:test", **arguments):
        await self.say(json.dumps([tool, arguments]), thread=thread)
        return self.agent.calls[-1]

    async def watch(self, **arguments):
        call = await self.call("watch", **{"instruction": "Tell them."} | arguments)
        assert call.ok, call.result
        return json.loads(call.result)

    async def refusal(self, **arguments):
        before = await self.bot.follow_ups.list()
        call = await self.call("watch", **{"instruction": "Tell them."} | arguments)
        assert not call.ok and await self.bot.follow_ups.list() == before
        return call.result

    async def wait(self, **duration):
        return [post.text for post in await self.advance(**duration)]

    async def row(self):
        [row] = await self.bot.follow_ups.list()
        return row
