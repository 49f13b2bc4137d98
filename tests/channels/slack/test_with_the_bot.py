"""The real bot and database behind the Slack channel, on a clock that the tests move."""

import asyncio

import pytest

from checkback import Agent, Bot
from checkback.testing import Testbed
from tests.channels.slack.conftest import POLICY
from tests.channels.slack.support import (
    LISTED_ADMIN,
    channel_for,
    only_follow_up,
    pings,
    serving,
    texts,
    thread_of,
)
from tests.support.channels import webhook_app
from tests.support.fake_slack import Fault, rate_limit
from tests.support.fake_slack.rules import BOT_TOKEN
from tests.support.fake_slack.workspace import (
    ADMIN,
    CHANNEL,
    DANA,
    DM,
    GUEST,
    PRIVATE,
    SAM,
)
from tests.support.process import eventually
from tests.support.rendering import as_read

TYPED = "edit __init__.py and compute 2*3*4"


async def work_until(bed, condition):
    async def holds():
        await bed.advance(minutes=1)
        return await condition()

    await eventually(holds)


async def test_everything_goes_under_the_message_that_asked(slack, bed, root, turns):
    other = await slack.mention("hello", SAM)
    await slack.mention("list", thread_ts=root["ts"])
    await bed.advance(minutes=40)
    confirmation, listing, answer = texts(slack, root)
    assert (confirmation, answer) == ("Noted.", f"<@{DANA}> The deploy is green.")
    assert "Check the deploy." in listing and texts(slack, other) == ["hello"]
    assert len(slack.top_level(CHANNEL)) == 2 and slack.reactions == set()
    assert str(turns[0].zone) == "Europe/Berlin"
    assert (await only_follow_up(bed)).status == "done"


async def test_a_dms_follow_up_comes_back_at_its_top_level(slack, bed):
    await slack.dm("look later")
    await bed.advance(minutes=10)
    assert [(post["channel"], post.get("thread_ts")) for post in slack.posts] == [(DM, None)] * 2


async def test_two_quick_messages_and_a_retry_are_handled_once_each(slack, bed, turns):
    root = slack.write("root", SAM)
    one, two = (slack.mention_event(text, thread_ts=root["ts"]) for text in ("one", "two"))
    twin = slack.event({**one["event"], "type": "message"})
    await asyncio.gather(*map(slack.deliver, (one, two, twin)), slack.deliver(one, retry=1))
    await bed.settle()
    await slack.deliver(two, retry=2)
    await bed.settle()
    [turn] = turns
    assert sorted(line.text for line in turn.inputs) == ["one", "two"]
    assert [(line.name, line.text) for line in turn.history] == [("Sam Lee", "root")]


async def test_a_follow_up_sees_what_was_written_meanwhile(slack, bed, root, turns):
    slack.write("It is deploy 42", SAM, thread_ts=root["ts"])
    await bed.advance(minutes=10)
    await slack.mention("thanks", thread_ts=root["ts"])
    await bed.settle()
    assert [line.source for line in turns[1].history] == ["person", "agent", "remark"]
    history = [line.text for line in turns[2].history]
    assert history.count("It is deploy 42") == history.count("The deploy is green.") == 1


async def test_only_people_of_the_thread_can_be_pinged(slack, bed):
    root = slack.write("root", SAM)
    await slack.mention(
        f"&lt;!channel&gt; &lt;@{ADMIN}&gt; &lt;@{SAM}&gt; <@{GUEST}>", thread_ts=root["ts"]
    )
    await bed.settle()
    assert pings(slack.posts[0]) == {f"<@{SAM}>", f"<@{GUEST}>"}


@pytest.mark.parametrize("send_timeout", [0.5])
async def test_a_long_answer_arrives_whole_and_in_order(slack, bed):
    words = [f"word{number}" for number in range(1200)]
    root = await slack.mention(" ".join(words))
    slack.fail("chat.postMessage", Fault(accept=True, status=503))

    async def finished():
        return len(slack.answers(root)) >= 3

    await work_until(bed, finished)
    assert len(slack.answers(root)) == 3 and " ".join(texts(slack, root)).split() == words


