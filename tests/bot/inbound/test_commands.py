from datetime import timedelta

import pytest

from checkback.channels import CatchUp, Remark
from checkback.inbound.command_words import Command, parse_command
from checkback.testing import MemoryChannel
from tests.support.fake_model import schedule
from tests.support.steps import active, ask, during_request, state, texts, tool_result


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("  LIST?! ", Command("list")),
        (", stop.", Command("stop")),
        ("*Stop* 🙏", Command("stop")),
        ("Cancel all.", Command("cancel", argument="all")),
        ("cancel `F2abcdefgh`", Command("cancel", "f2abcdefgh")),
        ("snooze: 1h30m", Command("snooze", argument="1h30m")),
        ("snooze f2abcdefgh for 2 days", Command("snooze", "f2abcdefgh", "2 days")),
        ("Run, now!", Command("run_now")),
        ("pause 2d", Command("pause", argument="2d")),
        ("quiet 22:00–07:00.", Command("quiet", argument="22:00–07:00")),
        ("Timezone America/New_York.", Command("timezone", argument="america/new_york")),
        ("stop the deploy", None),
        ("cancel the meeting", None),
        ("pause production", None),
        ("pause 3 servers", None),
        ("list\nof things", None),
        ("help me", None),
        ("don't stop", None),
    ],
)
def test_only_a_whole_message_is_a_command(text, command):
    assert parse_command(text) == command


async def answer(bed, text, **where):
    [post] = await bed.say(text, **where)
    assert post.role == "notice"
    return post.text


async def test_list_cancel_and_help_need_no_model(bed, model):
    assert await answer(bed, "list") == "Nothing is pending here."
    one, two, _ = [await ask(bed, model, delay_minutes=minutes) for minutes in (5, 6, 7)]
    assert f"`{one.id}` Tue 2027-03-02 12:05 UTC: Check the deploy." in await answer(bed, "list")
    assert "Which one?" in await answer(bed, "cancel")
    assert "no follow-up" in await answer(bed, f"cancel {one.id}", thread="web:other")
    await answer(bed, f"cancel {two.id}")
    assert two.id not in [item.id for item in await active(bed)]
    await answer(bed, "cancel all")
    assert "snooze" in await answer(bed, "help")
    assert (await active(bed), len(model.requests)) == ([], 6)


async def test_snooze_postpones_a_pending_one_or_revives_one_that_just_ran(bed, model):
    await ask(bed, model, "Stretch!", delay_minutes=5, post_as_is=True)
    assert "13:05" in await answer(bed, "snooze 1h")
    assert texts(await bed.advance(minutes=65)) == ["Stretch!"]
    assert "13:15" in await answer(bed, "snooze 10m")
    assert texts(await bed.advance(hours=1)) == ["Stretch!"]


async def test_run_now_keeps_a_repeats_rhythm_and_obeys_the_gate(bed, model):
    row = await ask(bed, model, every_minutes=60)
    assert [post.human_initiated for post in await bed.say("run now")] == [True, False]
    assert (await active(bed))[0].due_at == row.due_at
    await bed.bot.policy.update({"enabled": False})
    await answer(bed, "run now")
    assert await state(bed, row) == ("held", "disabled")


async def test_a_command_is_answered_while_a_turn_runs(bed, model):
    await bed.send("A slow question")
    async with during_request(bed, model, "A slow answer"):
        with bed.bot.runtime.store.database.signals.watch("work") as signal:
            await bed.send("list")
            signal.clear()
            await bed.worker.run_once()
            await signal.wait()
        assert texts(bed.posts) == ["Nothing is pending here."]
    assert texts(bed.posts)[-1] == "A slow answer"


async def test_stop_mutes_what_code_set_until_a_person_writes(bed, model):
    await ask(bed, model, delay_minutes=5)
    await bed.bot.follow_ups.add("From code.", thread="web:test", every_minutes=60)
    await answer(bed, "stop")
    assert [item.set_by for item in await active(bed)] == ["code"]
    assert await bed.advance(hours=1) == []
    assert "nothing can be sent" in model.requests[-1].prompt
    await bed.say("Hello again")
    assert len(await bed.advance(hours=1)) == 1


@pytest.mark.parametrize("ending", ["time", "resume"])
async def test_a_pause_mutes_and_its_end_lists_what_came_due(bed, model, ending):
    one_off = await ask(bed, model, delay_minutes=5)
    repeat = await ask(bed, model, "Stretch!", every_minutes=50, post_as_is=True)
    await answer(bed, "pause 2h")
    assert texts(await bed.say("People are still answered")) == ["OK."]
    assert await bed.advance(minutes=110) == []
    assert await state(bed, one_off) == ("done", "muted")

    [notice] = await (bed.advance(minutes=10) if ending == "time" else bed.say("resume"))
    assert one_off.id in notice.text
    assert repeat.id in notice.text
    assert texts(await bed.advance(minutes=45)) == ["Stretch!"]


async def test_a_persons_zone_follows_them_to_other_threads(bed, model):
    assert "Europe/Berlin" in await answer(bed, "timezone berlin")
    assert "Asia/Tokyo" in await answer(bed, "timezone asia/tokyo")
    assert (await ask(bed, model, run_at="2027-03-03 09:00", thread="web:b")).due_at.hour == 0
    assert "22:00-07:00" in await answer(bed, "quiet 25:00-07:00")


async def test_forgetting_deletes_and_catching_up_brings_nothing_back(start, model, database_url):
    class Chatty(MemoryChannel):
        async def catch_up(self, thread, state, human_initiated):
            at = bed.clock.now() - timedelta(hours=1)
            return CatchUp([Remark("1", "chat:ana", "Ana", "Ana's aside", at)])

    policy = {"allowed_destinations": ["chat"]}
    bed = await start(channels=[Chatty("chat")], policy=policy, database_url=database_url)
    ana = {"thread": "chat:1", "person": "chat:ana"}
    await ask(bed, model, "Ana's errand", delay_minutes=5, **ana)
    await bed.say("quiet 22:00-07:00", **ana)
    await bed.bot.records.put("notes", "1", {"text": "hers"}, owner="chat:ana")
    assert "Ana's aside" in model.requests[-1].prompt

    preview = await bed.bot.forget("chat:ana", dry_run=True)
    assert [preview[k] for k in ("follow_ups", "messages", "records", "preferences")] == [1] * 4
    assert await bed.bot.forget("chat:ana") == preview
    assert not any((await bed.bot.forget("chat:ana", dry_run=True)).values())
    await bed.say("Anything?", thread="chat:1", person="chat:ben")
    assert "Ana" not in model.requests[-1].prompt
    assert "come back to this" not in model.requests[-1].prompt


async def test_scheduling_into_a_pause_says_that_nothing_will_be_posted(bed, model):
    await answer(bed, "pause 2h")
    assert "paused" in (await tool_result(bed, model, schedule(delay_minutes=30)))["note"]
    assert "note" not in await tool_result(bed, model, schedule(delay_minutes=150))


async def test_snooze_asks_which_if_one_has_just_run_and_another_is_pending(bed, model):
    ran = await ask(bed, model, "Stretch!", delay_minutes=5, post_as_is=True)
    await ask(bed, model, "Pay!", delay_minutes=300, post_as_is=True)
    await bed.advance(minutes=6)
    question = await answer(bed, "snooze 10m")
    assert "Which one?" in question and ran.id in question
    await bed.advance(hours=1)
    assert "Pay!”) until Tue 2027-03-02 17:10" in await answer(bed, "snooze 10m")
