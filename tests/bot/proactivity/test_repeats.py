from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from checkback import Silence
from checkback.agents.prompt import render
from tests.support.fake_model import call, schedule, silent
from tests.support.steps import active, ask, state, texts, tool_result

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize("friday", ["2026-10-23", "2027-03-26"])
async def test_weekdays_at_nine_stay_at_nine_across_a_clock_change(start, model, friday):
    eight = datetime.fromisoformat(f"{friday} 08:00").replace(tzinfo=BERLIN)
    bed = await start(start=eight, timezone="Europe/Berlin")
    await ask(bed, model, cron="0 9 * * 1-5")
    assert "every weekday at 09:00" in bed.posts[0].confirms[0].summary
    posts = await bed.advance(days=3, hours=12)
    assert [f"{p.created_at.astimezone(BERLIN):%a %H:%M}" for p in posts] == [
        "Fri 09:00",
        "Mon 09:00",
    ]


@pytest.mark.parametrize("day", ["2027-03-27", "2027-10-30"])
async def test_a_daily_time_in_the_changing_hour_runs_once_a_day(start, model, day):
    noon = datetime.fromisoformat(f"{day} 12:00").replace(tzinfo=BERLIN)
    bed = await start(start=noon, timezone="Europe/Berlin")
    await ask(bed, model, cron="30 2 * * *", post_as_is=True)
    assert len(await bed.advance(days=2)) == 2


async def test_nothing_runs_before_a_repeats_start(bed, model):
    await ask(bed, model, every_minutes=10, run_at="2027-03-03 01:30")
    assert await bed.advance(hours=13, minutes=29) == []
    assert len(model.requests) == 2
    assert len(await bed.advance(minutes=11)) == 2


async def test_missed_slots_merge_and_nothing_drifts(bed, model):
    await ask(bed, model, every_minutes=10)
    bed.clock.advance(timedelta(minutes=63))
    assert len(await bed.settle()) == 1
    assert "5 more missed runs" in model.requests[-1].last
    assert (await active(bed))[0].due_at == datetime(2027, 3, 2, 13, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("arguments", "ends"),
    [
        ({"every_minutes": 60, "until": "3d"}, "Fri 2027-03-05 12:00 UTC"),
        ({"every_minutes": 60, "until": "PT6H"}, "Tue 2027-03-02 18:00 UTC"),
        ({"every_minutes": 60, "until": "2027-03-04 08:00"}, "Thu 2027-03-04 08:00 UTC"),
        ({"every_minutes": 1440, "until": "90d"}, "Thu 2027-04-01 12:00 UTC"),
        ({"every_minutes": 1}, "Tue 2027-03-02 15:20 UTC (the cap of 200 turns"),
    ],
)
async def test_the_confirmation_gives_the_first_of_until_horizon_and_cap(
    bed, model, arguments, ends
):
    assert (await tool_result(bed, model, schedule(**arguments)))["ends"].startswith(ends)
    assert ends in bed.posts[-1].confirms[0].summary


async def test_the_thread_is_told_when_it_runs_out_and_renew_continues_it(bed, model):
    row = await ask(bed, model, every_minutes=60, until="2h")
    model.otherwise = silent()
    [notice] = await bed.advance(days=1)
    assert f"renew {row.id}" in notice.text
    assert await state(bed, row) == ("done", "ran_out")

    assert "Renewed" in texts(await bed.say("renew"))[0]
    model.will("Still here.")
    assert texts(await bed.advance(hours=1)) == ["Still here."]


async def test_ten_unchanged_checks_then_a_change_make_one_post(bed, model):
    row = await ask(bed, model, every_minutes=60, only_if_news=True)
    model.will(*[["Nothing yet.", silent()]] * 10, call("cancel_follow_up", id=row.id), "Issued!")
    assert texts(await bed.advance(days=1)) == ["Issued!"]
    assert await state(bed, row) == ("cancelled", "cancelled_by_agent")


