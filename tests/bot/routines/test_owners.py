"""A deactivated asker, `adopt`, handing over, and one person's follow-ups in every thread."""

import pytest

from checkback_channels.values import Message
from tests.bot.approvals.ops import IN_ADVANCE, ROLL_BACK, Ops, fates
from tests.bot.routines.steps import ADA, BOB, BOSS, DAILY, fresh, routine, say
from tests.support.fake_model import schedule
from tests.support.steps import ask, state


async def test_it_is_held_for_a_week_with_one_notice(bed, model, gone):
    item = await routine(bed, model, every_minutes=60)
    gone.add(ADA)
    [notice] = await bed.advance(days=3)
    assert f"`adopt {item.id}` by Tue 2027-03-09 13:00" in notice.text and not notice.askers
    await bed.bot.policy.update({"max_delay_days": 20})
    for command in ("run now", "renew", "keep"):
        assert f"`adopt {item.id}` first" in await say(bed, command, BOSS)
    assert "held until someone says `adopt`" in await say(bed, "list", BOB)
    assert await bed.advance(days=4) == []
    assert await state(bed, item) == ("held", "asker_deactivated")
    assert await bed.advance(hours=1) == [] and len(model.requests) == 2
    assert await state(bed, item) == ("failed", "asker_deactivated")
    assert await say(bed, "adopt", BOB) == "OK."


@pytest.mark.parametrize("guest", [False, True])
async def test_whoever_adopts_it_owns_it_and_it_keeps_its_zone(bed, model, gone, guest):
    await say(bed, "timezone Asia/Tokyo")
    item = await routine(bed, model, **DAILY, urgent=True)
    await say(bed, "keep", BOSS)
    await say(bed, "timezone Europe/Berlin", BOB)
    gone.add(ADA)
    await bed.advance(days=2)
    answer = await say(bed, "adopt", BOB, guest=guest)
    assert "is yours now" in answer and answer.endswith("OK.")
    item = await fresh(bed, item)
    assert (item.person, item.timezone, item.standing, item.urgent) == (
        BOB,
        "Asia/Tokyo",
        True,
        False,
    )
    posts = await bed.advance(days=10)
    assert [(p.created_at.hour, p.askers) for p in posts] == [(0, [BOB])] * 10
    await bed.bot.runtime.store.forget(ADA)
    assert len(await bed.advance(days=1)) == 1


@pytest.mark.parametrize(
    ("policy", "why"),
    [({"enabled": False}, "switched off"), ({"max_active_per_person": 0}, "as many")],
)
async def test_only_someone_who_may_schedule_adopts(bed, model, gone, policy, why):
    item = await routine(bed, model)
    gone.add(ADA)
    await bed.advance(days=1)
    await bed.bot.policy.update(policy)
    assert why in await say(bed, "adopt", BOB) and (await fresh(bed, item)).person == ADA


async def test_it_goes_on_if_its_asker_comes_back(bed, model, gone):
    item = await routine(bed, model)
    gone.add(ADA)
    await bed.advance(days=2)
    gone.clear()
    assert len(await bed.advance(days=1)) == 1 and (await fresh(bed, item)).adopt_by is None


async def test_a_one_off_and_a_private_repeat_end_as_before(bed, model, gone):
    one_off = await routine(bed, model, delay_minutes=5)
    private = await ask(bed, model, thread="web:dm", person=ADA, **DAILY)
    gone.add(ADA)
    assert await bed.advance(days=1) == []
    assert {await state(bed, f) for f in (one_off, private)} == {("failed", "asker_deactivated")}


async def test_a_thread_hears_that_an_approved_call_ended_with_its_asker(start, model):
    ops = Ops()
    bed = await start(ops.agent, policy={"approvers": {"web": [BOB]}})
    model.will(schedule(delay_minutes=60, key="night"), IN_ADVANCE, "I have asked.")
    await say(bed, "Roll back tonight.")
    await bed.approve(person=BOB)
    bed.channel.deactivated.add(ADA)
    [told] = await bed.advance(days=1)
    assert "did not run" in told.text and not told.askers
    assert ops.ran == [] and await fates(bed) == [("cancelled", "unused")]


