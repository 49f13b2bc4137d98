import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot, Settings
from checkback.http.app import make_app
from checkback.testing import Testbed
from checkback_channels.linear.channel import LinearChannel
from tests.support.channels import RecordingHost, started, webhook_app
from tests.support.fake_linear import FakeLinear


@dataclass
class Running:
    linear: FakeLinear
    channel: LinearChannel
    host: RecordingHost
    url: str

    async def deliver(self, *events):
        for event in events:
            assert await self.linear.deliver(self.url, event) == 200


@pytest.fixture
async def start(linear):
    """Start a channel behind a real HTTP server, with a host that only records."""
    async with AsyncExitStack() as stack:

        async def start(settings, host=None, **more):
            channel, host = LinearChannel(**{**settings, **more}), host or RecordingHost()
            server = await stack.enter_async_context(TestServer(webhook_app(channel)))
            await stack.enter_async_context(started(channel, host))
            await channel._warming
            return Running(linear, channel, host, str(server.make_url("")))

        yield start


@pytest.fixture
async def app(linear, start):
    return await start(linear.app_settings)


@pytest.fixture
async def personal(linear, start):
    return await start(linear.key_settings)


@pytest.fixture
def issue(linear):
    return linear.issue(description="Cards are declined.", assignee=linear.owner)


@pytest.fixture
def root(linear, issue):
    return linear.comment(issue, "@checkback is this still blocked?")


@pytest.fixture
def thread(linear, root):
    return linear.thread(root)


class Agents:
    """Records turns. "later" and "hourly" schedule a follow-up; "slowly" waits to be let go."""

    def __init__(self):
        self.turns = []
        self.waiting, self.let_go, self.ended = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def run(self, turn):
        self.turns.append(turn)
        for word, timing in [("later", "delay_minutes"), ("hourly", "every_minutes")]:
            if turn.human_initiated and word in turn.text:
                arguments = {"instruction": f"Look again, {word}", timing: 60}
                assert (await turn.call("schedule_follow_up", arguments)).ok
        if turn.text.startswith("edit"):
            arguments = {"instruction": turn.text, "cron": "0 9 * * 1-4", "post_as_is": True}
            await turn.call("schedule_follow_up", arguments)
        if "slowly" in turn.text:
            self.waiting.set()
            try:
                await self.let_go.wait()
            finally:
                self.ended.set()
        return f"{turn.agent_id} {'answers' if turn.human_initiated else 'follows up'}"


@pytest.fixture
def agents():
    return Agents()


@pytest.fixture
async def run_bot(linear, agents):
    async with AsyncExitStack() as stack:

        async def run_bot(credentials=None, allowed=("linear:*",), policy=None, own=(), **settings):
            bot = Bot(
                own or [Agent(id, run=agents.run) for id in ("generalist", "oncall")],
                channels=[LinearChannel(**credentials or linear.app_settings)],
                settings=Settings(**settings),
            )
            policy = {"allowed_destinations": list(allowed), **(policy or {})}
            bed = await stack.enter_async_context(
                Testbed(bot, keep_channels=True, policy=policy, in_memory=True)
            )
            server = await stack.enter_async_context(TestServer(make_app(bed.bot)))
            stack.callback(agents.let_go.set)

            async def deliver(*events):
                for event in events:
                    assert await linear.deliver(str(server.make_url("")), event) == 200

            async def ask(issue, text, parent=None):
                comment = linear.comment(issue, f"@checkback {text}", parent)
                await deliver(linear.comment_event(comment))
                await bed.settle()
                return comment

            bed.deliver, bed.ask = deliver, ask
            return bed

        yield run_bot


@pytest.fixture
async def bed(run_bot):
    return await run_bot()
