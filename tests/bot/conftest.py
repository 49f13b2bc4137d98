from contextlib import AsyncExitStack

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed


@pytest.fixture
async def start(model):
    """Starts a bot on the scripted model server. It is noon UTC on Tuesday 2 March 2027."""
    async with AsyncExitStack() as exits:

        async def start(*agents, settings=None, channels=(), run=None, **options):
            settings = Settings(model="scripted", model_base_url=model.url, **(settings or {}))
            agents = [Agent(run=run)] if run else agents
            bot = Bot(agents, settings=settings, channels=channels)
            return await exits.enter_async_context(Testbed(bot, keep_channels=True, **options))

        yield start


@pytest.fixture
async def bed(start):
    return await start()
