from contextlib import AsyncExitStack

import pytest
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot, Settings
from checkback.http.app import make_app
from checkback.testing import Testbed
from checkback_channels.whatsapp.channel import WhatsAppChannel
from tests.channels.whatsapp.support import Desk, Shop

ROUTES = [{"destination": "whatsapp", "agent": "shop"}]


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
async def run_bot(whatsapp, shop):
    """The real bot behind its real HTTP server, on a frozen clock that the fake shares."""
    async with AsyncExitStack() as stack:

        async def run_bot(agent=None, policy=None, database_url=None, options=None, **settings):
            # After an unknown send, its thread rests for this long in real time.
            quick = {"send_timeout_seconds": settings.pop("send_timeout", 10)}
            channel = WhatsAppChannel(
                **whatsapp.settings | {"sends_per_second": 70} | (options or {})
            )
            bot = Bot(
                [agent or Agent("shop", run=shop.run)],
                channels=[channel],
                settings=Settings(**{"routes": ROUTES, "worker": quick, **settings}),
            )
            policy = {"allowed_destinations": ["whatsapp"], **(policy or {})}
            bed = Testbed(
                bot, keep_channels=True, policy=policy, database_url=database_url, in_memory=True
            )
            await stack.enter_async_context(bed)
            whatsapp.now = bed.clock.now
            server = await stack.enter_async_context(TestServer(make_app(bed.bot)))
            return Desk(whatsapp, bed, channel, str(server.make_url("")))

        yield run_bot


@pytest.fixture
async def desk(run_bot):
    return await run_bot()


@pytest.fixture
def ada(whatsapp):
    return whatsapp.person("Ada")
