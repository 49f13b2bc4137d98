"""Renew, Keep and Adopt on Slack, with the real bot."""

import pytest

from checkback import Bot
from checkback.testing import Testbed
from tests.channels.slack.conftest import POLICY
from tests.channels.slack.support import channel_for, serving, shown, texts
from tests.support.channels import webhook_app
from tests.support.fake_slack.people import labels
from tests.support.fake_slack.workspace import ADMIN, DANA, GUEST, SAM

DAILY = "remind me every 24 hours to list the incidents"
USUAL = ["Cancel", "Snooze 1 hour", "Run now"]


@pytest.fixture
async def bed(slack):
    channel, policy = channel_for(slack), POLICY | {"max_repeat_days": 2}
    async with (
        Testbed(Bot(channels=[channel]), policy=policy, keep_channels=True, in_memory=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


async def a_day_later(slack, bed, root):
    await bed.advance(days=1)
    return slack.answers(root)[-1]


async def test_two_clicks_renew_it_once(slack, bed):
    root = await slack.mention(DAILY)
    warning = await a_day_later(slack, bed, root)
    assert labels(warning) == ["Renew", "Keep", *USUAL]
    for click in [slack.click_payload(warning, "Renew", SAM) for _ in range(2)]:
        await slack.deliver(click)
        await bed.settle()
    await slack.until(lambda: labels(warning) == USUAL)
    await bed.settle()
    assert sum("renewed" in text for text in texts(slack, root)) == 1


async def test_a_refused_keep_leaves_the_button_for_an_admin(slack, bed):
    root = await slack.mention(DAILY)
    warning = await a_day_later(slack, bed, root)
    await slack.click(warning, "Keep", DANA)
    await slack.until(lambda: slack.called("chat.postEphemeral"))
    await slack.click(warning, "Keep", ADMIN)
    await slack.until(lambda: "standing" in shown(warning))
    assert labels(warning) == USUAL


async def test_a_colleague_adopts_it(slack, bed):
    root = await slack.mention(DAILY)
    await bed.settle()
    slack.users[DANA].update(deleted=True)
    notice = await a_day_later(slack, bed, root)
    assert labels(notice) == ["Adopt", "Cancel"] and DANA not in notice["text"]
    await slack.click(notice, "Adopt", GUEST)
    await slack.until(lambda: slack.called("chat.postEphemeral"))
    await slack.click(notice, "Adopt", SAM)
    await slack.until(lambda: "Adopt" not in labels(notice))
    await bed.settle()
    assert any(f"<@{SAM}> Reminder" in text for text in texts(slack, root))


async def test_list_all_in_a_dm_links_to_each_thread(slack, bed):
    await slack.mention(DAILY)
    await bed.settle()
    await slack.dm("list all")
    await bed.settle()
    assert "list the incidents (in #" in slack.posts[-1]["text"]
    assert "https://" in slack.posts[-1]["text"]
