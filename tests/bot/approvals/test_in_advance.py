import pytest

from checkback import Bot, Check, Settings
from checkback.testing import Testbed
from tests.bot.approvals.ops import ADA, BOB, IN_ADVANCE, ROLL_BACK, THREAD, fates, in_advance
from tests.support.fake_model import Fail, call, schedule
from tests.support.steps import texts, tool_result

WATCH = call("watch", instruction="Roll back.", check="errors", contains="high", key="night")


@pytest.fixture
def rate():
    return ["low"]


@pytest.fixture
async def watching(ops, model, rate):
    async def errors(_):
        return rate[0].strip()

    settings = Settings(model="scripted", model_base_url=model.url)
    bot = Bot([ops.agent], checks=[Check("errors", "The error rate.", errors)], settings=settings)
    async with Testbed(bot, policy={"quiet_hours": "13:00-07:00"}, in_memory=True) as bed:
        yield bed


async def test_it_runs_in_the_night_when_the_watch_matches(watching, model, ops, rate):
    watch = await in_advance(watching, model, call("watch", **WATCH.arguments, every_minutes=60))
    shown, acknowledged = watching.posts[-2:]
    assert "in advance" in shown.text and watch.id in shown.text
    for post in (shown, acknowledged):
        assert "high" in post.text and "Thu 2027-03-04 07:00" not in post.text
    assert await watching.advance(hours=14, minutes=30) == [] and ops.ran == []
    rate[0] = "high"
    model.will(ROLL_BACK, "I rolled api back.")
    ran, reply = await watching.advance(minutes=30)
    assert ran.text.endswith("it ran.") and reply.text == "I rolled api back."
    assert (ops.ran, ops.contexts[0].now.hour, ops.contexts[0].human_initiated) == (
        ["api"],
        3,
        False,
    )
    assert await watching.advance(days=2) == [] and await fates(watching) == ["done"]


@pytest.mark.parametrize("ending", ["deadline", "broken", "run now", "late"])
async def test_it_does_not_hold_when_a_watch_ends_otherwise(watching, model, ops, rate, ending):
    watch = await in_advance(watching, model, call("watch", **WATCH.arguments, until="30m"))
    model.will(ROLL_BACK, "I have asked again.")
    if ending == "broken":
        rate[0] = None
    elif ending == "run now":
        await watching.say("run now")
    elif ending == "late":  # the bot was down, and finds it true only after the deadline
        watching.clock.advance(2 * (watch.due_at - watch.created_at))
        rate[0] = "high"
    await watching.advance(hours=20)
    assert ops.ran == [] and await fates(watching) in (
        [("cancelled", "unused"), "pending"],
        ["pending", ("cancelled", "unused")],
    )


async def test_a_one_off_runs_at_its_time_in_quiet_hours(start, ops, model, database_url):
    bed = await start(ops.agent, policy={"quiet_hours": "12:30-07:00"}, database_url=database_url)
    await in_advance(bed, model)
    assert all("13:00" in post.text for post in bed.posts[-2:])
    model.will(ROLL_BACK, "Done.")
    await bed.advance(hours=1)
    assert ops.ran == ["api"] and "approved in advance for this turn" in model.requests[-1].prompt


async def test_other_arguments_and_a_second_call_ask_anew(bed, model, ops):
    await in_advance(bed, model)
    model.will(call("roll_back", service="api", force=True), ROLL_BACK, ROLL_BACK, "Done.")
    await bed.advance(hours=1)
    assert ops.ran == ["api"] and await fates(bed) == ["done", "pending", "pending"]


async def test_no_other_turn_can_use_it(bed, model, ops):
    await in_advance(bed, model)
    assert (await tool_result(bed, model, ROLL_BACK))["status"] == "waiting_for_approval"
    await bed.deny()
    await bed.advance(minutes=59)
    bed.clock.advance((await bed.worker.next_due()) - bed.clock.now())
    await bed.bot.notify(THREAD, "Roll back api now.")
    model.will("It looks fine.", ROLL_BACK, "I have asked.")
    await bed.settle()
    assert "notification" not in model.requests[-3].last and ops.ran == []


