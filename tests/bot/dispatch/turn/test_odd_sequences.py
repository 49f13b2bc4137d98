"""Commands, quiet hours and forgetting, in orders that nobody plans."""

from datetime import timedelta

import pytest

from checkback.channels import RetryLater
from tests.support.fake_model import schedule
from tests.support.steps import active, ask, state, texts, tool_result


def refuse_unprompted_posts(bed, monkeypatch):
    send = bed.channel.send

    async def busy(post):
        return await send(post) if post.human_initiated else RetryLater("busy", 30)

    monkeypatch.setattr(bed.channel, "send", busy)


async def test_snooze_and_renew_give_the_real_time_in_quiet_hours(start, model):
    bed = await start(policy={"quiet_hours": "22:00-07:00"})
    await ask(bed, model, run_at="2027-03-02 21:00")
    assert "Wed 2027-03-03 07:00" in texts(await bed.say("snooze 2h"))[0]

    await ask(bed, model, every_minutes=360, until="6h", thread="web:b")
    await bed.advance(hours=7)
    assert ": Wed 2027-03-03 07:00" in texts(await bed.say("renew", thread="web:b"))[0]


async def test_new_quiet_hours_and_zones_reach_a_persons_other_threads(bed, model):
    await ask(bed, model, run_at="2027-03-02 23:30", thread="web:other")
    for command, hour in [
        ("quiet 22:00-07:00", 7),
        ("timezone Europe/Berlin", 6),
        ("quiet off", 23),
    ]:
        await bed.say(command)
        assert (await active(bed))[0].due_at.hour == hour


async def test_new_quiet_hours_leave_a_moved_repeat_where_it_was_put(bed, model):
    row = await ask(bed, model, every_minutes=60)
    moved = await bed.bot.follow_ups.move(row.id, delay_minutes=300)
    await bed.say("quiet 22:00-07:00")
    assert (await active(bed))[0].due_at == moved.due_at


async def test_quiet_off_frees_a_repeat_that_was_once_run_by_hand(start, model):
    bed = await start(policy={"quiet_hours": "22:00-07:00"})
    await ask(bed, model, cron="0 23 * * *")
    await bed.advance(minutes=1)
    await bed.say("run now")
    await bed.say("quiet off")
    assert (await active(bed))[0].due_at.hour == 23


async def test_renew_never_shortens_a_repeat(bed, model):
    row = await ask(bed, model, every_minutes=1440, run_at="2027-03-20 09:00")
    await bed.say("renew")
    assert (await active(bed))[0].until == row.until


async def test_renew_keeps_an_answer_that_is_not_sent_yet(bed, model, monkeypatch):
    await ask(bed, model, "Stretch!", every_minutes=60, post_as_is=True)
    refuse_unprompted_posts(bed, monkeypatch)
    await bed.advance(minutes=60)
    await bed.say("renew")
    monkeypatch.undo()
    await bed.advance(minutes=5)
    assert "Stretch!" in texts(bed.posts)


async def test_reviving_a_follow_up_obeys_the_threads_limit(start, model):
    bed = await start(policy={"max_active_per_thread": 1})
    first = await ask(bed, model, delay_minutes=5)
    await bed.advance(minutes=5)
    second = await ask(bed, model, delay_minutes=5)
    assert "Cancel one" in texts(await bed.say(f"snooze {first.id} 1h"))[0]
    assert await active(bed) == [second]


async def test_the_end_of_a_pause_names_a_repeat_that_ran_out_in_it(bed, model):
    row = await ask(bed, model, every_minutes=30, until="1h")
    await bed.say("pause 2h")
    [notice] = await bed.advance(hours=2)
    assert f"renew {row.id}" in notice.text


async def test_a_second_pause_does_not_list_what_the_first_did(bed, model):
    row = await ask(bed, model, every_minutes=600)
    await bed.say("pause")
    await bed.advance(hours=11)
    assert row.id in texts(await bed.say("resume"))[0]
    await bed.say("pause")
    assert texts(await bed.say("resume")) == ["Resumed."]


async def test_forgetting_reaches_notices_that_quote_their_follow_ups(start, model, database_url):
    bed = await start(database_url=database_url)
    await ask(bed, model, "Ana's errand", delay_minutes=5, person="web:ana")
    await bed.say("pause 1h")
    assert "Ana's errand" in texts(await bed.advance(hours=1))[0]
    preview = await bed.bot.forget("web:ana", dry_run=True)
    assert await bed.bot.forget("web:ana") == preview
    await bed.say("Anything?")
    assert "Ana's errand" not in model.requests[-1].prompt


@pytest.mark.parametrize("plain", [False, True])
async def test_forgetting_one_asker_of_a_turn_still_answers_the_other(
    bed, model, monkeypatch, plain
):
    bens = await ask(bed, model, "Ben's", delay_minutes=5, post_as_is=plain, person="web:ben")
    await ask(bed, model, "Ana's", delay_minutes=6, person="web:ana")
    send = bed.channel.send

    async def busy(post):
        return RetryLater("busy", 30) if post.text == "OK." else await send(post)

    monkeypatch.setattr(bed.channel, "send", busy)
    bed.clock.advance(timedelta(minutes=6))
    posts = await bed.settle()
    await bed.bot.forget("web:ana")
    monkeypatch.undo()
    posts += await bed.advance(minutes=5)
    assert (len(posts), await state(bed, bens)) == (1, ("done", None))


async def test_renew_asks_which_when_a_cap_cut_several_repeats_short(start, model):
    bed = await start(policy={"max_turns_per_thread": 0})
    rows = [await ask(bed, model, every_minutes=minutes) for minutes in (30, 45)]
    await bed.advance(hours=1)
    [answer] = texts(await bed.say("renew"))
    assert all(row.id in answer for row in rows)


async def test_an_odd_until_is_read_rightly_or_refused(bed, model):
    for until in (" 1 Day ", "24hrs", "23h 60m", "P1D", "pt24h", "2027-03-03t13:00:00.5+01:00"):
        told = await tool_result(bed, model, schedule(every_minutes=60, until=until))
        assert told["ends"] == "Wed 2027-03-03 12:00 UTC"
    for until in ("1.5 months", "-3d", "0m", "3", "2027-03-05", "PT", "it is issued"):
        told = await tool_result(bed, model, schedule(every_minutes=60, until=until))
        assert told.startswith("Error: until")
