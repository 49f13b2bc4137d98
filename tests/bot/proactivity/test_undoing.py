"""Undoing a cancel brings a follow-up back as it was."""

import pytest

from checkback_channels.controls import Actor, ChangeFollowUp
from tests.support.steps import ask


async def press(bed, action, item):
    asked = ChangeFollowUp(action, item.id, item.thread, announce=False)
    return await bed.bot.runtime.actions.perform(Actor("web:tester"), asked)


async def stored(bed, item):
    [found] = await bed.bot.runtime.store.follow_ups(id=item.id)
    return found


@pytest.mark.parametrize(
    "timing",
    [
        {"delay_minutes": 1},
        {"run_at": "2027-12-24 09:00"},
        {"every_minutes": 60},
        {"cron": "0 9 * * *"},
    ],
    ids=str,
)
async def test_it_keeps_its_time_and_rhythm(bed, model, timing):
    item = await ask(bed, model, **timing)
    await press(bed, "cancel", item)
    await bed.advance(seconds=30)
    assert (await press(bed, "undo", item)).changed
    assert not (await press(bed, "undo", item)).changed
    assert await stored(bed, item) == item


async def test_a_reminder_whose_time_passed_meanwhile_is_posted_once(bed, model):
    item = await ask(bed, model, "Stretch!", delay_minutes=1, post_as_is=True)
    await press(bed, "cancel", item)
    assert await bed.advance(minutes=3) == []
    await press(bed, "undo", item)
    [post] = await bed.advance(hours=1)
    assert post.text.startswith("Stretch!")


async def test_what_stop_ended_or_another_has_replaced_stays_cancelled(bed, model):
    first = await ask(bed, model, delay_minutes=5, key="one")
    await press(bed, "cancel", first)
    second = await ask(bed, model, delay_minutes=9, key="one")
    assert "has taken the place" in (await press(bed, "undo", first)).text
    await bed.say("stop")
    assert not (await press(bed, "undo", second)).changed


async def test_the_notice_of_a_click_does_not_take_a_name_for_markup(bed, model):
    item = await ask(bed, model, delay_minutes=5)
    actor = Actor("web:tester", name="__dana__")
    await bed.bot.runtime.actions.perform(actor, ChangeFollowUp("cancel", item.id, item.thread))
    [notice] = await bed.settle()
    assert notice.text.startswith("`__dana__` cancelled follow-up")