async def test_silent_checks_do_not_grow_the_prompt(start):
    sizes = []

    async def agent(turn):
        if turn.human_initiated:
            await turn.call("schedule_follow_up", {"instruction": "Look.", "every_minutes": 5})
            return "Will do."
        sizes.append("\n".join(render(line, turn.zone) for line in turn.history))
        return Silence(f"Pending, at check {len(sizes):03}.")

    bed = await start(run=agent)
    await bed.say("Keep looking.")
    await bed.advance(minutes=5 * 200)
    assert len(sizes) == 200
    assert len(sizes[199]) <= len(sizes[4]) + 2
    assert "199 turns in a row" in sizes[199]
    assert "at check 199" in sizes[199]


async def test_a_plain_reminder_needs_no_model_and_counts_as_a_turn(start, model):
    bed = await start(policy={"max_turns_per_thread": 2})
    await ask(bed, model, "Stretch!", every_minutes=30, post_as_is=True)
    *reminders, cap = await bed.advance(hours=5)
    assert texts(reminders) == ["Stretch!", "Stretch!"]
    assert "cap" in cap.text
    assert len(model.requests) == 2


async def test_a_late_reminder_says_so_and_a_stale_one_is_skipped(bed, model):
    await ask(bed, model, "Stretch!", delay_minutes=30, post_as_is=True)
    bed.clock.advance(timedelta(hours=3))
    assert texts(await bed.settle()) == ["Stretch! (This was due 12:30.)"]

    row = await ask(bed, model, "Lunch!", delay_minutes=30, post_as_is=True)
    bed.clock.advance(timedelta(hours=25))
    [notice] = await bed.settle()
    assert (notice.role, await state(bed, row)) == ("notice", ("done", "too_late"))
    assert "skipped" in notice.text


async def test_a_follow_up_waits_for_the_end_of_quiet_hours(start, model):
    bed = await start(timezone="Europe/Berlin")
    await bed.say("quiet 22:00-07:00")
    told = await tool_result(bed, model, schedule(run_at="2027-03-02 23:30"))
    assert told["when"] == bed.posts[-1].confirms[0].summary == "Wed 2027-03-03 07:00 Europe/Berlin"
    [post] = await bed.advance(days=1)
    assert f"{post.created_at.astimezone(BERLIN):%H:%M}" == "07:00"


async def test_someone_who_asks_during_quiet_hours_is_up_for_that_stretch_only(start, model):
    bed = await start(policy={"quiet_hours": "22:00-07:00"})
    await bed.advance(hours=11)
    tonight = await ask(bed, model, delay_minutes=120)
    tomorrow_night = await ask(bed, model, delay_minutes=120 + 1440)
    assert (tonight.due_at.hour, tomorrow_night.due_at.hour) == (1, 7)


async def test_a_successor_does_not_count_as_asking(start, model):
    bed = await start(policy={"quiet_hours": "22:00-07:00"})
    await ask(bed, model, run_at="2027-03-02 21:55")
    model.will([schedule(delay_minutes=10), silent()])
    await bed.advance(hours=11)
    assert (await active(bed))[0].due_at.hour == 7


async def test_policy_can_exempt_a_destination_and_a_person_can_opt_out(start, model):
    bed = await start(policy={"quiet_hours": "22:00-07:00"})
    row = await ask(bed, model, run_at="2027-03-02 23:30")
    await bed.say("quiet off")
    assert (row.due_at.hour, (await active(bed))[0].due_at.hour) == (7, 23)
    await bed.bot.policy.update({"quiet_hours_exempt": ["web"]})
    assert (await ask(bed, model, run_at="2027-03-02 23:30", person="web:b")).due_at.hour == 23


async def test_quiet_hours_set_later_apply_when_it_fires(bed, model):
    await ask(bed, model, every_minutes=60, run_at="2027-03-02 21:00")
    await bed.bot.policy.update({"quiet_hours": "22:00-07:00"})
    posts = await bed.advance(hours=20, minutes=30)
    assert [post.created_at.hour for post in posts] == [21, 7, 8]
