"""Slack's allowance of reads, when many follow-ups are due."""

import json

import pytest

from checkback_channels.slack.client import limits
from checkback_channels.values import Unavailable
from tests.bot.watches.support import Bed
from tests.channels.slack.support import channel_for, serving, thread_of
from tests.support.channels import webhook_app
from tests.support.fake_slack.workspace import CHANNEL

ALLOWED = {"allowed_destinations": [f"slack:{CHANNEL}"]}


async def use_up_the_reads(channel):
    while await channel._context.unprompted_reads.take():
        pass


async def test_replicas_share_the_reads(slack, database_url):
    first, second = channel_for(slack), channel_for(slack)
    async with (
        Bed(channels=[first], database_url=database_url),
        Bed(channels=[second], database_url=database_url),
    ):
        await use_up_the_reads(first)
        with pytest.raises(Unavailable):
            await second.catch_up(thread_of(slack.write("root")), {}, False)
    assert slack.called("conversations.replies") == []


@pytest.mark.parametrize("plain", [True, False])
async def test_only_a_plain_reminder_does_not_wait_for_a_read(slack, plain, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 0)
    channel = channel_for(slack)
    async with Bed(channels=[channel], policy=ALLOWED) as bed, serving(slack, webhook_app(channel)):
        asked = {"instruction": "Stretch.", "delay_minutes": 5, "post_as_is": plain}
        await slack.mention(json.dumps(["schedule_follow_up", asked]))
        await bed.settle()
        await use_up_the_reads(channel)
        await bed.wait(minutes=5)
    assert len(slack.posts) == 1 + plain
