"""Requests for approval on Linear, which has commands and no buttons."""

import json

import pytest
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot
from checkback.http.app import make_app
from checkback.testing import Testbed
from checkback_channels.linear.channel import LinearChannel

ODD = "@ada https://linear.app/acme/profiles/ada ![x](https://example.com) ``` **b**"


@pytest.mark.parametrize("guest", [False, True])
async def test_the_call_is_exact_and_its_asker_decides_unless_a_guest(linear, guest):
    ran = []

    async def note(text: str) -> str:
        ran.append(text)
        return "Done."

    async def agent(turn):
        if turn.human_initiated:
            await turn.call("note", {"text": ODD})
        return "Noted."

    agents = [Agent(run=agent, tools=[note], approval_tools=["note"])]
    bot = Bot(agents, channels=[LinearChannel(**linear.key_settings)])
    writer, issue, root = linear.user("grace", guest=guest), linear.issue(), None
    async with (
        Testbed(bot, keep_channels=True, policy={"allowed_destinations": ["linear:*"]}) as bed,
        TestServer(make_app(bed.bot)) as server,
    ):
        for text in ("@checkback note it", "@checkback approve"):
            comment = linear.comment(issue, text, root, writer)
            root = root or comment
            await linear.deliver(f"http://127.0.0.1:{server.port}", linear.comment_event(comment))
            await bed.settle()
    _, request, answer, *_ = [post["body"] for post in linear.posts]
    assert f"```\nnote\n  text: {json.dumps(ODD)}\n```" in request
    assert ran == ([] if guest else [ODD]) and ("Only an admin" in answer) == guest
