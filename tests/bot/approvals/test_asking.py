import json

import pytest

from checkback import Agent, Bot, SettingsError, Silence, ToolContext, tool
from checkback.testing import MemoryChannel, Testbed
from tests.bot.approvals.ops import ADA, BOB, ROLL_BACK, THREAD, fates, request
from tests.support.fake_model import call, silent
from tests.support.steps import ask, texts, tool_result


async def test_a_call_runs_only_once_it_is_approved(start, ops, model, database_url):
    bed = await start(ops.agent, database_url=database_url)
    model.will(ROLL_BACK, "I'll roll it back once that is approved.")
    reply, shown = await bed.say("Roll back api.")
    [asked] = await bed.approvals()
    assert reply.text == "I'll roll it back once that is approved." and ops.ran == []
    assert '```\nroll_back\n  service: "api"\n  force: false\n```' in shown.text
    assert f"`approve {asked.id}`" in shown.text and "Wed 2027-03-03 12:00" in shown.text

    model.will("It is back on v1.")
    acknowledged, answer = await bed.say("Approve!")
    assert acknowledged.text == f"tester approved `{asked.id}` (roll_back)."
    assert (answer.text, answer.human_initiated) == ("It is back on v1.", False)
    assert "api is back on v1" in model.requests[-1].last
    [done] = await bed.approvals()
    assert (done.status, done.person, done.decided_by) == ("done", ADA, ADA)
    assert (ops.ran, ops.contexts[0].key) == (["api"], asked.id)
    assert await bed.advance(days=2) == []


async def test_a_denial_and_an_expiry_each_reach_the_agent(bed, model, ops):
    await request(bed, model)
    assert len(await bed.say("deny")) == 2 and "Denied" in model.requests[-1].last
    late = await request(bed, model)
    assert await bed.advance(hours=23) == []
    assert texts(await bed.advance(hours=1)) == ["OK."] and "Expired" in model.requests[-1].last
    [answer] = await bed.say(f"approve {late.id}")
    assert "Expired" in answer.text and ops.ran == []
    assert sorted(await fates(bed)) == ["denied", "expired"]


async def test_it_cannot_be_approved_late_though_no_worker_has_expired_it(bed, model, ops):
    asked = await request(bed, model)
    bed.clock.advance(asked.expires_at - asked.created_at)
    await bed.approve(asked.id)
    assert await fates(bed) == ["expired"] and ops.ran == []


async def test_only_an_expiry_waits_for_quiet_hours_and_the_switch(start, ops, model):
    bed = await start(ops.agent, policy={"quiet_hours": "11:00-14:00", "enabled": False})
    await request(bed, model)
    assert texts(await bed.approve())[-1] == "OK." and ops.ran == ["api"]
    await request(bed, model)
    assert await bed.advance(hours=25) == [] and "expired" in await fates(bed)
    assert await bed.advance(hours=2) == []
    await bed.bot.policy.update({"enabled": True})
    assert texts(await bed.settle()) == ["OK."]


async def test_the_same_call_in_any_spelling_is_one_request(bed, model):
    first = await request(bed, model)
    again = await tool_result(bed, model, call("roll_back", force="false", Service="api"))
    assert (again["status"], again["id"]) == ("exists", first.id)
    assert sum(post.approval is not None for post in bed.posts) == 1


async def test_a_thread_has_at_most_five_open(bed, model):
    told = await tool_result(bed, model, [call("roll_back", service=f"s{n}") for n in range(6)])
    assert "5 open requests" in told and len(await bed.approvals()) == 5
    [which] = await bed.say("approve")
    assert which.text.startswith("Which one?") and await fates(bed) == ["pending"] * 5


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"service": "x" * 2500}, "too long to show"),
        ({"service": "\u202e" * 500}, "too long to show"),
        ({}, "service: Field required"),
        ({"service": "api", "now": 1}, "Unknown parameter now"),
    ],
)
async def test_a_call_that_cannot_be_shown_or_run_asks_nobody(bed, model, arguments, why):
    assert why in await tool_result(bed, model, call("roll_back", **arguments))
    assert await bed.approvals() == []


