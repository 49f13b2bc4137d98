from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback_channels.controls import ControlResult
from checkback_channels.linear import LinearChannel
from checkback_channels.values import Unavailable
from tests.support.fake_linear import FakeLinear


class RecordingHost:
    def __init__(self):
        self.messages, self.controls, self.problems = [], [], []
        self.notes, self.seen, self.posts = {}, set(), set()
        self.control_result = ControlResult(True, "Stopped.")
        self.down = False

    async def receive(self, message):
        if self.down:
            raise Unavailable("The database is away")
        ids = {message.id, *message.aliases}
        new = not ids & self.seen
        self.seen |= ids
        if new:
            self.messages.append(message)
        return new

    async def control(self, actor, control):
        self.controls.append((actor, control))
        return self.control_result

    async def remember(self, key, value):
        self.notes[key] = value

    async def recall(self, key):
        return self.notes.get(key)

    async def own_posts(self, ids):
        return self.posts & set(ids)

    async def report(self, channel, problem):
        self.problems.append(problem)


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
async def linear():
    fake = await FakeLinear().start()
    yield fake
    await fake.stop()
    assert fake.invalid == []


@pytest.fixture
async def start(linear):
    """Start a channel behind a real HTTP server, with a host that only records."""
    async with AsyncExitStack() as stack:

        async def start(settings, host=None, **more):
            channel, host = LinearChannel(**{**settings, **more}), host or RecordingHost()
            app = web.Application()
            app.add_routes(web.post(*route) for route in channel.webhooks().items())
            server = await stack.enter_async_context(TestServer(app))
            await channel.start(host)
            stack.push_async_callback(channel.stop)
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
