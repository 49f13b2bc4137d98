"""Runs the pages' examples in Python, and the simulator's."""

import re

from aiohttp.test_utils import TestClient, TestServer

from checkback.simulation.scenario import Scenario
from checkback.testing import Call, ScriptedModel, simulate
from tests.docs.pages import blocks
from tests.support.shared import ROOT

FIRST, AGENTS, SUB_AGENTS, TOOLS, OUTSIDE, HOSTED = blocks("library.md", "python")

# These pages' examples are tests themselves, which pytest collects from here.
exec("\n".join(blocks("testing.md", "python") + blocks("channels.md", "python")))


def run(code):
    exec(code, names := {"__name__": "example"})
    return names


async def test_the_first_bot_is_the_deploy_example():
    assert (ROOT / "examples/deploy_check/app.py").read_text() == FIRST


async def test_the_egg_timer(testbed):
    bed = await testbed(run(AGENTS)["bot"], model=ScriptedModel())
    posts = await bed.say("egg") + await bed.advance(minutes=6)
    assert [post.text for post in posts] == ["Six minutes.", "Your egg is ready."]


async def test_the_researcher(testbed):
    example = run(SUB_AGENTS.replace('"anthropic:claude-haiku-4-5"', "its_model"))
    example["its_model"] = ScriptedModel("Two outages.")
    model = ScriptedModel(Call("research", question="May?"), otherwise=lambda asked: asked.latest)
    bed = await testbed(example["bot"], model=model)
    [post] = await bed.say("What happened in May?")
    [turn] = await bed.bot.runtime.store.turns("web:test")
    assert (post.text, turn.requests) == ("Two outages.", 3)


async def test_the_loan(testbed):
    lend = Call("lend", item="drill", days=2)
    model = ScriptedModel(lend, lend, "Noted.", "May I have the drill back?")
    bed = await testbed(run(TOOLS)["bot"], model=model)
    await bed.say("I lent the drill")
    assert "already on loan" in model.prompts[-1].latest
    assert await bed.bot.records.get("loans", "drill") == {"days": 2}
    assert len(await bed.advance(days=2)) == 1


async def test_the_order(testbed):
    shop, bed = run(OUTSIDE), await testbed()
    await bed.say("hello")
    assert await shop["order_placed"](bed.bot, "web:tester", "7") == "scheduled"
    await shop["order_shipped"](bed.bot, "web:test", "7")
    [post] = await bed.advance(days=3)
    assert "Order 7 has shipped." in post.text


async def test_the_aiohttp_host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with TestClient(TestServer(run(HOSTED)["app"])) as client:
        assert (await client.get("/checkback/readyz")).status == 200


async def test_the_simulator_prints_what_its_page_shows(tmp_path):
    whole, *parts = blocks("simulator.md", "yaml")
    [shown] = blocks("simulator.md", "console")
    (path := tmp_path / "deploy.yml").write_text(whole)
    printed = f"{await simulate(path)}\n"
    steps = re.compile(r"(?m)^  \d\d:\d\d  \w+")
    assert steps.findall(shown) == steps.findall(printed)
    assert shown.partition("Ended")[2] == printed.partition("Ended")[2]
    path.write_text("".join([whole, *parts]))
    assert Scenario.load(path).script


def test_the_simulators_page_names_every_key():
    page = (ROOT / "docs/simulator.md").read_text(encoding="utf-8")
    schema = Scenario.model_json_schema()
    parts = [schema, *(part for name, part in schema["$defs"].items() if name != "Policy")]
    keys = {key for part in parts for key in part["properties"]}
    assert [key for key in keys if not re.search(rf"\b{key}[`:]", page)] == []