@pytest.mark.parametrize("send_timeout", [0.5])
@pytest.mark.parametrize("fault", [Fault(accept=True, hang=True), Fault(drop=True)])
async def test_a_failed_send_posts_once_and_asks_no_agent_again(slack, bed, root, turns, fault):
    slack.fail("chat.postMessage", fault)
    await work_until(bed, lambda: bed.bot.follow_ups.list(status="done"))
    assert (len(slack.answers(root)), len(turns)) == (2, 2)


async def test_a_rate_limited_channel_does_not_stall_another(slack, bed, root):
    slack.fail("chat.postMessage", rate_limit(60))
    await bed.advance(minutes=10)
    elsewhere = await slack.mention("hello", channel=PRIVATE)
    await bed.settle()
    assert (texts(slack, root), texts(slack, elsewhere)) == (["Noted."], ["hello"])


@pytest.mark.parametrize(
    ("happens", "reason"),
    [
        (lambda slack, root: slack.delete(root), "deleted"),
        (lambda slack, _: slack.conversations[CHANNEL].update(is_archived=True), "archived"),
        (lambda slack, _: slack.conversations[CHANNEL].update(is_member=False), "no longer in"),
        (lambda slack, _: slack.users[DANA].update(deleted=True), "deactivated"),
    ],
)
async def test_a_follow_up_with_nowhere_to_go_ends_with_the_reason(
    slack, bed, root, turns, happens, reason
):
    happens(slack, root)
    await bed.advance(minutes=10)
    follow_up = await only_follow_up(bed)
    assert follow_up.status == "failed" and reason in follow_up.reason
    assert (len(slack.called("chat.postMessage")), len(turns)) == (1, 1)


async def test_a_refused_post_is_failed_and_never_done(slack, bed, root):
    slack.fail("chat.postMessage", "restricted_action_thread_locked")
    await bed.advance(minutes=10)
    follow_up = await only_follow_up(bed)
    assert follow_up.status == "failed" and "thread_locked" in follow_up.reason


async def test_a_broken_token_holds_the_post_and_admins_are_told(slack, bed, root):
    slack.token = "xoxb-another"
    await bed.advance(minutes=30)
    assert (await only_follow_up(bed)).active
    assert "invalid_auth" in await slack.command("status", LISTED_ADMIN)
    slack.token = BOT_TOKEN
    await bed.advance(minutes=10)
    assert len(slack.answers(root)) == 2
    assert "invalid_auth" not in await slack.command("status", ADMIN)


async def test_code_can_schedule_in_a_thread_that_was_never_seen(slack, bed, turns):
    root = slack.write("Deploy 7 is starting", SAM)
    await bed.bot.follow_ups.add("Check it.", thread=thread_of(root), delay_minutes=5)
    malformed = await bed.bot.follow_ups.add("Check it.", thread="slack:C1", delay_minutes=5)
    await bed.advance(minutes=5)
    assert texts(slack, root) == ["The deploy is green."] and malformed.reason == "unknown_thread"
    assert [line.text for line in turns[0].history] == ["Deploy 7 is starting"]


async def remind(turn):
    wanted = {"instruction": turn.text, "cron": "0 9 * * 1-4", "post_as_is": True}
    await turn.call("schedule_follow_up", wanted)
    return "Noted."


@pytest.fixture
async def reminding(slack):
    channel = channel_for(slack)
    bot = Bot([Agent(run=remind)], channels=[channel])
    async with (
        Testbed(bot, policy=POLICY, keep_channels=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


async def test_a_reminder_arrives_as_it_was_typed(slack, reminding):
    await slack.mention(TYPED)
    await reminding.advance(days=1)
    post = slack.posts[-1]
    assert as_read(post["blocks"][0]["text"]) == post["text"] == f"<@{DANA}> {TYPED}"


async def test_a_confirmation_says_the_rhythm_and_the_end_beside_the_time(slack, reminding):
    await slack.mention(TYPED)
    await reminding.settle()
    [item] = await reminding.bot.follow_ups.list()
    line = slack.posts[0]["blocks"][1]["elements"][0]["text"]
    assert line.endswith(f"> · every Mon-Thu until Thu 1 Apr · `{item.id}`")
