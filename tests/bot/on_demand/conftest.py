from contextlib import AsyncExitStack

import pytest

from checkback import Agent
from tests.bot.cli.conftest import checkback  # noqa: F401
from tests.bot.http.site import Site
from tests.bot.on_demand.support import agent
from tests.support.fake_google import FakeGoogle


@pytest.fixture
async def google():
    async with FakeGoogle() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
async def start(sqlite_url, google):
    """Starts an instance with follow-ups on. Those of one test share a database and a clock."""
    async with AsyncExitStack() as stack:

        async def start_site(run=agent, **options):
            usual = {"database_url": sqlite_url, **google.settings()}
            site = Site(agents=[Agent(run=run)], clock=google.clock, **usual | options)
            await stack.enter_async_context(site)
            await site.bot.policy.update({"enabled": True})
            return site

        yield start_site


@pytest.fixture
async def site(start):
    return await start()
