"""Tools of an existing pydantic-ai agent and of an MCP server, and scenarios."""

import pydantic_ai
import pytest
from pydantic_ai.toolsets import FunctionToolset

from checkback import Agent, Bot, Settings, counted
from checkback.cli.doctor import services
from checkback.testing import Call, ScriptedModel, Testbed, simulate
from tests.bot.approvals.ops import fates, in_advance, request
from tests.bot.tools.mcp.test_mcp import http  # noqa: F401
from tests.support.fake_model import call
from tests.support.steps import texts


def existing(way, ran):
    def roll_back(ctx: pydantic_ai.RunContext[str], service: str) -> str:
        if way == "raising" and not ctx.tool_call_approved:
            raise pydantic_ai.ApprovalRequired
        if service == "db":
            raise pydantic_ai.ModelRetry("No such service.")
        ran.append(f"{service} in {ctx.deps}")
        return "back on v1"

    toolset = FunctionToolset([roll_back], requires_approval=way == "declared")
    toolsets = [toolset.filtered(lambda *_: True) if way == "named" else toolset]
    names = ["roll_back"] if way == "named" else []
    return Agent(run=pydantic_ai.Agent(toolsets=toolsets), deps="prod", approval_tools=names)


@pytest.mark.parametrize("way", ["named", "declared", "raising"])
async def test_a_toolsets_tool(start, model, way):
    bed = await start(existing(way, ran := []))
    await request(bed, model)
    assert ran == [] and "waiting_for_approval" in model.requests[-1].last
    asked = len(model.requests)
    await bed.approve()
    assert ran == ["api in prod"] and len(model.requests) == asked + 1
    assert "back on v1" in model.requests[-1].last
    await bed.advance(minutes=1)
    await request(bed, model, call("roll_back", service="db"))
    await bed.approve()
    assert await fates(bed) == ["done", "failed"] and "No such service" in model.requests[-1].last


@pytest.mark.parametrize("way", ["named", "declared"])
async def test_a_toolsets_tool_in_advance(start, model, way):
    bed = await start(existing(way, ran := []))
    await in_advance(bed, model)
    model.will(call("roll_back", service="api"), lambda asked: asked.last)
    assert texts(await bed.advance(hours=1))[-1] == "back on v1" and ran == ["api in prod"]


async def test_the_doctor_finds_a_name_that_no_toolset_has(model):
    agent = existing("named", [])
    misspelt = Agent(run=agent.run, approval_tools=["roll_back", "fetch_url", "rollback"])
    bot = Bot([misspelt], settings=Settings(model="scripted", model_base_url=model.url))
    async with Testbed(bot, in_memory=True) as bed:
        [finding] = await services.approval_tools(bed.bot.runtime)
    assert (finding.level, model.requests) == ("FAULT", [])
    assert "rollback" in finding.detail and "Did you mean roll_back?" in finding.fix


async def test_an_mcp_tool_waits_for_its_server(start, model, http):  # noqa: F811
    server = {"name": "ci", "agents": ["generalist"], "url": http.url}
    bed = await start(settings={"mcp_servers": [server | {"approval_tools": ["roll_back"]}]})
    async with http.running():
        await request(bed, model)
    *_, told = await bed.approve()
    assert "its server is down" in told.text and await bed.advance(minutes=2) == []
    async with http.running():
        await bed.advance(minutes=1)
    assert http.log == ["rolled back api"] and await fates(bed) == ["done"]


async def test_a_sub_agent_in_an_approved_call_is_counted(start):
    helper = pydantic_ai.Agent(ScriptedModel("Two outages."))

    async def research() -> str:
        return (await helper.run("May?", model=counted(helper.model))).output

    script = ScriptedModel(Call("research"), "Asked.", otherwise=lambda asked: asked.latest)
    bed = await start(Agent(model=script, tools=[research], approval_tools=["research"]))
    await bed.say("Look into May.")
    assert "Two outages." in (await bed.approve())[-1].text
    turns = await bed.bot.runtime.store.turns("web:test")
    assert [turn.requests for turn in turns if turn.outcome == "called"] == [1]


@pytest.mark.parametrize(("word", "status"), [("approve", "done"), ("deny", "denied")])
async def test_a_scenario_decides_and_expects(word, status):
    report = await simulate(
        {
            "start": "2027-03-02 09:00",
            "tools": [{"name": "restart", "parameters": {"host": ""}, "needs_approval": True}],
            "world": {"restart": "up again"},
            "person_messages": [{"at": "09:00", "text": "Restart web1."}],
            "triggers": [{"when": {"approval": "restart"}, "after": "5m", "say": word}],
            "script": [
                {"when": "Restart web1", "call": "restart", "with": {"host": "web1"}},
                {"after": "restart", "reply": "Asked."},
                {"reply": "{latest}"},
            ],
            "expect": {
                "approvals": [
                    {"tool": "restart", "contains": "web1", "at": "09:00"},
                    {"tool": "restart", "status": status, "at": "09:05", "count": 1},
                ],
                "posts": [{"contains": "up again", "count": int(word == "approve")}],
            },
        }
    )
    assert report.passed, report
    assert f"{status}: restart" in str(report)
