import asyncio

import pytest

from checkback_channels.slack.inbound import context
from checkback_channels.values import Destination, Profile, Unavailable
from tests.channels.slack.support import post_to, thread_of
from tests.support.fake_slack import Fault, rate_limit
from tests.support.fake_slack.workspace import (
    CHANNEL,
    DANA,
    DM,
    GROUP_DM,
    OUTSIDER,
    PRIVATE,
    SAM,
    SHARED,
)


def said(catch_up):
    return [(remark.name, remark.text) for remark in catch_up.remarks]


async def test_it_reads_what_came_before_with_an_alerts_blocks_and_attachments(slack, channel):
    rich = {"type": "rich_text_section", "elements": [{"type": "text", "text": "p99 < 2s"}]}
    root = slack.write(
        "",
        user=None,
        bot_id="B0PAGER",
        bot_profile={"name": "Pager"},
        blocks=[
            {"type": "header", "text": {"type": "plain_text", "text": "API is down"}},
            {"type": "section", "fields": [{"type": "mrkdwn", "text": f"On call: <@{SAM}>"}]},
            {"type": "rich_text", "elements": [rich]},
        ],
        attachments=[{"title": "INC-7", "fields": [{"title": "Region", "value": "eu-1"}]}],
    )
    slack.write("Rolling back", DANA, thread_ts=root["ts"])
    slack.write("Same for us", OUTSIDER, thread_ts=root["ts"])
    found = await channel.catch_up(thread_of(root), {}, True)
    assert said(found) == [
        ("Pager (app)", "API is down\nOn call: @Sam Lee\np99 < 2s\n[attached] INC-7\nRegion: eu-1"),
        ("Dana", "Rolling back"),
        ("Olu (another organisation)", "Same for us"),
    ]
    assert set(found.state["people"]) == {SAM, DANA, OUTSIDER}
    assert f"Sam Lee <@{SAM}>" in found.about


async def test_a_later_turn_gets_only_what_others_wrote_since_in_one_read(slack, host, channel):
    root = await slack.mention("has anyone answered?")
    first = await channel.catch_up(thread_of(root), {}, True)
    assert [remark.id for remark in first.remarks] == [host.messages[0].id]
    await channel.send(post_to(root))
    slack.write("Yes, shipped", SAM, thread_ts=root["ts"])
    second = await channel.catch_up(thread_of(root), first.state, False)
    third = await channel.catch_up(thread_of(root), second.state, False)
    assert (said(second), said(third)) == ([("Sam Lee", "Yes, shipped")], [])
    assert len(slack.called("conversations.replies")) == 3


async def test_a_thread_under_its_own_dm_post_starts_with_that_post(slack, channel):
    await channel.send(post_to(slack.write("hi", channel=DM), "Time to stretch."))
    root = slack.top_level(DM)[-1]
    found = await channel.catch_up(f"slack:{DM}:{root['ts']}", {}, True)
    assert [remark.text for remark in found.remarks] == ["Time to stretch."]


async def test_an_alert_that_was_edited_is_shown_as_it_is_now(slack, channel):
    root = slack.write("Firing", bot_id="B0PAGER")
    state = (await channel.catch_up(thread_of(root), {}, True)).state
    root.update(text="Resolved", edited={"ts": slack.next_ts()})
    assert "now reads: Resolved" in (await channel.catch_up(thread_of(root), state, False)).about


async def test_a_long_thread_is_paged_and_keeps_its_start_and_its_end(slack, channel):
    root = slack.write("The question")
    for number in range(500):
        slack.write(f"reply {number}", thread_ts=root["ts"])
    found = await channel.catch_up(thread_of(root), {}, True)
    texts = [remark.text for remark in found.remarks]
    assert texts == ["The question", *(f"reply {number}" for number in range(451, 500))]
    assert "451 earlier messages" in found.about


async def test_a_read_that_is_cut_short_says_so_and_the_next_carries_on(slack, channel):
    slack.page_size, root = 1, slack.write("0")
    for number in range(1, 7):
        slack.write(str(number), thread_ts=root["ts"])
    first = await channel.catch_up(thread_of(root), {}, True)
    second = await channel.catch_up(thread_of(root), first.state, True)
    assert [remark.text for remark in (*first.remarks, *second.remarks)] == list("0123456")
    assert "could not be read" in first.about and "could not be read" not in second.about


async def test_a_person_is_answered_when_reads_are_rate_limited(slack, channel):
    root = await slack.mention(f"remind <@{SAM}>")
    slack.fail("conversations.replies", rate_limit(30))
    for _ in range(2):
        found = await channel.catch_up(thread_of(root), {}, True)
    assert "could not be read" in found.about
    assert found.state == {"people": {DANA: "Dana", SAM: "Sam Lee"}}
    assert len(slack.called("conversations.replies")) == 1


