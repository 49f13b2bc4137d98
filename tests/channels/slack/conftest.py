import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from checkback_channels.slack.client import limits
from checkback_channels.slack.inbound import requests
from tests.channels.slack.support import LISTED_ADMIN, channel_for, serving
from tests.support.channels import RecordingHost, started, webhook_app
from tests.support.fake_slack.workspace import CHANNEL

POLICY = {"allowed_destinations": ["slack:dm", f"slack:{CHANNEL}"]}


@pytest.fixture(autouse=True)
def unpaced(monkeypatch):
    """Only the tests of pacing wait between posts."""
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 0)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Past its deadline a click or a command is answered later, which only its own tests await."""
    monkeypatch.setattr(requests, "SECONDS_TO_ANSWER", 60)


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
def transport():
    return "http"


@pytest.fixture
async def channel(slack, host, transport):
    channel = channel_for(slack, socket_mode=transport == "socket")
    async with started(channel, host), serving(slack, webhook_app(channel)):
        if transport == "socket":
            slack.request_url = None
        await channel.profile("slack:U00FAKEBOT01")  # The start's own request is over by then.
        yield channel


@pytest.fixture
async def pages():
    """The address of a server with a status page for any service."""

    async def status(request):
        return web.Response(text=f"{request.match_info['service']} is live")

    app = web.Application()
    app.router.add_get("/{service}", status)
    async with TestServer(app) as server:
        yield f"http://127.0.0.1:{server.port}"


@pytest.fixture
def turns():
    return []


@pytest.fixture
def send_timeout():
    """A doubtful post is looked for only after this many real seconds."""
    return 10


@pytest.fixture
async def bed(slack, turns, send_timeout):
    async def agent(turn):
        turns.append(turn)
        if not turn.human_initiated:
            return "The deploy is green."
        if "later" not in turn.text:
            return turn.text
        wanted = {"instruction": "Check the deploy.", "delay_minutes": 10}
        return "Noted." if (await turn.call("schedule_follow_up", wanted)).ok else "Not here."

    slack.add_user(LISTED_ADMIN, "Lis")
    channel, worker = channel_for(slack), {"send_timeout_seconds": send_timeout}
    settings = Settings(admins=[f"slack:{LISTED_ADMIN}"], worker=worker)
    agents = [Agent("generalist", run=agent), Agent("ops", run=agent)]
    bot = Bot(agents, channels=[channel], settings=settings)
    async with (
        Testbed(bot, policy=POLICY, keep_channels=True, in_memory=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


@pytest.fixture
async def root(slack, bed):
    """Dana's request, confirmed and due in ten minutes."""
    mention = await slack.mention("look later")
    await bed.settle()
    return mention
