from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest
from aiohttp.test_utils import TestServer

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
