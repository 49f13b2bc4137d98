import asyncio
from types import SimpleNamespace

import pytest

from checkback_channels.slack.channel import SlackChannel
from checkback_channels.slack.inbound import socket_mode
from tests.channels.slack.support import channel_for
from tests.support.channels import started
from tests.support.fake_slack import Fault
from tests.support.fake_slack.rules import BOT_TOKEN
from tests.support.process import eventually


@pytest.fixture(autouse=True)
def quick_reconnects(monkeypatch):
    monkeypatch.setattr(socket_mode, "FIRST_PAUSE", 0.005)


@pytest.fixture
def transport():
    return "socket"


@pytest.mark.parametrize("upset", ["drop_sockets", "recycle_sockets"])
async def test_it_reconnects(slack, host, channel, upset):
    await slack.mention("before")
    await getattr(slack, upset)()
    await slack.until(lambda: slack.connections == 2 and len(slack.sockets) == 1)
    await slack.mention("after")
    assert [message.text for message in host.messages] == ["before", "after"]


async def test_it_starts_while_slack_is_down_and_connects_later(slack, host):
    await slack.stop()
    async with started(channel_for(slack, socket_mode=True), host):
        slack.fail("apps.connections.open", Fault(status=503), times=4)
        await slack.start()
        await slack.until(lambda: len(slack.called("apps.connections.open")) == 5)
        await slack.mention("hello")
    assert (len(host.messages), host.problem) == (1, None)


async def test_an_event_that_was_not_committed_is_not_acknowledged(slack, host, channel):
    host.away, payload = True, slack.mention_event("keep me")
    unanswered = asyncio.create_task(slack.deliver(payload))
    await slack.until(lambda: len(slack.called("users.info")) == 2)
    await slack.open_home()
    assert not unanswered.done()
    unanswered.cancel()
    host.away = False
    await slack.deliver(payload, retry=1)
    assert len(host.messages) == 1


async def test_admins_hear_of_a_rejected_app_token(slack, host):
    channel = SlackChannel(BOT_TOKEN, app_token="xapp-old", api_url=slack.api_url)
    async with started(channel, host):
        await slack.until(lambda: len(slack.called("apps.connections.open")) > 1)
    assert "SLACK_APP_TOKEN" in host.problem and "xapp-old" not in host.problem


async def reported(host):
    async def problem():
        return host.problem

    return await eventually(problem)


async def test_after_slacks_warning_the_new_socket_opens_before_the_old_one_closes(
    slack, host, channel
):
    await slack.mention("before")
    slack.fail("apps.connections.open", Fault(hang=True))
    await slack.recycle_sockets("warning")
    await slack.until(lambda: len(slack.called("apps.connections.open")) == 2)
    await slack.mention("while the next one is on its way")
    slack.release()
    await slack.until(lambda: len(slack.sockets) == 2)
    await slack.mention("on one")
    await slack.mention("on the other")
    assert len(host.messages) == 4 and host.problem is None


async def test_too_many_sockets_back_off_and_are_reported(slack, host, monkeypatch):
    pauses, real_sleep = [], asyncio.sleep

    async def sleep(seconds):
        pauses.append(seconds)
        await real_sleep(0)

    monkeypatch.setattr(socket_mode, "FIRST_PAUSE", 0.25)
    monkeypatch.setattr(socket_mode, "STEADY_AFTER", 0.5)
    monkeypatch.setattr(
        socket_mode, "asyncio", SimpleNamespace(**{**vars(asyncio), "sleep": sleep})
    )
    slack.socket_refusal = "too_many_websockets"
    async with started(channel_for(slack, socket_mode=True), host):
        await slack.until(lambda: slack.connections > 4)
        assert "ten connections" in host.problem
        assert pauses[0] >= 2 and pauses[3] >= 15
        assert None not in host.problems[host.problems.index(host.problem) :]
        slack.socket_refusal = None

        async def mended():
            return host.problem is None

        await eventually(mended)


async def test_switching_socket_mode_off_is_reported(slack, host, channel):
    await slack.mention("before")
    slack.socket_mode_on = False
    await slack.recycle_sockets("link_disabled")
    assert "switched off" in await reported(host)
    await slack.until(lambda: slack.connections == 2)
    await slack.open_home()
    assert "switched off" in host.problem
