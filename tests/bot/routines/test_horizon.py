"""The horizon: its warning, its second run, and the steps to a far slot."""

from datetime import UTC, datetime, timedelta

import pytest

from checkback.testing import Testbed
from checkback_channels.controls import Actor, ChangeFollowUp
from tests.bot.routines.steps import BOSS, DAILY, fresh, notices, routine, say
from tests.support.fake_model import silent

MONTHLY = {"cron": "0 9 1 * *"}


def days(posts):
    return [f"{post.created_at:%d %b}" for post in posts if post.role == "agent"]


@pytest.mark.parametrize("answer", ["Two are open.", silent()])
async def test_it_warns_once_at_its_last_run_but_one(start, model, database_url, answer):
    bed = await start(policy={"max_repeat_days": 4}, database_url=database_url)
    item, model.otherwise = await routine(bed, model), answer
    assert notices(await bed.advance(days=2)) == []
    warning = (await bed.advance(days=1))[-1]
    assert "one run left, Sat 2027-03-06 09:00" in warning.text
    assert warning.confirms[0].offers == ("renew", "keep")
    await say(bed, "run now")
    assert sum("one run left" in post.text for post in bed.posts) == 1

    assert "Renewed" in await say(bed, "renew")
    assert sum("one run left" in text for text in notices(await bed.advance(days=9))) == 1
    assert (await fresh(bed, item)).reason == "ran_out"


@pytest.mark.parametrize(("until", "warnings"), [("3d", 0), ("4d", 0), ("100h", 0), ("5d", 1)])
async def test_only_the_horizon_warns(start, model, until, warnings):
    bed = await start(policy={"max_repeat_days": 4})
    await routine(bed, model, **DAILY, until=until, post_as_is=True)
    assert sum("one run left" in t for t in notices(await bed.advance(days=7))) == warnings


async def test_renew_stops_at_the_end_that_was_asked_for(start, model):
    bed = await start(policy={"max_repeat_days": 4})
    await routine(bed, model, **DAILY, until="5d", post_as_is=True)
    await bed.advance(days=3)
    await say(bed, "renew")
    posts = await bed.advance(days=9)
    assert days(posts) == ["06 Mar", "07 Mar"] and len(notices(posts)) == 1


@pytest.mark.parametrize("cap", [{"max_turns_per_thread": 3}, {"max_tokens_per_thread": 12_000}])
@pytest.mark.parametrize("button", ["renew", "keep"])
async def test_a_click_starts_the_threads_caps_anew(start, model, cap, button):
    bed = await start(policy=cap)
    item = await routine(bed, model)
    assert "reached its cap" in (await bed.advance(days=20))[-1].text
    click = ChangeFollowUp(button, item.id, item.thread)
    assert (await bed.bot.runtime.actions.perform(Actor(BOSS, admin=True), click)).changed
    assert len(days(await bed.advance(days=2))) == 2


@pytest.mark.parametrize("change", ["renew", "keep"])
async def test_code_does_not_and_the_thread_is_told_again(start, model, change):
    bed = await start(policy={"max_turns_per_thread": 3})
    item = await routine(bed, model)
    await bed.advance(days=5)
    await getattr(bed.bot.follow_ups, change)(item.id)
    [told] = await bed.advance(days=2)
    assert "reached its cap" in told.text


async def test_a_run_that_quiet_hours_merge_counts_as_one(start, model):
    bed = await start(policy={"max_repeat_days": 1, "quiet_hours": "08:30-13:00"})
    await bed.advance(hours=1, minutes=30)
    await bed.bot.policy.update({"quiet_hours": "08:30-14:00"})
    await routine(bed, model, every_minutes=60, post_as_is=True)
    warning, last = [p for p in await bed.advance(days=2) if p.role == "notice"]
    assert "one run left" in warning.text and "last run" in last.text


async def test_what_code_set_does_not_warn(bed):
    await bed.say("Hello.")
    await bed.bot.follow_ups.add("Report.", thread="web:test", cron="0 9 * * 1")
    assert notices(await bed.advance(days=100)) == []


async def test_monthly_runs_twice_and_each_renewal_adds_a_run(bed, model):
    await routine(bed, model, **MONTHLY)
    card = bed.posts[-1].confirms[0]
    assert card.brief.endswith("Thu 1 Apr to Sat 1 May") and "2027-05-01 09:00" in card.summary
    assert days(await bed.advance(days=31)) == ["01 Apr"]
    assert "2027-06-01 09:00" in await say(bed, "renew")
    assert days(await bed.advance(days=120)) == ["01 May", "01 Jun"]
    assert "2027-09-01 09:00" in await say(bed, "renew")


async def test_a_far_slot_is_reached_in_steps_without_a_model(start, model, database_url):
    bed = await start(database_url=database_url)
    item = await routine(bed, model, cron="0 9 1 */6 *")
    assert item.expected_at == datetime(2027, 7, 1, 9, tzinfo=UTC)
    assert item.due_at == bed.clock.now() + timedelta(days=30)
    assert "Thu 1 Jul to Sat 1 Jan 2028" in bed.posts[-1].confirms[0].brief
    await bed.advance(days=40)
    await say(bed, "quiet 08:00-10:00")
    assert "2027-07-01" in await say(bed, "list")
    posts = [post for post in await bed.advance(days=400) if post.role == "agent"]
    assert [f"{post.created_at:%d %b %H:%M}" for post in posts] == ["01 Jul 10:00", "01 Jan 10:00"]
    assert len(model.requests) == 4 and "missed" not in model.requests[-1].last


async def test_a_step_passes_the_gate(bed, model):
    item = await routine(bed, model, cron="0 9 1 1 *")
    await bed.bot.policy.update({"allowed_destinations": []})
    await bed.advance(days=31)
    assert (await fresh(bed, item)).status == "blocked"


@pytest.mark.parametrize(
    ("change", "runs"),
    [
        ("snooze 2d", ["03 Jul"]),
        ("run now", ["02 Mar", "01 Jul"]),
        ("2027-05-20 09:00", ["20 May", "01 Jul"]),
    ],
)
async def test_a_far_slot_can_be_moved(bed, model, change, runs):
    item, before = await routine(bed, model, cron="0 9 1 7 *"), len(bed.posts)
    if change[0].isdigit():
        await bed.bot.follow_ups.move(item.id, run_at=change)
    else:
        await say(bed, change)
    await bed.advance(days=150)
    assert days(bed.posts[before:]) == runs


async def test_the_rule_based_agent_sets_a_monthly_one_on_the_first():
    async with Testbed(start=datetime(2027, 3, 1, 12, tzinfo=UTC)) as bed:
        await bed.say("remind me every month on the 1st at 9am to pay the rent")
        assert days(await bed.advance(days=100)) == ["01 Apr", "01 May"]


async def test_moving_a_monthly_one_to_a_later_hour_keeps_its_second_run():
    async with Testbed(in_memory=True) as bed:
        await bed.say("remind me every month on the 1st at 9am to pay the rent")
        await bed.say("move it to 10am from now on")
        assert days(await bed.advance(days=100)) == ["01 Apr", "01 May"]
