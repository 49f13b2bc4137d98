"""Replies that do not mention the bot, with the real bot behind the channel."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from checkback import Agent, Bot
from checkback.channels import SlackChannel
from checkback.testing import Testbed
from tests.channels.slack.conftest import POLICY
from tests.channels.slack.support import channel_for, only_follow_up, serving, texts
from tests.support.channels import webhook_app
from tests.support.fake_slack import rate_limit
from tests.support.fake_slack.rules import BOT_TOKEN, SIGNING_SECRET
from tests.support.fake_slack.workspace import ADMIN, BOT_USER, DANA, SAM, SHARED
from tests.support.process import eventually


@pytest.fixture
async def bed(bed):
    await bed.bot.policy.update({"hear_replies": True})
    return bed


async def heard(bed, turns):
    """What people said after the first request."""
    await bed.settle()
    return [turn.text for turn in turns[1:] if turn.human_initiated]


async def test_it_hears_each_answer_of_the_person_that_it_spoke_to(slack, bed, root, turns):
    await slack.reply(root, "prod")
    await bed.advance(minutes=5)
    await slack.reply(root, "eu-west-1")
    assert await heard(bed, turns) == ["prod", "eu-west-1"] == texts(slack, root)[1:]


async def test_it_is_off_until_an_admin_turns_it_on_at_home(slack, bed, root, turns):
    await slack.click(await slack.open_home(ADMIN), "Require a mention", ADMIN)
    assert not bed.bot.policy.current.hear_replies
    assert not type(bed.bot.policy.current)().hear_replies
    await slack.reply(root, "prod")
    assert await heard(bed, turns) == []
    await slack.click(slack.homes[ADMIN], "Hear replies", DANA)
    assert not bed.bot.policy.current.hear_replies
    await slack.click(slack.homes[ADMIN], "Hear replies", ADMIN)
    assert bed.bot.policy.current.hear_replies


@pytest.mark.parametrize(
    ("user", "text"),
    [
        (SAM, "prod"),
        (DANA, f"<@{SAM}> which is it?"),
        (DANA, "<!here> which is it?"),
        (DANA, "<!subteam^S0OPS|@ops> which is it?"),
    ],
)
async def test_it_stays_out_of_peoples_talk(slack, bed, root, turns, user, text):
    await slack.reply(root, text, user)
    await slack.reply(root, "thanks")
    assert await heard(bed, turns) == []


@pytest.mark.parametrize("between", [{"user": SAM}, {"user": None, "bot_id": "B0CI"}])
async def test_a_message_in_between_counts_though_its_event_never_came(
    slack, bed, root, turns, between
):
    slack.write("It is prod, no?", thread_ts=root["ts"], **between)
    await slack.reply(root, "yes")
    assert await heard(bed, turns) == []


async def test_an_answer_to_someone_else_ends_it(slack, bed, root, turns):
    await slack.mention("hello", SAM, thread_ts=root["ts"])
    await bed.settle()
    await slack.reply(root, "prod")
    assert await heard(bed, turns) == ["hello"]


@pytest.mark.parametrize(("minutes", "expected"), [(69, ["and now?"]), (71, [])])
async def test_a_follow_up_opens_another_hour(slack, bed, root, turns, minutes, expected):
    await bed.advance(minutes=minutes)
    await slack.reply(root, "and now?")
    assert await heard(bed, turns) == expected


async def test_stop_needs_a_mention_and_other_commands_do_not(slack, bed, root, turns):
    stop = await slack.reply(root, "Stop!")
    await slack.deliver(slack.event(stop), retry=1)
    await bed.settle()
    assert texts(slack, root)[1:] == ["Not done: that needs a mention. Say `@checkback stop`."]
    assert (await only_follow_up(bed)).status == "pending"
    await slack.reply(root, "cancel")
    assert await heard(bed, turns) == []
    assert (await only_follow_up(bed)).status == "cancelled"


async def test_after_stop_it_waits_for_a_mention(slack, bed, root, turns):
    await slack.mention("stop", thread_ts=root["ts"])
    await bed.settle()
    await slack.reply(root, "finally")
    assert await heard(bed, turns) == []


async def test_a_mention_that_arrives_as_two_events_is_one_turn(slack, bed, root, turns):
    mention = slack.mention_event("prod", thread_ts=root["ts"])
    twin = slack.event({**mention["event"], "type": "message", "channel_type": "channel"})
    await asyncio.gather(slack.deliver(twin), slack.deliver(mention))
    assert await heard(bed, turns) == ["prod"]


async def test_other_threads_are_acknowledged_and_cost_neither_a_row_nor_a_call(slack, bed, root):
    def stored():
        with closing(sqlite3.connect(bed.bot.settings.database_url.partition("///")[2])) as file:
            return list(file.iterdump())

    before, calls = stored(), len(slack.calls)
    other = slack.write("lunch?", SAM)
    assert (await slack.deliver(slack.event({**other, "channel_type": "channel"})))[0] == 200
    await slack.reply(other, "yes")
    assert (stored(), len(slack.calls)) == (before, calls)


async def test_a_reply_that_cannot_be_placed_now_is_asked_for_again(slack, bed, root, turns):
    slack.fail("conversations.replies", rate_limit(0))
    payload = slack.event(slack.write("prod", thread_ts=root["ts"]))
    assert (await slack.deliver(payload))[0] == 503
    slack.write("Is it?", SAM, thread_ts=root["ts"])
    assert (await slack.deliver(payload, retry=1))[0] == 200
    assert await heard(bed, turns) == ["prod"]


async def test_it_does_not_hear_itself_or_an_edit(slack, bed, turns):
    root = await slack.mention("hello", channel=SHARED)
    await bed.settle()
    [answer] = slack.answers(root)
    assert answer["user"] == BOT_USER
    await slack.deliver(slack.event(answer))
    await slack.reply(root, "prod", subtype="message_changed")
    assert await heard(bed, turns) == []


@pytest.mark.parametrize("word", ["approve", "deny"])
async def test_a_decision_needs_a_mention(slack, word):
    async def restart() -> str:
        return "Restarted."

    async def agent(turn):
        return (await turn.call("restart", {})).result if turn.human_initiated else "Decided."

    channel = channel_for(slack)
    bot = Bot([Agent(run=agent, tools=[restart], approval_tools=["restart"])], channels=[channel])
    async with (
        Testbed(
            bot, policy={**POLICY, "hear_replies": True}, keep_channels=True, in_memory=True
        ) as bed,
        serving(slack, webhook_app(channel)),
    ):
        root = await slack.mention("restart it")
        await bed.settle()
        await slack.reply(root, word)
        await bed.settle()
        assert [each.status for each in await bed.approvals()] == ["pending"]
        assert texts(slack, root)[-1].endswith(f"Say `@checkback {word}`.")
        await slack.mention(word, thread_ts=root["ts"])
        await bed.settle()
        assert await bed.approvals(status="pending") == []


async def test_an_attached_bolt_app_hears_answers_to_the_bot_and_keeps_its_own_mentions(slack):
    async def agent(turn):
        return f"Heard {turn.text}."

    client = AsyncWebClient(BOT_TOKEN, slack.api_url)
    app = AsyncApp(client=client, signing_secret=SIGNING_SECRET)

    @app.event("message")
    async def its_own():
        pass

    channel = SlackChannel.attached_to(app, handles=lambda event: "mine" not in event["text"])
    bot = Bot([Agent(run=agent)], channels=[channel])
    async with (
        Testbed(bot, policy={"hear_replies": True}, keep_channels=True, in_memory=True) as bed,
        serving(slack, app.web_app()),
    ):
        root = await slack.mention("hello")
        await bed.settle()
        await slack.reply(root, "prod")

        async def answered():
            await bed.settle()
            return len(texts(slack, root)) == 2

        await eventually(answered)
        await slack.reply(root, f"<@{BOT_USER}> mine")
        await bed.settle()
    assert texts(slack, root) == ["Heard hello.", "Heard prod."]


async def test_an_answer_can_be_only_a_file_and_its_name_mentions_nobody(slack, bed, root, turns):
    files = [slack.upload("<!channel> <@U0SAM>.log", b"ERROR")]
    await slack.reply(root, "", subtype="file_share", files=files)
    assert await heard(bed, turns) == ["[file] <!channel> <@U0SAM>.log"]
    assert turns[-1].inputs[0].files[0].text == "ERROR"
