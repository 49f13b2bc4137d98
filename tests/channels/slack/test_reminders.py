"""Reminders and confirmations, from the real bot to the fake Slack."""

import pytest

from checkback import Agent, Bot
from checkback.testing import Testbed
from tests.channels.slack.conftest import POLICY
from tests.channels.slack.support import channel_for, serving
from tests.support.channels import webhook_app
from tests.support.fake_slack_workspace import DANA
from tests.support.rendering import as_read

TYPED = "edit __init__.py and compute 2*3*4"


async def remind(turn):
    wanted = {"instruction": turn.text, "cron": "0 9 * * 1-4", "post_as_is": True}
    await turn.call("schedule_follow_up", wanted)
    return "Noted."


@pytest.fixture
async def bed(slack):
    channel = channel_for(slack)
    bot = Bot([Agent(run=remind)], channels=[channel])
    async with (
        Testbed(bot, policy=POLICY, keep_channels=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


async def test_a_reminder_arrives_as_it_was_typed(slack, bed):
    await slack.mention(TYPED)
    await bed.advance(days=1)
    post = slack.posts[-1]
    assert as_read(post["blocks"][0]["text"]) == post["text"] == f"<@{DANA}> {TYPED}"


async def test_a_confirmation_says_the_rhythm_and_the_end_beside_the_time(slack, bed):
    await slack.mention(TYPED)
    await bed.settle()
    [item] = await bed.bot.follow_ups.list()
    line = slack.posts[0]["blocks"][1]["elements"][0]["text"]
    assert line.endswith(f"> · every Mon-Thu until Thu 1 Apr · `{item.id}`")
