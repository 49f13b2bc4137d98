import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.bot.watches.support import Bed, Site


@pytest.fixture
async def site():
    site, app = Site(), web.Application()
    app.router.add_get("/{path:.*}", site.serve)
    async with TestServer(app) as server:
        site.url = str(server.make_url("/"))
        yield site


@pytest.fixture
async def bed():
    async with Bed() as bed:
        yield bed


@pytest.fixture
async def each_database(database_url):
    async with Bed(database_url=database_url) as bed:
        yield bed
