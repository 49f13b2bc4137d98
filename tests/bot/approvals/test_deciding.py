import asyncio
from datetime import timedelta

import pytest

from checkback import ToolError
from checkback.channels import Actor, Decide, Profile
from checkback.policy.store import PolicyError
from checkback_scheduler import upkeep
from tests.bot.approvals.ops import ADA, BOB, ROLL_BACK, THREAD, fates, request
from tests.support.fake_model import Fail, call, silent
from tests.support.steps import texts

NAMED = {"approvers": {"web": [BOB]}}


async def decide(bed, asked, approve=True, person=ADA):
    """Without letting the bot work."""
    return await bed.bot.runtime.actions.perform(Actor(person), Decide(asked.id, approve))


@pytest.mark.parametrize(
    ("policy", "who", "refusal"),
    [
        ({}, {}, None),
        ({}, {"guest": True}, "Only an admin can decide that, or tester, who asked, unless"),
        ({}, {"person": BOB}, "Only an admin"),
        ({}, {"person": BOB, "admin": True}, None),
        (NAMED, {}, "Only web:bob can decide that."),
        (NAMED, {"person": "web:root", "admin": True}, "Only web:bob"),
        (NAMED, {"person": BOB}, None),
        ({"approvers": {"*": [BOB], "web": [ADA]}}, {"person": BOB}, "Only tester"),
        ({"approvers": {"slack:*": [BOB]}}, {}, None),
    ],
)
async def test_who_decides(start, ops, model, policy, who, refusal):
    bed = await start(ops.agent, policy=policy)
    await request(bed, model, private=False)
    answer, *_ = await bed.say("approve", private=False, **who)
    assert answer.text.startswith(refusal) if refusal else "approved" in answer.text
    assert ops.ran == ([] if refusal else ["api"])


@pytest.mark.parametrize("approvers", [{"slak:C1": [BOB]}, {"web": ["bob"]}, {"deploys": [BOB]}])
async def test_approvers_that_could_match_nothing_are_refused(bed, approvers):
    with pytest.raises(PolicyError, match="approvers"):
        await bed.bot.policy.update({"approvers": approvers})


async def test_a_notification_has_no_asker_and_cannot_approve(bed, model, ops):
    await bed.say("Hello.")
    model.will(ROLL_BACK, "approve")
    await bed.bot.notify(THREAD, "The error rate is 9%.")
    await bed.settle()
    [asked] = await bed.approvals()
    await bed.bot.notify(THREAD, f"approve {asked.id}")
    await bed.advance(minutes=1)
    with pytest.raises(PermissionError, match=r"Only an admin can decide that\."):
        await bed.approve()
    assert (asked.person, ops.ran) == (None, [])


@pytest.mark.parametrize("text", ["approve?", "deny?", "approve the budget", "do not approve"])
async def test_other_words_decide_nothing(bed, model, text):
    await request(bed, model)
    assert texts(await bed.say(text)) == ["OK."] and await fates(bed) == ["pending"]


async def test_a_bare_approve_does_not_reach_a_request_that_is_not_yet_shown(bed, model):
    await bed.say("Hello.")
    model.will(ROLL_BACK, "Asked.")
    await bed.send("Roll back.")
    await bed.worker.run_once()
    await asyncio.wait(bed.worker._jobs())
    assert "not been shown" in (await bed.say("approve"))[-1].text
    assert await fates(bed) == ["pending"]


async def test_many_decisions_on_two_replicas_run_it_once(start, ops, model, database_url):
    policy = {"approvers": {"web": [ADA, BOB]}}
    beds = [await start(ops.agent, database_url=database_url, policy=policy) for _ in range(2)]
    asked = await request(beds[0], model)
    clicks = [decide(bed, asked, person=person) for bed in beds for person in (ADA, BOB, ADA)]
    assert sum(result.changed for result in await asyncio.gather(*clicks)) == 1
    await asyncio.gather(*(bed.settle() for bed in beds))
    assert ops.ran == ["api"] and not (await decide(beds[1], asked, approve=False)).changed


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"allowed_destinations": []}, "destination_not_allowed"), (NAMED, "not_an_approver")],
)
async def test_the_policy_is_asked_again_at_the_start(bed, model, ops, change, reason):
    await decide(bed, await request(bed, model))
    await bed.bot.policy.update(change)
    *_, told = await bed.settle()
    assert "It did not run" in told.text and ops.ran == []
    assert await fates(bed) == [("cancelled", reason)]


@pytest.mark.parametrize("now", [Profile(active=False), Profile(admin=False)])
async def test_so_is_the_approvers_platform(bed, model, ops, now):
    asked = await request(bed, model)
    await bed.bot.runtime.actions.perform(Actor(BOB, admin=True), Decide(asked.id, True))
    bed.channel.profile = lambda person: asyncio.sleep(0, now if person == BOB else Profile())
    await bed.settle()
    assert await fates(bed) == [("cancelled", "not_an_approver")] and ops.ran == []


