"""`keep`, and what the caps count afterwards."""

import pytest

from checkback.testing import Testbed
from tests.bot.routines.steps import ADA, BOB, BOSS, DAILY, fresh, notices, routine, say
from tests.support.fake_model import Fail, call, schedule, silent


@pytest.mark.parametrize(
    ("approvers", "person", "may"),
    [
        ([], ADA, False),
        ([], BOSS, True),
        ([BOB], BOB, True),
        ([BOB], BOSS, True),
        ([BOB], ADA, False),
    ],
)
async def test_who_may_keep(start, model, approvers, person, may):
    bed = await start(policy={"approvers": {"web": approvers} if approvers else {}})
    item = await routine(bed, model)
    answer = await say(bed, "Keep.", person, guest=person == BOB)
    assert ("every day at 09:00, standing" if may else "Only an admin") in answer
    assert ((await fresh(bed, item)).until is None) == may


async def test_the_caps_count_the_last_thirty_days(start, model, database_url):
    caps = {"max_turns_per_thread": 5, "max_tokens_per_thread": 12_000}
    bed = await start(policy=caps, database_url=database_url)
    item = await routine(bed, model, cron="0 9 * * 1")
    assert "cap" not in await say(bed, "keep", BOSS)
    posts = await bed.advance(days=7 * 16)
    assert len(posts) == 16 and notices(posts) == []
    assert (await fresh(bed, item)).status == "pending"


@pytest.mark.parametrize("cap", [{"max_turns_per_thread": 5}, {"max_tokens_per_thread": 12_000}])
async def test_they_still_end_one_that_runs_too_often(start, model, cap):
    bed = await start(policy=cap)
    item = await routine(bed, model)
    assert ("cap of 5 turns" in await say(bed, "keep", BOSS)) == ("max_turns_per_thread" in cap)
    *runs, stopped = await bed.advance(days=20)
    assert 0 < len(runs) < 11 and "reached its cap" in stopped.text
    await say(bed, "renew")
    assert len(await bed.advance(days=2)) == 2 and (await fresh(bed, item)).until is None


async def test_failing_runs_count_once_each(start, model):
    bed = await start(policy={"max_turns_per_thread": 3})
    item = await routine(bed, model)
    await say(bed, "keep", BOSS)
    model.otherwise = lambda asked: "OK." if asked.is_probe else Fail(400)
    await bed.advance(days=3)
    assert (await fresh(bed, item)).status == "pending"
    await bed.advance(days=1)
    assert (await fresh(bed, item)).reason == "thread_cap"


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"max_unprompted_tokens_per_day": 1}, "held"),
        ({"enabled": False}, "held"),
        ({"allowed_destinations": []}, "blocked"),
        ("stop", "cancelled"),
    ],
)
async def test_daily_caps_the_gate_and_stop_still_apply(bed, model, change, status):
    item = await routine(bed, model)
    await say(bed, "keep", BOSS)
    await (say(bed, change) if change == "stop" else bed.bot.policy.update(change))
    await bed.advance(hours=22)
    assert (await fresh(bed, item)).status == status and len(model.requests) == 2


async def test_an_end_that_was_asked_for_stays(bed, model):
    await routine(bed, model, cron="0 9 * * 1", until="2027-06-01 00:00", post_as_is=True)
    assert "until Mon 2027-05-31 09:00 UTC, standing" in await say(bed, "keep", BOSS)
    posts = await bed.advance(days=120)
    assert len(posts) == 14 and "has had its last run" in posts[-1].text


async def test_keep_brings_back_one_that_has_just_run_out(bed, model):
    await routine(bed, model, **DAILY, until="2d")
    await bed.advance(days=3)
    assert "standing" in await say(bed, "keep", BOSS)
    assert len(await bed.advance(days=3)) == 3
    assert "needs no renewing" in await say(bed, "renew")


async def test_keep_and_adopt_go_to_the_agent_unless_something_can_take_them(bed, model):
    one_off = await routine(bed, model, delay_minutes=60)
    for text in ("keep", "adopt", "keep f2abc"):
        assert await say(bed, text, BOSS) == "OK."
    assert "does not repeat" in await say(bed, f"keep {one_off.id}", BOSS)
    first, _ = await routine(bed, model), await routine(bed, model, "Count.")
    for text in ("keep?", "keep going", "adopt"):
        assert await say(bed, text, BOSS) == "OK."
    assert "Which one?" in await say(bed, "keep", BOSS)
    assert "not waiting" in await say(bed, f"adopt {first.id}")
    await say(bed, f"cancel {first.id}")
    assert "already cancelled" in await say(bed, f"keep {first.id}", BOSS)


async def test_code_sets_and_keeps_one(bed):
    await bed.say("Hello.")
    add = bed.bot.follow_ups.add
    item = (await add("Report.", thread="web:test", cron="0 9 1 * *", standing=True)).follow_up
    assert item.until is None and len(await bed.advance(days=366)) == 12
    other = (await add("Count.", thread="web:test", every_minutes=1440)).follow_up
    assert (await bed.bot.follow_ups.keep(other.id)).standing
    with pytest.raises(ValueError, match="Only a repeat"):
        await add("Once.", thread="web:test", delay_minutes=5, standing=True)


@pytest.mark.parametrize(
    ("instruction", "cron", "stays"),
    [
        ("Report.", "0 10 * * *", True),
        ("Report.", "0 * * * *", False),
        ("Pay.", "0 9 * * *", False),
    ],
)
async def test_an_agent_can_move_it_but_not_widen_it(bed, model, instruction, cron, stays):
    item = await routine(bed, model, "Report.")
    await say(bed, "keep", BOSS)
    model.will(call("cancel_follow_up", id=item.id), schedule(instruction, cron=cron), "Changed.")
    assert ("was standing" in await say(bed, "Change it.")) != stays
    [new] = await bed.bot.follow_ups.list(status="pending")
    assert (new.until is None) == stays


@pytest.mark.parametrize("plain", [True, False])
async def test_a_plain_reminder_does_not_become_a_standing_turn_of_a_model(bed, model, plain):
    item = await routine(bed, model, "Report.", **DAILY, post_as_is=True)
    await say(bed, "keep", BOSS)
    anew = schedule("Report.", **DAILY, post_as_is=plain)
    model.will(call("cancel_follow_up", id=item.id), anew, "Changed.")
    assert ("was standing" in await say(bed, "Change it.")) != plain


@pytest.mark.parametrize("keep", [True, False])
async def test_an_agent_cannot_end_one_in_silence(bed, model, keep):
    item = await routine(bed, model)
    if keep:
        await say(bed, "keep", BOSS)
    model.will(call("cancel_follow_up", id=item.id), silent())
    told = notices(await bed.advance(days=2))
    assert [item.id in text and "I have cancelled it" in text for text in told] == [True] * keep
    assert (await fresh(bed, item)).status == "cancelled"


@pytest.mark.parametrize("keep", [True, False])
async def test_the_rule_based_agent_moves_one_and_it_ends_as_before(keep):
    async with Testbed(in_memory=True) as bed:
        await say(bed, "remind me every day at 9am to stand up")
        if keep:
            await say(bed, "keep", BOSS)
        assert "Moved" in await say(bed, "move it to 10am from now on")
        posts = await bed.advance(days=40)
        assert posts[0].created_at.hour == 10 and len(notices(posts)) == (0 if keep else 2)
