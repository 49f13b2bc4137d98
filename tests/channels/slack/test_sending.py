import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from checkback_channels.posts import Absent, Delivered, Refused, RetryLater, Unknown
from checkback_channels.slack.client import api, limits
from tests.channels.slack.support import channel_for, post_to
from tests.support.channels import started
from tests.support.fake_slack import Fault, rate_limit
from tests.support.fake_slack.rules import BOT_TOKEN
from tests.support.fake_slack.workspace import CHANNEL, DM, PRIVATE

POST = "chat.postMessage"


@pytest.fixture
def root(slack):
    return slack.write("Deploying")


async def test_a_post_goes_under_the_root_with_its_id_and_no_unfurls(slack, channel, root):
    post = post_to(root)
    result = await channel.send(post)
    [sent] = slack.posts
    assert result == Delivered(sent["ts"])
    assert (sent["channel"], sent["thread_ts"]) == (CHANNEL, root["ts"])
    assert sent["unfurl_links"] is False and sent["unfurl_media"] is False
    assert slack.answers(root)[0]["metadata"]["event_payload"] == {"delivery_id": post.id}


@pytest.mark.parametrize("where", [CHANNEL, DM])
@pytest.mark.parametrize("accept", [True, False])
@pytest.mark.parametrize(
    "fault", [Fault(drop=True), Fault(status=502), Fault("fatal_error"), Fault(status=200)]
)
async def test_an_unclear_outcome_is_settled_by_reading(slack, channel, where, fault, accept):
    post = post_to(slack.write("Deploying", channel=where))
    await channel.send(replace(post, id="an earlier post with the same words"))
    slack.fail(POST, replace(fault, accept=accept))
    assert isinstance(await channel.send(post), Unknown)
    assert len(slack.called(POST)) == 2
    expected = Delivered(slack.posts[-1]["ts"]) if accept else Absent()
    assert await channel.reconcile(post) == expected


