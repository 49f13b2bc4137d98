"""`reply_from` against the fake Slack."""

import json

import pytest

from checkback_channels.slack.client import limits
from tests.bot.watches.support import Bed
from tests.channels.slack.support import channel_for, serving
from tests.support.channels import webhook_app
from tests.support.fake_slack import FakeSlack, Fault
from tests.support.fake_slack.workspace import CHANNEL, DANA, GUEST, OUTSIDER, SAM


@pytest.fixture
async def slack(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 0)
    async with FakeSlack() as slack:
        slack.channel = channel_for(slack)
        allowed = {"allowed_destinations": [f"slack:{CHANNEL}"]}
        async with (
            Bed(channels=[slack.channel], policy=allowed) as slack.bed,
            serving(slack, webhook_app(slack.channel)),
        ):
            yield slack
    assert slack.violations == []


async def ask(slack, name, thread_ts=None):
    """Sam asks. Returns his message."""
    call = ["watch", {"instruction": "Nudge.", "reply_from": name, "until": "1h"}]
    request = await slack.mention(json.dumps(call), SAM, thread_ts=thread_ts)
    await slack.bed.settle()
    return request


def found(slack):
    return [turn.inputs[0].data for turn in slack.bed.agent.wakes]


async def test_an_event_wakes_it_at_once_and_a_strangers_reads_nothing(slack):
    root = await ask(slack, "Dana")
    reads = len(slack.called("conversations.replies"))
    await slack.deliver(slack.event(slack.write("Not me.", GUEST, thread_ts=root["ts"])))
    await slack.bed.settle()
    assert len(slack.called("conversations.replies")) == reads
    await slack.deliver(slack.event(slack.write("Ship &amp; tell.", thread_ts=root["ts"])))
    await slack.bed.settle()
    assert found(slack) == ["Dana wrote: Ship & tell."]


async def test_a_new_reaction_counts_on_any_message_and_an_old_one_does_not(slack):
    root = slack.write("May I ship?", SAM)
    slack.react(root, DANA, "eyes")
    slack.write("I will look.", DANA, thread_ts=root["ts"])
    await ask(slack, "dana", root["ts"])
    await slack.deliver(slack.react(slack.write("In another thread."), DANA))
    await slack.bed.wait(minutes=10)
    assert found(slack) == []
    await slack.deliver(slack.react(root, DANA, "+1"))
    await slack.bed.settle()
    assert found(slack) == ["Dana reacted with: :+1:"]


async def test_an_install_without_the_events_finds_the_reply_by_reading(slack):
    root = await ask(slack, "anyone")
    slack.write("Beep.", "U0APP", thread_ts=root["ts"], bot_id="B0APP")
    slack.write("Me!", OUTSIDER, thread_ts=root["ts"])
    slack.react(root, OUTSIDER)
    slack.react(root, SAM)
    await slack.bed.wait(minutes=10)
    assert found(slack) == []
    slack.write("On it.", GUEST, thread_ts=root["ts"])
    await slack.bed.wait(minutes=5)
    assert found(slack) == ["Gil wrote: On it."]


async def test_an_answer_before_the_model_has_set_the_watch_counts(slack):
    async def answer(_):
        [request] = slack.top_level(CHANNEL)
        slack.write("Yes.", thread_ts=request["ts"])

    slack.bed.agent.before_calling = answer
    await ask(slack, "Dana")
    assert found(slack) == ["Dana wrote: Yes."]


async def test_routine_reads_give_way_to_turns_and_the_deadlines_does_not(slack):
    await ask(slack, "Dana")
    while await slack.channel._context.unprompted_reads.take(leaving=10):
        pass
    reads = len(slack.called("conversations.replies"))
    await slack.bed.wait(minutes=59)
    assert len(slack.called("conversations.replies")) == reads
    await slack.bed.wait(minutes=1)
    assert "has not come" in slack.bed.agent.wakes[0].inputs[0].note


@pytest.mark.parametrize("readable", [True, False])
async def test_she_is_nudged_only_if_the_whole_thread_was_read(slack, readable):
    root = await ask(slack, "Dana")
    slack.bed.clock.advance((await slack.bed.row()).due_at - slack.bed.clock.now())
    if not readable:
        slack.page_size = 1
        for _ in range(2):
            slack.write("Chatter.", GUEST, thread_ts=root["ts"])
        slack.choose_fault = lambda _, asked: Fault(status=500) if "cursor" in asked else None
    slack.bed.agent.reply = f"<@{DANA}> any news?"
    await slack.bed.wait(minutes=10)
    assert len(slack.posts) == 2 and (f"<@{DANA}>" in slack.posts[-1]["text"]) is readable


async def test_names_are_looked_up_in_the_thread_first_and_then_in_the_workspace(slack):
    slack.add_user("U0DANA2", "Dana White")
    slack.add_user("U0GONE", "Gone", deleted=True)

    async def answer(name, thread_ts=None):
        await ask(slack, name, thread_ts)
        return slack.bed.agent.calls[-1].result

    assert f"Dana (slack:{DANA}) or Dana White (slack:U0DANA2)" in await answer("Dana")
    for name in ("Nobody", "Gone", "Olu", "checkback"):
        assert "Nobody called" in await answer(name)
    assert f"from `slack:{DANA}`" in await answer("@Dana")
    assert "from `slack:U0DANA2`" in await answer("slack:U0DANA2")
    assert "from `slack:U0DANA2`" in await answer("white")
    assert "from `slack:U0DANA2`" in await answer("Dana", slack.write("Hello.", "U0DANA2")["ts"])
    assert len(slack.called("users.list")) == 1


async def test_a_short_loss_of_access_does_not_bring_the_deadline_forward(slack):
    await ask(slack, "Dana")
    slack.choose_fault = lambda *_: Fault(error="not_in_channel")
    await slack.bed.wait(minutes=6)
    slack.choose_fault = lambda *_: None
    await slack.bed.wait(minutes=53)
    assert found(slack) == []
    await slack.bed.wait(minutes=1)
    assert "has not come" in slack.bed.agent.wakes[0].inputs[0].note


@pytest.mark.parametrize(("name", "can"), [("Sam", False), ("Dana", True)])
async def test_in_a_dm_only_its_own_person_can_answer(slack, name, can):
    await slack.bed.bot.policy.update({"allowed_destinations": ["slack:dm"]})
    await slack.dm(json.dumps(["watch", {"instruction": "Nudge.", "reply_from": name}]), DANA)
    await slack.bed.settle()
    assert slack.bed.agent.calls[-1].ok is can