async def test_a_follow_up_waits_for_its_read_but_not_for_ever(slack, channel, monkeypatch):
    thread = thread_of(slack.write("root"))
    slack.fail("conversations.replies", rate_limit(30))
    with pytest.raises(Unavailable):
        await channel.catch_up(thread, {}, False)
    monkeypatch.setattr(context, "PATIENCE", 0)
    assert "could not be read" in (await channel.catch_up(thread, {}, False)).about


async def test_a_rush_of_follow_ups_leaves_reads_for_people(slack, channel):
    slack.per_minute["conversations.replies"] = 50
    threads = [thread_of(slack.write("root")) for _ in range(80)]
    rush = [channel.catch_up(thread, {}, False) for thread in threads]
    waiting = await asyncio.gather(*rush, return_exceptions=True)
    assert sum(isinstance(each, Unavailable) for each in waiting) == 45
    for thread in threads[:15]:
        assert said(await channel.catch_up(thread, {}, True)) == [("Dana", "root")]


@pytest.mark.parametrize("has_replies", [True, False])
async def test_a_deleted_root_ends_the_thread(slack, channel, has_replies):
    root = slack.write("root")
    if has_replies:
        slack.write("reply", thread_ts=root["ts"])
    state = (await channel.catch_up(thread_of(root), {}, True)).state
    slack.delete(root)
    assert "deleted" in (await channel.catch_up(thread_of(root), state, False)).gone


@pytest.mark.parametrize(
    ("where", "change", "reason"),
    [
        (CHANNEL, {"is_archived": True}, "archived"),
        (CHANNEL, {"is_member": False}, "no longer in"),
        (PRIVATE, {"is_member": False}, "no longer in"),
    ],
)
async def test_a_lost_channel_ends_the_thread_until_it_is_back(
    slack, channel, where, change, reason
):
    thread, before = thread_of(slack.write("root", channel=where)), dict(slack.conversations[where])
    await channel.destination(thread)
    slack.conversations[where] |= change
    assert reason in (await channel.catch_up(thread, {}, False)).gone
    slack.conversations[where] = before
    assert (await channel.catch_up(thread, {}, False)).gone is None


async def test_a_profile_has_the_zone_and_notices_deactivation(slack, channel):
    sam = Profile("Sam Lee", "America/Toronto", admin=False)
    assert await channel.profile(f"slack:{SAM}") == sam
    slack.fail("users.info", Fault(status=500))
    assert await channel.profile(f"slack:{SAM}") == sam
    slack.users[SAM] |= {"deleted": True, "tz": "Nowhere/Land"}
    assert await channel.profile(f"slack:{SAM}") == Profile("Sam Lee", None, False, admin=False)
    assert await channel.profile("slack:U0NOBODY") == Profile()


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (CHANNEL, Destination(f"slack:{CHANNEL}")),
        (PRIVATE, Destination(f"slack:{PRIVATE}", confidential=True)),
        (GROUP_DM, Destination(f"slack:{GROUP_DM}", confidential=True)),
        (SHARED, Destination(f"slack:{SHARED}", shared=True)),
        (DM, Destination("slack:dm", confidential=True)),
    ],
)
async def test_destinations(channel, where, expected):
    assert await channel.destination(f"slack:{where}:1.000001") == expected


async def test_a_channel_that_slack_will_not_describe_is_never_taken_for_an_open_one(
    slack, channel
):
    thread = f"slack:{CHANNEL}:1.000001"
    slack.fail("conversations.info", Fault(status=500))
    with pytest.raises(Unavailable):
        await channel.destination(thread)
    slack.scopes.remove("channels:read")
    assert await channel.destination(thread) == Destination(f"slack:{CHANNEL}", True, True)


@pytest.mark.parametrize("thread", ["slack:", "slack:C1", "slack:C1:now", "slack:#a:1.1", "web:1"])
async def test_a_malformed_thread_id_is_explained(channel, thread):
    with pytest.raises(LookupError, match="slack:<channel id>:<root ts>"):
        await channel.destination(thread)


async def test_a_channel_can_be_named(slack, channel):
    slack.page_size = 1
    for spelling in ("#incident", "slack:#Incident", PRIVATE, f"<#{PRIVATE}|incident>"):
        assert await channel.resolve(spelling) == f"slack:{PRIVATE}"
    assert [await channel.resolve(other) for other in ("web", "linear:ENG")] == [None, None]
    with pytest.raises(LookupError, match="invite the bot"):
        await channel.resolve("#nowhere")
