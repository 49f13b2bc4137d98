"""Every door to a change has the same rights, limits and log."""

from datetime import timedelta

import pytest

from checkback import Bot, Settings
from checkback.channels import Actor, ChangeFollowUp
from checkback.testing import Testbed
from checkback_scheduler.reports.audit import actions
from tests.support.steps import state, texts

ADA, BOSS, HERE = "web:tester", "web:boss", "web:test"


@pytest.fixture
async def bed():
    async with Testbed(
        Bot(settings=Settings(admins=[BOSS])), policy={"max_delay_days": 1}, in_memory=True
    ) as bed:
        yield bed


async def remind(bed, words="in 10 minutes", thread=HERE):
    await bed.say(f"remind me {words} to stretch", thread=thread)
    return (await bed.bot.follow_ups.list(thread=thread, status="pending"))[-1]


async def click(bed, person, *change, **options):
    return await bed.bot.runtime.host.control(Actor(person), ChangeFollowUp(*change, **options))


async def logged(bed, item):
    found = await actions(bed.bot.runtime.store.database, 20, subject=item.id)
    return [(entry.actor, entry.action) for entry in reversed(found.values())]


async def due_in(bed, item):
    return (await bed.bot.follow_ups.get(item.id)).due_at - bed.clock.now()


async def test_a_command_without_an_id_is_logged_under_the_follow_up_that_it_changed(bed):
    item = await remind(bed)
    for command in ("snooze 5m", "snooze 80d", "cancel", "cancel"):
        await bed.say(command)
    assert await logged(bed, item) == [(ADA, "snooze"), (ADA, "cancel")]


async def test_what_code_changes_is_logged_too(bed):
    await bed.say("hello")
    add = bed.bot.follow_ups.add
    item = (await add("Go.", thread=HERE, delay_minutes=5, key="k")).follow_up
    await bed.bot.follow_ups.move(item.id, delay_minutes=9)
    await bed.bot.follow_ups.cancel_key("k")
    assert await logged(bed, item) == [("code", "move"), ("code", "cancel")]
    assert await state(bed, item) == ("cancelled", "cancelled_by_code")


async def test_a_stranger_is_refused_and_logged_and_shown_nothing(bed):
    item = await remind(bed)
    result = await click(bed, "web:eve", "cancel", item.id)
    assert (result.ok, result.follow_up, await state(bed, item)) == (False, None, ("pending", None))
    assert await logged(bed, item) == [("web:eve", "refused")]


@pytest.mark.parametrize(("person", "days", "allowed"), [(ADA, 2, 1), (BOSS, 91, 90)])
async def test_how_far_follows_who_asks_by_command_and_by_button(bed, person, days, allowed):
    item = await remind(bed)
    [answer] = await bed.say(f"snooze {days}d", person=person)
    result = await click(bed, person, "snooze", item.id, HERE, minutes=days * 1440)
    assert answer.text == result.text and f"to {allowed} day" in answer.text
    assert await due_in(bed, item) == timedelta(minutes=10)

    await bed.say(f"snooze {allowed * 24 - 1}h", person=person)
    assert await due_in(bed, item) == timedelta(days=allowed, minutes=-50)


async def test_a_person_can_snooze_what_code_set_further_ahead_than_they_could(bed):
    await bed.say("hello")
    added = await bed.bot.follow_ups.add("Go.", thread=HERE, delay_minutes=60 * 1440)
    await bed.say("snooze 1d")
    assert await due_in(bed, added.follow_up) == timedelta(days=61)


@pytest.mark.parametrize("limit", ["max_active_per_person", "max_active_per_agent"])
@pytest.mark.parametrize(
    ("words", "command"), [("in 10 minutes", "snooze 1h"), ("every hour for 2 hours", "renew")]
)
async def test_reviving_keeps_to_the_limits_across_threads(bed, limit, words, command):
    ended = await remind(bed, words)
    await bed.advance(hours=3)
    other = await remind(bed, thread="web:other")
    await bed.bot.policy.update({limit: 1})

    assert "as many follow-ups as" in texts(await bed.say(command))[0]
    assert (await state(bed, ended))[0] == "done"
    await bed.bot.follow_ups.cancel(other.id)
    await bed.say(command)
    assert (await state(bed, ended))[0] == "pending"


async def test_lifting_quiet_hours_brings_back_one_that_code_moved_into_them(bed):
    await bed.say("quiet 13:00-18:00")
    item = await remind(bed)
    await bed.bot.follow_ups.move(item.id, delay_minutes=120)
    assert await due_in(bed, item) == timedelta(hours=6)
    await bed.say("quiet off")
    assert await due_in(bed, item) == timedelta(hours=2)
