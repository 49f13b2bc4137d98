"""Runs the short examples of the topics' pages, and compares the output that they show."""

import json
import re
import tomllib

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from checkback import Agent, Bot, Silence
from checkback.channels import WhatsAppChannel
from checkback.testing import Call, MemoryChannel, ScriptedModel
from tests.bot.http.site import SECRET, Site
from tests.bot.watches.support import Bed
from tests.channels.slack.support import serving
from tests.docs.pages import blocks, run_awaiting
from tests.support.fake_slack import FakeSlack
from tests.support.fake_slack.rules import BOT_TOKEN, SIGNING_SECRET


def without_ids(text):
    return re.sub(r"\b[af]\d[a-z0-9]{8}\b", "ID", text).strip()


async def test_the_approval(testbed):
    declaring, testing = blocks("approvals.md", "python")
    [shown] = blocks("approvals.md", "text")
    model = ScriptedModel(Call("roll_back", service="api"), otherwise=lambda asked: asked.latest)
    bed = await testbed((await run_awaiting(declaring))["bot"], model=model)
    example = await run_awaiting(testing, bed=bed)
    assert without_ids(shown) in [without_ids(post.text) for post in bed.posts]
    assert "api is back on its previous release" in example["posts"][-1].text


async def test_the_check_in_code():
    [code] = blocks("checks.md", "python")
    [check] = (await run_awaiting(code.replace("slack:C0123", "web")))["bot"].checks
    async with Bed(checks=[check]) as bed:
        assert "packed" in (await bed.call("run_check", check="order", argument="A1")).result
        missing = await bed.call("run_check", check="order", argument="B2")
        assert "There is no such order." in missing.result


async def test_the_http_check(monkeypatch):
    async def build(request):
        assert request.headers["Authorization"] == "Bearer the-token"
        return web.json_response({"runs": [{"state": "succeeded"}]})

    monkeypatch.setenv("CI_TOKEN", "the-token")
    ci = web.Application()
    ci.router.add_get("/api/builds/42", build)
    async with TestServer(ci) as server:
        example = blocks("checks.md", "toml")[0].replace("slack:C0123", "web")
        example = example.replace("https://ci.example.com", f"http://127.0.0.1:{server.port}")
        async with Bed(settings=tomllib.loads(example)) as bed:
            call = await bed.call("run_check", check="build", argument="42")
    assert call.result.endswith("\nsucceeded")


@pytest.mark.parametrize("condition", blocks("watches.md", "text")[0].splitlines())
async def test_a_condition_is_taken(condition):
    async with Bed() as bed:
        assert (await bed.watch(event="deploy", condition=condition))["status"] == "scheduled"


async def test_the_result_of_scheduling():
    [shown] = blocks("tools.md", "json")
    async with Bed(timezone="Europe/Berlin") as bed:
        call = await bed.call("schedule_follow_up", instruction="Look.", run_at="2027-03-02 18:00")
    assert json.loads(without_ids(call.result)) == json.loads(without_ids(shown))


@pytest.mark.parametrize(
    ("page", "repeat"),
    [
        ("follow-ups.md", {"cron": "0 9 * * 1-5", "only_if_news": True}),
        ("routines.md", {"cron": "0 9 1 * *"}),
    ],
)
async def test_a_repeats_confirmation(page, repeat):
    [shown] = blocks(page, "text")
    async with Bed(timezone="Europe/Berlin") as bed:
        await bed.call("schedule_follow_up", instruction="Look.", **repeat)
        [card] = bed.posts[-1].confirms
    assert card.brief == shown.strip()


async def test_handing_over(testbed):
    [code] = blocks("routines.md", "python")
    bed = await testbed(policy={"allowed_destinations": ["slack"]}, channel=MemoryChannel("slack"))
    await bed.say("remind me every day at 9 to water", person="slack:U0123", private=False)
    result = (await run_awaiting(code, bot=bed.bot))["result"]
    assert ([each.person for each in result.moved], result.left) == (["slack:U0456"], {})


async def test_the_jwt(sqlite_url, monkeypatch):
    monkeypatch.setenv("CHECKBACK_SECRET", SECRET)
    [code] = blocks("web.md", "python")
    example = await run_awaiting(code)
    async with Site(database_url=sqlite_url, prefix="/checkback") as site:
        ada = site.visitor()
        page = await ada.ask("GET", example["link"].partition("/checkback")[2])
        assert "Continue" in await page.text()
        assert (await ada.sign_in(jwt=example["token"])).status == 303


async def test_telling_a_customer(testbed, whatsapp):
    [code] = blocks("whatsapp.md", "python")
    channel, ada = WhatsAppChannel(**whatsapp.settings), whatsapp.person("Ada")
    model = ScriptedModel(Call("send_template", name="news", parameters='{"1": "it"}'), Silence())
    whatsapp.template("news", "There is news on {{1}}.")
    bot = Bot([Agent("shop")], channels=[channel], route=lambda *_: "shop")
    policy = {"allowed_destinations": ["whatsapp"]}
    bed = await testbed(bot, model=model, keep_channels=True, policy=policy)
    whatsapp.now = bed.clock.now
    await (await run_awaiting(code))["tell_customer"](bed.bot, channel, ada.phone)
    await bed.settle()
    assert "Their bike is ready." in model.prompts[0].latest
    assert ada.texts == ["There is news on it."]


async def test_attaching_to_a_bolt_app(tmp_path, monkeypatch, sqlite_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHECKBACK_DATABASE_URL", sqlite_url)
    [code] = blocks("slack.md", "python")
    async with FakeSlack() as slack:
        app = AsyncApp(
            client=AsyncWebClient(BOT_TOKEN, slack.api_url), signing_secret=SIGNING_SECRET
        )
        bot = (await run_awaiting(code, app=app))["bot"]
        try:
            async with serving(slack, app.web_app()):
                await slack.mention("remind me in an hour to stretch")
                await slack.until(lambda: slack.posts)
        finally:
            await bot.stop()