async def test_a_post_that_is_accepted_and_then_hangs_is_found(slack, host, root, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT", aiohttp.ClientTimeout(total=0.5))
    slack.fail(POST, Fault(accept=True, hang=True))
    post = post_to(root)
    async with started(channel_for(slack), host) as channel:
        assert isinstance(await channel.send(post), Unknown)
    monkeypatch.undo()
    async with started(channel_for(slack), host) as another_replica:
        assert await another_replica.reconcile(post) == Delivered(slack.posts[0]["ts"])


async def test_only_a_complete_read_allows_a_resend(slack, channel, root):
    slack.page_size, post = 2, post_to(root)
    for _ in range(5):
        slack.write("chatter", thread_ts=root["ts"])
    await channel.send(post)
    slack.choose_fault = lambda _, arguments: Fault(status=500) if "cursor" in arguments else None
    assert isinstance(await channel.reconcile(post), RetryLater)
    slack.choose_fault = lambda *_: None
    assert isinstance(await channel.reconcile(post), Delivered)


async def test_another_apps_copy_of_the_id_is_not_the_post(slack, channel, root):
    post = post_to(root)
    metadata = {"event_type": "checkback_post", "event_payload": {"delivery_id": post.id}}
    slack.write(post.text, "U0OTHERAPP", thread_ts=root["ts"], bot_id="B0OTHER", metadata=metadata)
    assert await channel.reconcile(post) == Absent()


async def test_a_post_is_found_even_if_slack_drops_its_metadata(slack, channel, root):
    slack.keeps_metadata, post = False, post_to(root)
    sent = await channel.send(post)
    assert await channel.reconcile(post) == sent
    assert await channel.reconcile(post_to(root, "Other words")) == Absent()


async def test_extra_copies_are_removed(slack, channel, root):
    post = post_to(root)
    await channel.send(post)
    other, kept = await channel.send(post_to(root)), await channel.send(post)
    assert await channel.remove_extras(post, kept.receipt) is None
    assert [each["ts"] for each in slack.answers(root)] == [other.receipt, kept.receipt]


async def test_a_stray_under_a_deleted_root_is_deleted(slack, channel, root):
    slack.delete(root)
    result = await channel.send(post_to(root))
    assert isinstance(result, Refused) and "deleted" in result.reason
    assert (len(slack.posts), slack.top_level(CHANNEL)) == (1, [])


@pytest.mark.parametrize(
    ("method", "fault"), [(POST, Fault(accept=True, drop=True)), ("chat.delete", Fault(status=500))]
)
async def test_a_stray_is_deleted_after_a_fault_too(slack, channel, root, method, fault):
    post, bystander = post_to(root), slack.write("Unrelated")
    slack.delete(root)
    slack.fail(method, fault)
    assert isinstance(await channel.send(post), Unknown)
    assert isinstance(await channel.reconcile(post), Refused)
    assert slack.top_level(CHANNEL) == [bystander]


async def test_a_post_that_was_held_checks_the_root_again(slack, channel, root):
    slack.write("reply", thread_ts=root["ts"])
    slack.delete(root)
    post = post_to(root, created_at=datetime.now(UTC) - timedelta(hours=1))
    assert isinstance(await channel.send(post), Refused)
    assert slack.posts == []


@pytest.mark.parametrize(
    "code",
    ["is_archived", "not_in_channel", "channel_not_found", "restricted_action_thread_locked"],
)
async def test_an_unusable_channel_refuses_with_the_reason(slack, channel, root, code):
    slack.fail(POST, code)
    result = await channel.send(post_to(root))
    assert isinstance(result, Refused) and code in result.reason


async def test_a_broken_token_holds_posts_and_is_shown_until_it_works(slack, host, channel, root):
    slack.token = "xoxb-another"
    assert isinstance(await channel.send(post_to(root)), RetryLater)
    assert isinstance(await channel.reconcile(post_to(root)), RetryLater)
    assert "invalid_auth" in host.problem and "SLACK_BOT_TOKEN" in host.problem
    slack.token = BOT_TOKEN
    assert isinstance(await channel.send(post_to(root)), Delivered)
    assert host.problem is None


async def test_a_missing_scope_holds_posts_and_is_named(slack, host, channel, root):
    slack.scopes.remove("chat:write")
    assert isinstance(await channel.send(post_to(root)), RetryLater)
    assert "chat:write" in host.problem


async def test_a_connection_that_never_opened_needs_no_reconciling(slack, host, root):
    await slack.stop()
    async with started(channel_for(slack), host) as channel:
        assert isinstance(await channel.send(post_to(root)), RetryLater)
    await slack.start()


async def test_refused_blocks_are_sent_again_as_plain_text(slack, channel, root):
    slack.fail(POST, "invalid_blocks")
    assert isinstance(await channel.send(post_to(root, "a<b " * 800)), Delivered)
    [sent] = slack.posts
    assert "".join(block["text"]["text"] for block in sent["blocks"]) == "a&lt;b " * 800


async def test_a_429_stops_its_own_channel_and_no_other(slack, channel, root):
    slack.fail(POST, rate_limit(30))
    assert (await channel.send(post_to(root))).seconds == 30
    assert 20 < (await channel.send(post_to(root))).seconds <= 30
    assert isinstance(await channel.send(post_to(slack.write("hi", channel=PRIVATE))), Delivered)
    assert [call["channel"] for call in slack.called(POST)] == [CHANNEL, PRIVATE]


async def test_a_backlog_gets_a_second_each_and_people_go_first(slack, channel, root, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 1.0)
    backlog = [post_to(root, "follow-up", human_initiated=False) for _ in range(200)]
    elsewhere = post_to(slack.write("hi", channel=PRIVATE), "elsewhere")
    posts = [*backlog, post_to(root, "reply"), elsewhere]
    results = await asyncio.gather(*map(channel.send, posts))
    waits = [result.seconds for result in results if isinstance(result, RetryLater)]
    assert [post["text"] for post in slack.posts][2:] == ["follow-up", "reply"]
    assert len(waits) == 198 and waits == sorted(waits) and waits[-1] > 195


async def test_a_reaction_shows_while_it_works(slack, host, channel):
    mention = await slack.mention("think")
    await channel.acknowledge(host.messages[0], True)
    assert slack.reactions == {(CHANNEL, mention["ts"], "eyes")}
    await channel.acknowledge(host.messages[0], False)
    assert slack.reactions == set()


async def test_a_turn_that_outruns_its_reaction_leaves_none(slack, host, channel):
    await slack.mention("quick")
    await channel.acknowledge(host.messages[0], False)
    await channel.acknowledge(host.messages[0], True)
    assert slack.reactions == set()


async def test_a_reaction_is_removed_after_a_rate_limit(slack, host, channel):
    await slack.mention("think")
    await channel.acknowledge(host.messages[0], True)
    slack.fail("reactions.remove", rate_limit(0), times=2)
    await channel.acknowledge(host.messages[0], False)
    await slack.until(lambda: not slack.reactions)
    assert len(slack.called("reactions.remove")) == 3
