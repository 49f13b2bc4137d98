import pytest

from checkback_channels.slack import limits
from tests.slack.support import RecordingHost, channel_for, serving, started, webhook_app
from tests.support.fake_slack import FakeSlack


@pytest.fixture(autouse=True)
def unpaced(monkeypatch):
    """Only the tests of pacing wait between posts."""
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 0)


@pytest.fixture
async def slack():
    async with FakeSlack() as fake:
        yield fake
    assert fake.violations == []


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
