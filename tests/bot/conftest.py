from contextlib import AsyncExitStack

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed


@pytest.fixture
async def start(model):
    """Starts a bot on the scripted model server. It is noon UTC on Tuesday 2 March 2027.

    Its SQLite is in memory, unless it is given a `database_url`.
    """
    async with AsyncExitStack() as exits:

        async def start(*agents, settings=None, channels=(), run=None, **options):
            settings = Settings(model="scripted", model_base_url=model.url, **(settings or {}))
            agents = [Agent(run=run)] if run else agents
            bot = Bot(agents, settings=settings, channels=channels)
            bed = Testbed(bot, keep_channels=True, in_memory=True, **options)
            return await exits.enter_async_context(bed)

        yield start


@pytest.fixture
async def bed(start):
    return await start()
