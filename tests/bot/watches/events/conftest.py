from contextlib import AsyncExitStack

import pytest
from aiohttp.test_utils import TestClient, TestServer

from checkback.http.app import make_app
from tests.bot.watches.support import DEPLOY, Bed
from tests.support.senders import SECRET


@pytest.fixture
async def hooked():
    """Start a bot whose event `hook` has a sender. Its `client` speaks to it over HTTP."""
    async with AsyncExitStack() as stack:

        async def start(sender="github", database_url=None, **declared):
            hook = DEPLOY | {"name": "hook", "sender": sender, "secret": SECRET} | declared
            settings = {"events": [hook, DEPLOY], "notify_token": "notify", "admin_token": "admin"}
            bed = await stack.enter_async_context(Bed(settings=settings, database_url=database_url))
            bed.client = await stack.enter_async_context(TestClient(TestServer(make_app(bed.bot))))
            return bed

        yield start