@pytest.mark.parametrize(("hours", "fate"), [(2, "done"), (25, "expired")])
async def test_a_paused_policy_holds_it_for_up_to_a_day(bed, model, ops, hours, fate):
    await request(bed, model)
    await bed.bot.policy.update({"paused": True})
    [told] = await bed.approve()
    await bed.advance(hours=hours)
    assert "paused" in told.text and ops.ran == []
    await bed.bot.policy.update({"paused": False})
    await bed.settle()
    assert await fates(bed) == [fate] and len(ops.ran) == (fate == "done")


@pytest.mark.parametrize("command", ["stop", "cancel", "cancel all", "cancel {id}"])
@pytest.mark.parametrize("approved", [False, True])
async def test_it_can_be_taken_back_until_it_starts(bed, model, ops, command, approved):
    asked = await request(bed, model)
    assert asked.id in (await bed.say("list"))[0].text
    if approved:
        await decide(bed, asked)
    *_, answer = await bed.say(command.format(id=asked.id))
    assert "ithdrew" in answer.text and await bed.advance(days=2) == []
    assert ops.ran == [] and (await bed.approvals())[0].status == "cancelled"


async def test_a_stop_lets_a_started_call_finish_and_the_thread_hears(bed, model, ops):
    await decide(bed, await request(bed, model))
    ops.may_finish.clear()
    await bed.worker.run_once()
    await ops.started.wait()
    await bed.send("stop")
    for lane in bed.worker._lanes:
        await lane.renew()
    ops.may_finish.set()
    asked = len(model.requests)
    *_, told = await bed.settle()
    assert told.text.endswith("Approved, and it ran.") and len(model.requests) == asked
    assert await fates(bed) == ["done"] and ops.ran == ["api"]


@pytest.mark.parametrize("error", [ToolError("No such version."), RuntimeError("secret")])
async def test_a_call_that_fails_is_not_tried_again(bed, model, ops, error):
    ops.error = error
    await request(bed, model)
    await bed.approve()
    await bed.advance(hours=1)
    assert await fates(bed) == ["failed"] and ops.ran == ["api"]
    assert (
        "reported an error" in model.requests[-1].last and "secret" not in model.requests[-1].last
    )


async def test_the_outcome_of_a_call_that_hangs_is_unknown(start, ops, model):
    bed = await start(ops.agent, settings={"tool_timeout_seconds": 0.2})
    await request(bed, model)
    ops.may_finish.clear()
    assert "outcome is unknown" in (await bed.approve())[1].text
    assert await fates(bed) == ["unknown"]


async def test_an_outage_holds_the_report_and_not_the_call(bed, model, ops):
    await request(bed, model)
    model.otherwise = Fail(529)
    posts = await bed.approve() + await bed.advance(hours=3)
    assert ops.ran == ["api"] and [text.endswith("it ran.") for text in texts(posts)] == [
        False,
        True,
    ]
    model.otherwise = "It is back on v1."
    assert texts(await bed.advance(hours=1)) == ["It is back on v1."] and ops.ran == ["api"]


@pytest.mark.parametrize("paused", [False, True])
async def test_the_thread_hears_that_it_ran_from_a_silent_or_muted_agent(bed, model, paused):
    await request(bed, model)
    await bed.say("pause") if paused else model.will(silent())
    assert (await bed.approve())[-1].text.endswith("Approved, and it ran.")


async def test_forgetting_covers_askers_and_approvers(start, ops, model, database_url):
    bed = await start(ops.agent, policy=NAMED, database_url=database_url)
    asked = await request(bed, model, private=False)
    await decide(bed, asked, person=BOB)
    await bed.bot.forget(BOB)
    await bed.settle()
    assert "Withdrawn: someone behind it was forgotten" in bed.posts[-1].text
    assert await fates(bed) == [("cancelled", "forgotten")] and ops.ran == []
    await request(bed, model, call("roll_back", service="diary"), private=False)
    assert (await bed.bot.forget(ADA))["approvals"] == 2
    assert await bed.approvals() == [] and await bed.advance(days=2) == []


async def test_only_finished_ones_are_pruned(bed, model):
    await request(bed, model)
    await bed.deny()
    await request(bed, model)
    await upkeep.prune(bed.bot.runtime.store.database, bed.clock.now() + timedelta(hours=1))
    assert await fates(bed) == ["pending"]


async def test_the_asker_is_told_when_a_request_goes_with_a_shared_turn(bed, model, ops):
    await bed.send("Hello.", person=BOB, private=False)
    asked = await request(bed, model, private=False)
    await bed.bot.forget(BOB)
    [told] = await bed.settle()
    assert told.text.startswith(f"Request `{asked.id}` was deleted")
    assert await bed.approvals() == [] and await bed.advance(days=2) == [] and ops.ran == []