async def test_a_turn_that_is_tried_again_gets_the_result_and_no_second_run(bed, model, ops):
    await in_advance(bed, model)
    model.will(ROLL_BACK, Fail(400))
    model.otherwise = lambda asked: asked.last if asked.after_tool else ROLL_BACK
    await bed.advance(minutes=60)
    await bed.advance(minutes=1)
    assert ops.ran == ["api"] and "done" in await fates(bed)
    assert "api is back on v1" in texts(bed.posts)


@pytest.mark.parametrize("command", ["cancel", "stop"])
async def test_cancel_and_stop_withdraw_it_for_good(bed, model, ops, command):
    item = await in_advance(bed, model)
    assert "ithdr" in " ".join(texts(await bed.say(command)))
    async with bed.bot.runtime.store.edit(THREAD) as edit:
        changes = bed.bot.follow_ups._changes(edit)
        await changes.revive(*await edit.follow_ups(id=item.id))
    await bed.say("Hello again.")
    model.will(ROLL_BACK, "I have asked.")
    await bed.advance(hours=1)
    assert ops.ran == []


@pytest.mark.parametrize("command", ["run now", "snooze 1h"])
@pytest.mark.parametrize(("person", "holds"), [(ADA, True), (BOB, False)])
async def test_only_an_approver_may_change_its_time(bed, model, ops, command, person, holds):
    await in_advance(bed, model)
    model.will(ROLL_BACK, "Over.")
    posts = await bed.say(command, person=person, private=False) + await bed.advance(hours=2)
    assert ops.ran == ["api"] * holds
    assert any("needs a new approval" in text for text in texts(posts)) != holds


async def test_a_move_by_code_or_the_agent_voids_it(bed, model):
    item = await in_advance(bed, model)
    await bed.bot.follow_ups.move(item.id, delay_minutes=90)
    assert "Withdrawn" in (await bed.settle())[0].text
    await tool_result(bed, model, IN_ADVANCE)
    await bed.approve()
    await tool_result(bed, model, call("cancel_follow_up", id="night"))
    assert "the agent cancelled" in bed.posts[-1].text


async def test_one_that_nobody_approved_ends_with_its_follow_up(bed, model, ops):
    await in_advance(bed, model, approve=False)
    await bed.advance(hours=1)
    assert await fates(bed) == [("cancelled", "unused")] and await bed.advance(days=1) == []


async def test_a_pause_during_the_turn_keeps_it_for_later(bed, model, ops):
    async def pausing(_):
        await bed.bot.policy.update({"paused": True})
        return ROLL_BACK

    await in_advance(bed, model)
    model.will(pausing, "It was refused.", ROLL_BACK, "Done.")
    assert await bed.advance(hours=2) == [] and ops.ran == []
    await bed.bot.policy.update({"paused": False})
    assert texts(await bed.settle())[-1] == "Done." and ops.ran == ["api"]


@pytest.mark.parametrize(
    ("setting", "changes", "why"),
    [
        ({"every_minutes": 60}, {}, "A repeat cannot"),
        ({"delay_minutes": 60, "post_as_is": True}, {}, "A plain reminder"),
        ({"delay_minutes": 60 * 24 * 40}, {}, "at most 30 days"),
        ({"delay_minutes": 60}, {"follow_up": "day"}, "no pending follow-up day"),
        ({"delay_minutes": 60}, {"tool": "fetch_url"}, "cannot be approved in advance"),
        ({"delay_minutes": 60}, {"arguments": "[1]"}, "must be a JSON object"),
        ({"delay_minutes": 60}, {"arguments": {"servce": "api"}}, "Did you mean service?"),
    ],
)
async def test_what_cannot_be_approved_in_advance(bed, model, setting, changes, why):
    asking = call("request_approval", **IN_ADVANCE.arguments | changes)
    assert why in await tool_result(bed, model, schedule(key="night", **setting), asking)
    assert await bed.approvals() == []