async def test_a_request_that_a_channel_would_split_is_refused(start, ops, model):
    class Terse(MemoryChannel):
        def split(self, text):
            return [text[:100], text[100:]] if len(text) > 100 else [text]

    bed = await start(ops.agent, channels=[Terse("sms")], policy={"allowed_destinations": ["*"]})
    assert "too long" in await tool_result(bed, model, ROLL_BACK, thread="sms:1", person="sms:1")


async def test_odd_arguments_are_shown_and_run_exactly(bed, model, ops):
    odd = 'api\n```\n  force: true **b** <@U1> \u202eipa\u200b\u3164\x1b\x7f\u2028 é 日本 "\\'
    await request(bed, model, call("roll_back", service=odd))
    _, service, _ = bed.posts[-1].approval.call.split("\n")
    assert service.isprintable() and "\u3164" not in service and "é 日本" in service
    assert json.loads(service.partition(": ")[2]) == odd
    await bed.approve()
    assert ops.ran == [odd]


async def test_no_request_is_made_where_its_result_could_not_be_posted(start, ops, model):
    bed = await start(ops.agent, policy={"allowed_destinations": []})
    assert "not allowed in web" in await tool_result(bed, model, ROLL_BACK)
    assert await bed.approvals() == [] and bed.posts[-1].refused_turn


async def test_a_turn_that_fails_leaves_no_request(start, ops):
    async def failing(turn):
        await turn.call("roll_back", {"service": "api"})
        raise RuntimeError

    bed = await start(Agent(run=failing, tools=ops.agent.tools))
    await bed.say("Roll back.")
    assert await bed.approvals() == []


async def test_a_silent_follow_up_still_shows_its_request(bed, model):
    await ask(bed, model, delay_minutes=5)
    model.will(ROLL_BACK, silent())
    [shown] = await bed.advance(minutes=5)
    assert shown.approval and (await bed.approvals())[0].person == ADA


async def test_a_muted_follow_up_asks_nobody(bed, model):
    await ask(bed, model, delay_minutes=5)
    await bed.say("pause")
    model.will(ROLL_BACK, silent())
    await bed.advance(minutes=5)
    assert await bed.approvals() == []


async def test_in_a_turn_of_two_people_the_agent_says_who_asked(bed, model):
    await bed.send("Roll back api.", private=False)
    model.will(call("roll_back", service="api", asked_by="tester"), "Asked.")
    await bed.say("Good luck.", person=BOB, private=False)
    [asked] = await bed.approvals()
    assert (asked.person, asked.arguments) == (ADA, {"service": "api", "force": False})


async def test_people_only_wins(start, ops, model):
    guarded = tool(ops.roll_back, needs_approval=True, people_only=True)
    bed = await start(Agent(tools=[guarded]))
    await ask(bed, model, delay_minutes=5)
    assert "roll_back" in model.requests[-1].tools
    assert "request_approval" not in model.requests[-1].tools
    await bed.advance(minutes=5)
    assert "roll_back" not in model.requests[-1].tools
    await request(bed, model)
    await bed.approve()
    assert ops.ran == ["api"]


async def test_an_agent_without_such_a_tool_is_offered_nothing_new(start, model):
    bed = await start()
    assert texts(await bed.say("approve") + await bed.say("deny a2bcd")) == ["OK.", "OK."]
    assert "approval" not in json.dumps(model.requests[-1]["tools"])


@pytest.mark.parametrize("name", ["rollback", "watch"])
async def test_a_name_that_guards_nothing_stops_the_start(ops, name):
    agent = Agent(tools=[ops.roll_back], approval_tools=[name])
    with pytest.raises(SettingsError, match="approval_tools"):
        await Testbed(Bot([agent])).__aenter__()


async def test_an_approved_call_keeps_records_and_sets_follow_ups(start):
    async def lend(context: ToolContext) -> str:
        await context.records.put("loans", "drill", {"to": context.person})
        return (await context.follow_ups.add("Ask for it back.", delay_minutes=60)).status

    async def agent(turn):
        return (await turn.call("lend", {})).result if turn.human_initiated else Silence()

    bed = await start(Agent(run=agent, tools=[lend], approval_tools=["lend"]))
    await bed.say("Lend it.")
    await bed.approve()
    assert await bed.bot.records.get("loans", "drill") == {"to": ADA}
    assert [item.thread for item in await bed.bot.follow_ups.list()] == [THREAD]
