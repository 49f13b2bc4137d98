"""Requests for approval on Linear, which has commands and no buttons."""

import json

import pytest
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot
from checkback.http.app import make_app
from checkback.testing import Testbed
from checkback_channels.linear.channel import LinearChannel
from tests.support.fake_linear import Fault

ODD = "@ada https://linear.app/acme/profiles/ada ![x](https://example.com) ``` **b**"


@pytest.fixture
def ran():
    return []


@pytest.fixture
async def bed(linear, ran):
    async def note(text: str) -> str:
        ran.append(text)
        return "Done."

    async def agent(turn):
        if turn.text == "later":
            later = {"instruction": "Note it.", "delay_minutes": 600, "key": "night"}
            await turn.call("schedule_follow_up", later)
            call = {"tool": "note", "arguments": {"text": ODD}, "follow_up": "night"}
            await turn.call("request_approval", call)
        elif turn.inputs[-1].source != "approval":
            await turn.call("note", {"text": ODD})
        return "Noted."

    agents = [Agent(run=agent, tools=[note], approval_tools=["note"])]
    bot = Bot(agents, channels=[LinearChannel(**linear.key_settings)])
    async with Testbed(
        bot, keep_channels=True, in_memory=True, policy={"allowed_destinations": ["linear:*"]}
    ) as bed:
        yield bed


@pytest.fixture
async def say(linear, bed):
    """In one thread."""
    issue, thread = linear.issue(), []

    async def say(writer, text):
        thread.append(linear.comment(issue, f"@checkback {text}", next(iter(thread), None), writer))
        await linear.deliver(f"http://127.0.0.1:{server.port}", linear.comment_event(thread[-1]))
        await bed.settle()

    async with TestServer(make_app(bed.bot)) as server:
        yield say


@pytest.mark.parametrize("guest", [False, True])
async def test_the_call_is_exact_and_its_asker_decides_unless_a_guest(linear, say, ran, guest):
    writer = linear.user("grace", guest=guest)
    await say(writer, "note it")
    await say(writer, "approve")
    _, request, answer, *_ = [post["body"] for post in linear.posts]
    assert f"```\nnote\n  text: {json.dumps(ODD)}\n```" in request
    assert ran == ([] if guest else [ODD]) and ("Only an admin" in answer) == guest


@pytest.mark.parametrize("command", ["run now", "snooze 1h"])
@pytest.mark.parametrize("guest", [False, True])
async def test_a_guest_who_moves_their_follow_up_voids_its_approval(
    linear, bed, say, ran, guest, command
):
    writer = linear.user("grace", guest=guest)
    await say(writer, "later")
    await bed.approve(admin=True)
    await say(writer, command)
    await bed.advance(hours=12)
    assert ran == ([] if guest else [ODD])


@pytest.mark.parametrize("command", ["run now", "approve"])
async def test_an_asker_who_cannot_be_looked_up_changes_nothing(linear, bed, say, command):
    writer = linear.user("grace")
    await say(writer, "later")
    before = await bed.approvals(), await bed.bot.follow_ups.list()
    linear.chaos = lambda field: Fault.bad_gateway() if field == "user" else None
    await say(writer, command)
    assert "could not look you up" in linear.posts[-1]["body"]
    assert (await bed.approvals(), await bed.bot.follow_ups.list()) == before
