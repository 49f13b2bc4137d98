import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from checkback_channels.posts import Refused
from checkback_channels.values import Destination
from checkback_scheduler.reports.audit import actions
from tests.support.fake_model import call, schedule, silent

URL = "sqlite:///checkback.db"


def lookup(topic: str) -> str:
    """Look something up."""
    return f"{topic} is PRIVATE"


async def in_private(thread):
    return Destination("web", confidential=True)


@pytest.fixture
async def bed(checkback):
    async with Testbed(database_url=URL) as bed:
        await bed.say("hello")
        yield bed


async def add(bed, instruction, minutes, **options):
    added = await bed.bot.follow_ups.add(
        instruction, thread="web:test", delay_minutes=minutes, **options
    )
    return added.follow_up.id


async def logged(bed, action):
    found = await actions(bed.bot.runtime.store.database, 10, action=action)
    return [(entry.actor, entry.subject) for entry in found.values()]


async def listed(checkback, *options):
    page = json.loads((await checkback("follow-ups", "list", "--json", *options)).output)
    return [item["id"] for item in page["items"]], page["more"]


async def test_the_list_is_of_active_ones_soonest_first_and_can_be_filtered(checkback, bed):
    late, soon = await add(bed, "late", 60, person="web:dana"), await add(bed, "soon", 5)
    gone = await add(bed, "gone", 10)
    await bed.bot.follow_ups.cancel(gone)

    assert await listed(checkback) == ([soon, late], False)
    assert await listed(checkback, "--limit", 1) == ([soon], True)
    assert await listed(checkback, "--person", "web:dana") == ([late], False)
    assert await listed(checkback, "--status", "all") == ([late, gone, soon], False)
    assert "No follow-ups" in (await checkback("follow-ups", "list", "--thread", "web:x")).output
    assert (await checkback("follow-ups", "list", "--status", "soon")).exit_code == 2


async def test_private_text_is_hidden_until_revealed_which_is_logged(checkback, model):
    settings = Settings(model="scripted", model_base_url=model.url)
    async with Testbed(Bot([Agent(tools=[lookup])], settings=settings), database_url=URL) as bed:
        bed.channel.destination = in_private
        model.will(schedule("PRIVATE plan", every_minutes=60, only_if_news=True, key="PRIVATE"))
        model.will("OK.", "PRIVATE news", call("lookup", topic="PRIVATE"), silent("PRIVATE calm"))
        await bed.say("PRIVATE wish")
        await bed.advance(hours=2)
        [item] = await bed.bot.follow_ups.list()

        for command in (["list"], ["show", item.id]):
            for form in ([], ["--json"]):
                output = (await checkback("follow-ups", *command, *form)).output
                assert item.id in output and "PRIVATE" not in output
        assert await logged(bed, "reveal") == []

        story = (await checkback("follow-ups", "show", item.id, "--reveal")).output
        for words in ("PRIVATE plan", "asked: PRIVATE wish", "post done: PRIVATE news"):
            assert words in story
        assert "called lookup: PRIVATE is PRIVATE" in story and "silent: PRIVATE calm" in story
        assert "PRIVATE plan" in (await checkback("follow-ups", "list", "--reveal")).output
        assert await logged(bed, "reveal") == [("command line", item.id)] * 2


async def test_a_private_watch_hides_what_it_saw_and_why_its_post_was_refused(checkback):
    async def page(request):
        return web.Response(text="PRIVATE is building")

    async def refuse(post):
        return Refused("invalid value PRIVATE")

    app = web.Application()
    app.router.add_get("/", page)
    bot = Bot(settings=Settings(fetch={"allowed_hosts": ["127.0.0.1"]}))
    async with TestServer(app) as site, Testbed(bot, database_url=URL) as bed:
        bed.channel.destination = in_private
        await bed.say(f"watch {site.make_url('/')} for 1 hour and tell me when it says live")
        bed.channel.send = refuse
        await bed.advance(hours=2)
        [item] = await bed.bot.follow_ups.list()

    for form in ([], ["--json"]):
        output = (await checkback("follow-ups", "show", item.id, *form)).output
        assert "failed" in output and "PRIVATE" not in output
    story = (await checkback("follow-ups", "show", item.id, "--reveal")).output
    assert re.search("check waiting: .*PRIVATE is building", story), story
    assert "Waits for    live" in story and "invalid value PRIVATE" in story


async def test_public_text_is_shown_but_cannot_steer_the_terminal(checkback, bed):
    text = "red\x1b[31m\x1b]0;title\x07\nsecond line"
    id = await add(bed, text, 5)

    for command in (["list"], ["show", id]):
        output = (await checkback("follow-ups", *command, "--reveal")).output
        assert r"red\x1b[31m\x1b]0;title\x07 second line" in output
    shown = json.loads((await checkback("follow-ups", "show", id, "--json")).output)
    assert (shown["instruction"], shown["due_at"]) == (text, "2027-03-02T12:05:00Z")
    assert await logged(bed, "reveal") == []


async def test_a_cancelled_follow_up_never_posts_and_is_logged_once(checkback, database_url):
    async with Testbed(database_url=database_url) as bed:
        await bed.say("remind me in 5 minutes to stretch")
        [item] = await bed.bot.follow_ups.list()
        for _ in range(2):
            result = await checkback(
                "follow-ups", "cancel", item.id, "--json", CHECKBACK_DATABASE_URL=database_url
            )
            assert json.loads(result.output)["status"] == "cancelled"
        assert await bed.advance(minutes=10) == []
        assert await logged(bed, "cancel") == [("command line", item.id)]


async def test_an_unknown_or_finished_follow_up_is_a_clear_error(checkback, bed):
    id = await add(bed, "stretch", 5)
    await bed.advance(minutes=5)
    assert "has already ended: done" in str((await checkback("follow-ups", "cancel", id)).exception)
    for command in ("show", "cancel"):
        assert "no follow-up" in str((await checkback("follow-ups", command, "f2\udcff")).exception)


async def test_the_story_has_the_consoles_steps_in_its_order(checkback, bed):
    id = await add(bed, "stretch", 5)
    await bed.say("snooze 1m")
    await bed.advance(minutes=10)
    story = (await checkback("follow-ups", "show", id)).output
    steps = re.findall(r"^\d{4}-\S+ \S+  (\w+)", story, re.M)
    assert steps == ["set", "snooze", "turn", "post", "ended"]
