"""`reply_from` against the fake Linear."""

import json

import pytest
from aiohttp.test_utils import TestServer

from checkback.http.app import make_app
from checkback_channels.linear.channel import LinearChannel
from tests.bot.watches.support import Bed


@pytest.fixture(params=["app_settings", "key_settings"])
async def bed(linear, request):
    channel = LinearChannel(**getattr(linear, request.param))
    bed = Bed(channels=[channel], policy={"allowed_destinations": ["linear:*"]})
    async with bed, TestServer(make_app(bed.bot)) as server:
        bed.url = str(server.make_url(""))
        linear.dana, linear.sam = linear.user("dana", name="Dana Scully"), linear.user("sam")
        yield bed


async def ask(linear, bed, name):
    call = ["watch", {"instruction": "Nudge.", "reply_from": name, "until": "1h"}]
    root = linear.comment(linear.issue(), f"@checkback {json.dumps(call)}", user=linear.sam)
    await linear.deliver(bed.url, linear.comment_event(root))
    await bed.settle()
    return root


def found(bed):
    return [turn.inputs[0].data for turn in bed.agent.wakes]


async def test_a_comment_wakes_it_at_once(linear, bed):
    root = await ask(linear, bed, "Dana")
    elsewhere = linear.comment(root["issue"], "Another thread.")
    for parent in (elsewhere, root):
        assert found(bed) == []
        reply = linear.comment(root["issue"], "Ship it.", parent, linear.dana)
        await linear.deliver(bed.url, linear.comment_event(reply))
        await bed.settle()
    assert found(bed) == ["Dana Scully wrote: Ship it."]


async def test_a_reaction_counts_and_the_bots_own_words_and_marks_do_not(linear, bed):
    root = await ask(linear, bed, "anyone")
    linear.comment(root["issue"], "Beep.", root, linear.user("robot", app=True))
    await bed.wait(minutes=10)
    assert found(bed) == []
    await linear.deliver(bed.url, linear.reaction_event(root, linear.react(root, linear.dana)))
    await bed.settle()
    assert found(bed) == ["Dana Scully reacted with: :eyes:"]


async def test_someone_who_never_wrote_there_can_be_nudged(linear, bed):
    root = await ask(linear, bed, "@dana")
    bed.agent.reply = "@dana any news?"
    await bed.wait(hours=1)
    assert linear.posts_under(root)[-1].count(linear.dana["url"]) == 1


async def test_an_unknown_or_ambiguous_name_is_an_error(linear, bed):
    linear.user("dwhite", name="Dana White")
    for name, answer in [("Fox", "Nobody called"), ("dana", "can be"), ("Dana White", "scheduled")]:
        await ask(linear, bed, name)
        assert answer in bed.agent.calls[-1].result


@pytest.mark.parametrize("name", ["Jose", "O’Brien"])
async def test_a_name_is_found_without_its_accent_and_with_a_phones_apostrophe(linear, bed, name):
    linear.user("jo", name="José O'Brien")
    await ask(linear, bed, name)
    assert "scheduled" in bed.agent.calls[-1].result and bed.agent.calls[-1].ok
