from datetime import UTC, datetime, timedelta

import pytest

from checkback.channels import Actor, ChangeFollowUp
from checkback.testing import Testbed
from tests.support.fake_model import schedule, silent
from tests.support.steps import active, ask, texts, tool_result

JANUARY = datetime(2027, 1, 7, 12, tzinfo=UTC)
MARCH_15 = datetime(2027, 3, 15, 9, tzinfo=UTC)
FAR = {"run_at": "2027-03-15 09:00", "post_as_is": True}


@pytest.fixture
async def bed(start):
    return await start(start=JANUARY)


async def test_march_15_said_in_january_is_shown_as_asked(bed, model):
    told = await tool_result(bed, model, schedule(**FAR))
    assert told["when"] == "Mon 2027-03-15 09:00 UTC"
    assert "note" not in told
    [card] = bed.posts[-1].confirms
    assert card.due_at == MARCH_15
    assert "2027-03-15 09:00" in card.summary
    assert "2027-03-15 09:00" in (await bed.say("list"))[0].text


async def test_a_plain_reminder_steps_to_its_date_with_no_model_call(bed, model):
    first = await ask(bed, model, **FAR)
    asked = len(model.requests)
    for _ in range(2):
        assert (await active(bed))[0].due_at == bed.clock.now() + timedelta(days=30)
        assert await bed.advance(days=30) == []
    [post] = await bed.advance(days=30)
    assert (post.text, post.created_at) == (first.instruction, MARCH_15)
    assert len(model.requests) == asked


async def test_steps_do_not_use_up_the_threads_cap(start, model):
    bed = await start(start=JANUARY, policy={"max_delay_days": 7, "max_turns_per_thread": 2})
    reminder = await ask(bed, model, **FAR)
    assert texts(await bed.advance(days=70)) == [reminder.instruction]


@pytest.mark.parametrize(
    ("change", "status"), [({"enabled": False}, "held"), ({"allowed_destinations": []}, "blocked")]
)
async def test_each_step_passes_the_gate(bed, model, change, status):
    reminder = await ask(bed, model, **FAR)
    await bed.bot.policy.update(change)
    assert await bed.advance(days=31) == []
    [stored] = await bed.bot.runtime.store.follow_ups(id=reminder.id)
    assert stored.status == status


async def test_a_step_that_was_held_past_the_date_is_late_only_from_that_date(bed, model):
    await ask(bed, model, **FAR)
    await bed.bot.policy.update({"enabled": False})
    await bed.advance(days=67)
    await bed.bot.policy.update({"enabled": True})
    [post] = await bed.settle()
    assert post.text.endswith("(This was due 09:00.)")


async def test_a_reminder_that_no_person_set_wakes_the_agent_at_its_step(bed, model):
    await ask(bed, model, delay_minutes=1)
    model.will(schedule(**FAR), silent())
    await bed.advance(days=31)
    assert "first asked for Mon 2027-03-15 09:00 UTC" in model.requests[-1].last


@pytest.mark.parametrize("days_before", [0, 31, 61])
async def test_a_snooze_counts_from_the_asked_date(bed, model, days_before):
    await ask(bed, model, **FAR)
    await bed.advance(days=days_before)
    await bed.say("snooze 1h")
    assert "2027-04-14 10:00" in (await bed.say("snooze 30d"))[0].text
    assert (await active(bed))[0].due_at <= bed.clock.now() + timedelta(days=30)
    [post] = await bed.advance(days=100)
    assert post.created_at == MARCH_15 + timedelta(days=30, hours=1)


async def test_one_snooze_of_a_far_date_is_still_limited(bed, model):
    await ask(bed, model, **FAR)
    assert "30 days past its present date" in (await bed.say("snooze 31d"))[0].text
    assert (await active(bed))[0].expected_at == MARCH_15


async def test_the_default_agent_reaches_march_15_after_a_snooze_by_button():
    async with Testbed(start=JANUARY) as bed:
        [confirmation] = await bed.say("remind me on March 15 at 9am to file taxes")
        [card] = confirmation.confirms
        assert card.due_at == MARCH_15 and "02-06" not in confirmation.text
        snooze = ChangeFollowUp("snooze", card.id, card.thread)
        await bed.bot.runtime.actions.perform(Actor("web:tester"), snooze)
        notice, reminder = await bed.advance(days=100)
        assert "file taxes" in notice.text and "2027-03-15 10:00" in notice.text
        assert reminder.created_at == MARCH_15 + timedelta(hours=1)


async def test_list_orders_far_dates_by_the_date_and_not_the_step(bed, model):
    june = await ask(bed, model, run_at="2027-06-01 09:00")
    await bed.advance(hours=1)
    march = await ask(bed, model, **FAR)
    [listing] = texts(await bed.say("list"))
    assert listing.index(march.id) < listing.index(june.id)


async def test_running_it_now_posts_it_now(bed, model):
    reminder = await ask(bed, model, **FAR)
    assert texts(await bed.say("run now"))[-1] == reminder.instruction
    assert await bed.advance(days=100) == []
