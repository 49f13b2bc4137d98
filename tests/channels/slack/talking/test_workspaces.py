"""Who counts as an admin or a person, routes by name, and one pace for all replicas."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from checkback_channels.posts import Delivered, RetryLater
from checkback_channels.slack.client import limits
from tests.channels.slack.support import channel_for, post_to, serving, texts
from tests.support.channels import webhook_app
from tests.support.fake_slack import rate_limit
from tests.support.fake_slack.workspace import CHANNEL, PRIVATE, SHARED, TEAM

ORGANISATION = "E0ACME"


@pytest.mark.parametrize(
    ("team", "teams", "admin"),
    [
        (None, [TEAM], True),
        (ORGANISATION, ["T0SISTER", TEAM], True),
        (None, ["T0SISTER"], False),
        (ORGANISATION, [], False),
        ("T0SISTER", ["T0SISTER", TEAM], False),
    ],
)
async def test_a_grid_owner_is_an_admin_if_our_team_is_listed(slack, channel, team, teams, admin):
    in_grid = {"enterprise_id": ORGANISATION, "teams": teams}
    slack.add_user("W0OWNER", "Oz", team_id=team, is_owner=True, enterprise_user=in_grid)
    slack.add_user("W0MEMBER", "Mo", team_id=team, enterprise_user=in_grid)
    assert (await channel.profile("slack:W0OWNER")).admin is admin
    assert (await channel.profile("slack:W0MEMBER")).admin is False


@pytest.mark.parametrize("user", ["USLACK", "USLACKBOT"])
async def test_a_dm_from_slack_itself_is_ignored(slack, host, channel, user):
    await slack.dm("You were added to a user group.", user)
    assert host.messages == []


@pytest.mark.parametrize(
    ("route", "routed"),
    [
        ("#deploys", [CHANNEL]),
        ("slack:#Deploys", [CHANNEL]),
        ("#incident", [PRIVATE]),
        ("#partners", [SHARED]),
        ("#*", [CHANNEL, PRIVATE]),
    ],
)
async def test_a_route_can_name_a_channel(slack, route, routed):
    async def run(turn):
        return turn.agent_id

    settings = Settings(routes=[{"destination": route, "agent": "eng"}])
    channel, agents = channel_for(slack), [Agent(id, run=run) for id in ("generalist", "eng")]
    async with (
        Testbed(Bot(agents, channels=[channel], settings=settings), keep_channels=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        roots = [await slack.mention("who?", channel=each) for each in (CHANNEL, PRIVATE, SHARED)]
        await bed.settle()
    assert [root["channel"] for root in roots if texts(slack, root) == ["eng"]] == routed


@pytest.fixture
async def replicas(slack, database_url):
    async with AsyncExitStack() as stack:
        channels = [channel_for(slack), channel_for(slack)]
        for channel in channels:
            bot = Bot(channels=[channel])
            bed = Testbed(bot, keep_channels=True, database_url=database_url)
            await stack.enter_async_context(bed)
        yield channels


async def test_two_replicas_keep_one_pace(slack, replicas, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 600)
    root, elsewhere = slack.write("root"), slack.write("root", channel=PRIVATE)
    results = await asyncio.gather(*(channel.send(post_to(root)) for channel in replicas))
    [waiting] = [result for result in results if isinstance(result, RetryLater)]
    assert len(slack.posts) == 1 and 500 < waiting.seconds <= 600
    assert isinstance(await replicas[1].send(post_to(elsewhere)), Delivered)


async def test_one_replicas_429_stops_the_other(slack, replicas):
    root = slack.write("root")
    slack.fail("chat.postMessage", rate_limit(300))
    results = [await channel.send(post_to(root)) for channel in replicas]
    assert all(200 < result.seconds <= 300 for result in results)
    assert len(slack.called("chat.postMessage")) == 1
