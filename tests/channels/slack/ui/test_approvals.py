"""Requests for approval on Slack, with the real bot."""

import asyncio
import json

import pytest

from checkback import Agent, Bot, tool
from checkback.testing import Testbed
from tests.channels.slack.conftest import POLICY
from tests.channels.slack.support import channel_for, serving, shown, texts
from tests.support.channels import webhook_app
from tests.support.fake_slack import Fault
from tests.support.fake_slack.people import labels
from tests.support.fake_slack.workspace import ADMIN, DANA, GUEST, SAM

ODD = "*api* <!channel> @here <@U0SAM> &amp; :x: `a` \u202e https://example.com"


@pytest.fixture
def ran():
    return []


@pytest.fixture
async def bed(slack, ran):
    async def roll_back(service: str) -> str:
        ran.append(service)
        return "Done."

    async def agent(turn):
        if turn.human_initiated:
            await turn.call("roll_back", {"service": ODD + turn.text})
        return "Noted."

    channel = channel_for(slack)
    bot = Bot([Agent(run=agent, tools=[tool(roll_back, needs_approval=True)])], channels=[channel])
    async with (
        Testbed(bot, policy=POLICY, keep_channels=True, in_memory=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


async def asked(slack, bed, user=DANA, text="!"):
    root = await slack.mention(text, user)
    await bed.settle()
    return root, slack.answers(root)[-1]


async def test_the_call_is_shown_whole_as_plain_text_and_two_clicks_run_it_once(slack, bed, ran):
    root, request = await asked(slack, bed, text="x" * 2350)
    [code] = [block for block in request["blocks"] if block["type"] == "rich_text"]
    [text] = code["elements"][0]["elements"]
    assert json.loads(text["text"].partition("service: ")[2]) == ODD + "x" * 2350
    assert "channel" not in request["text"] and labels(request) == ["Approve", "Deny"]
    clicks = [slack.click_payload(request, "Approve", user) for user in (DANA, DANA, ADMIN)]
    await asyncio.gather(*map(slack.deliver, clicks))
    await bed.settle()
    assert ran == [ODD + "x" * 2350] and sum("approved" in t for t in texts(slack, root)) == 1
    assert labels(request) == [] and "Approved, and it ran." in shown(request)


@pytest.mark.parametrize(("asker", "clicker"), [(DANA, SAM), (GUEST, GUEST)])
async def test_anyone_else_is_told_who_can(slack, bed, ran, asker, clicker):
    _, request = await asked(slack, bed, asker)
    await slack.click(request, "Approve", clicker)
    await bed.settle()
    assert "Only an admin" in slack.whispers[0]["text"] and ran == []
    assert labels(request) == ["Approve", "Deny"]


async def test_a_named_approver_is_notified_and_decides_on_the_home_tab(slack, bed, ran):
    await bed.bot.policy.update({"approvers": {"slack:*": [f"slack:{SAM}"]}})
    _, request = await asked(slack, bed)
    assert f"<@{SAM}>" in request["text"]
    await slack.click(request, "Approve", ADMIN)
    assert slack.whispers[0]["text"] == "Only Sam Lee can decide that."
    assert "Approve" not in labels(await slack.open_home(DANA))
    await slack.click(await slack.open_home(SAM), "Deny", SAM)
    await bed.settle()
    assert "Approve" not in labels(slack.homes[SAM]) and "Denied" in shown(request) and ran == []


async def test_an_expired_request_loses_its_buttons(slack, bed):
    _, request = await asked(slack, bed)
    await bed.advance(days=1)
    assert labels(request) == [] and "Expired" in shown(request)


async def test_a_click_that_slack_cannot_vouch_for_is_asked_for_again(slack, bed, ran):
    _, request = await asked(slack, bed)
    slack.choose_fault = lambda method, _: Fault(status=503) if method == "users.info" else None
    await slack.click(request, "Approve")
    assert "could not look you up" in slack.whispers[0]["text"]
    await bed.bot.policy.update({"approvers": {"slack:*": [f"slack:{DANA}"]}})
    await slack.click(request, "Approve")
    await bed.settle()
    assert len(ran) == 1