async def test_a_paused_thread_hears_of_it_when_it_resumes(bed, model, gone):
    item = await routine(bed, model)
    await say(bed, "pause")
    gone.add(ADA)
    assert await bed.advance(days=1) == []
    assert f"adopt {item.id}" in await say(bed, "resume", BOB)


async def test_handing_over_moves_those_in_shared_threads_without_approvals(
    start, model, database_url
):
    ops = Ops()
    bed = await start(ops.agent, database_url=database_url)
    repeat = await routine(bed, model, thread="web:other")
    private = await ask(bed, model, thread="web:dm", person=ADA, **DAILY)
    model.will(schedule(delay_minutes=60, key="night"), IN_ADVANCE, "I have asked.")
    await say(bed, "Roll back tonight.")
    await bed.approve(person=ADA)
    for nobody in (ADA, "slack:U1", "bob", "web:"):
        with pytest.raises(ValueError, match="someone else"):
            await bed.bot.follow_ups.hand_over(ADA, nobody)
    result = await bed.bot.follow_ups.hand_over(ADA, BOB)
    assert len(result.moved) == 2 and list(result.left) == [private.id]
    assert (await fresh(bed, repeat)).person == BOB
    assert sum("has taken over" in post.text for post in await bed.settle()) == 2
    model.will(ROLL_BACK, "I have asked.")
    await bed.advance(hours=1)
    assert ops.ran == [] and ("cancelled", "handed_over") in await fates(bed)


async def test_list_all_shows_only_mine_and_only_in_private(bed, model):
    await routine(bed, model, "Shared one.")
    await ask(bed, model, "Private one.", thread="web:dm", person=ADA, delay_minutes=5)
    await ask(bed, model, "Not hers.", thread="web:bobs", person=BOB, delay_minutes=5)
    [listed] = await bed.say("List all.", thread="web:dm", person=ADA)
    assert "Private one. (here)" in listed.text and "Shared one. (in web)" in listed.text
    assert "Not hers" not in listed.text and "in its own thread" in listed.text
    [visit] = await bed.say("list all", thread="web:bobs", person=ADA, admin=True)
    for refusal in (await say(bed, "list all"), visit.text):
        assert "only in a private thread" in refusal and "one." not in refusal


async def test_stop_all_cancels_what_i_asked_agents_for(start, model):
    bed = await start(Ops().agent)
    mine = [await routine(bed, model), await routine(bed, model, "Secret.", thread="web:other")]
    bobs = await ask(bed, model, person=BOB, thread="web:bobs", delay_minutes=5)
    coded = await bed.bot.follow_ups.add("Report.", thread="web:test", person=ADA, **DAILY)
    model.will(ROLL_BACK, "I have asked.")
    await say(bed, "Roll back.", thread="web:third")
    message = Message("web:test", ADA, "stop all", "once", guest=True)
    await bed.bot.runtime.intake.receive(message)
    [answer] = await bed.settle()
    assert "2 follow-ups" in answer.text and "1 request" in answer.text and "goes on" in answer.text
    statuses = [(await fresh(bed, item)).status for item in (*mine, bobs, coded.follow_up)]
    assert statuses == ["cancelled", "cancelled", "pending", "pending"]
    later = await routine(bed, model)
    assert not await bed.bot.runtime.intake.receive(message) and (await fresh(bed, later)).active


@pytest.mark.parametrize("politely", ["Please {}.", "{}, please"])
async def test_these_commands_may_be_said_politely(bed, model, gone, politely):
    await routine(bed, model)
    assert "Kept" in await say(bed, politely.format("keep"), BOSS)
    gone.add(ADA)
    await bed.advance(days=1)
    for command, answer in [("adopt", "yours"), ("list all", "private"), ("stop all", "cancelled")]:
        assert answer in await say(bed, politely.format(command), BOB)
    assert await say(bed, politely.format("stop"), BOB) == "OK."
