import pytest

from checkback.core.turn import Line
from tests.bot.agents.rules.chat import URL, Chat


async def with_two_reminders():
    chat = Chat()
    await chat.say("remind me at noon to pay rent")
    await chat.say("remind me tomorrow at 8am to stretch")
    return chat


def subjects(chat):
    return [row.instruction.removeprefix("Reminder: ") for row in chat.pending]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("never mind", ["pay rent"]),
        ("Actually, nevermind!", ["pay rent"]),
        ("never mind, I did it myself", ["pay rent"]),
        ("forget it", ["pay rent"]),
        ("cancel that", ["pay rent"]),
        ("don't bother", ["pay rent"]),
        ("cancel the rent reminder", ["stretch"]),
        ("stop reminding me to pay rent", ["stretch"]),
        ("cancel all my reminders", []),
        ("cancel the deploy", ["pay rent", "stretch"]),
        ("don't let me forget", ["pay rent", "stretch"]),
    ],
)
async def test_cancelling_takes_the_one_that_is_meant(text, left):
    chat = await with_two_reminders()
    await chat.say(text)
    assert subjects(chat) == left


async def test_never_mind_leaves_other_peoples_follow_ups():
    chat = await with_two_reminders()
    assert "changed nothing" in await chat.say("never mind", name="Bo")
    assert len(chat.pending) == 2


async def test_never_mind_after_a_question_drops_only_that_request():
    chat = await with_two_reminders()
    await chat.say("remind me later to eat")
    assert "dropped" in await chat.say("never mind")
    assert len(chat.pending) == 2


async def test_never_mind_works_in_the_same_turn_as_the_request():
    chat = await with_two_reminders()
    await chat.turn(chat.line("remind me in 5 minutes to eat"), chat.line("never mind"))
    assert subjects(chat) == ["pay rent", "stretch"]


@pytest.mark.parametrize(
    ("text", "subject", "due"),
    [
        ("move it to 5pm", "stretch", "03-03 17:00"),
        ("move it to Friday", "stretch", "03-05 08:00"),
        ("reschedule that for today at 4pm", "stretch", "03-02 16:00"),
        ("actually, make it 10 minutes", "stretch", "03-02 10:10"),
        ("no, 7am", "stretch", "03-03 07:00"),
        ("push it back an hour", "stretch", "03-03 09:00"),
        ("move it 30 minutes earlier", "stretch", "03-03 07:30"),
        ("postpone it until Thursday", "stretch", "03-04 08:00"),
        ("move the rent reminder to 2pm", "pay rent", "03-02 14:00"),
    ],
)
async def test_moving_keeps_what_was_not_mentioned(text, subject, due):
    chat = await with_two_reminders()
    await chat.say(text)
    moved = chat.pending[-1]
    assert (subjects(chat)[-1], f"{moved.due_at:%m-%d %H:%M}") == (subject, due)
    assert len(chat.pending) == 2 and moved.post_as_is


async def test_moving_a_repeat_keeps_its_days():
    chat = Chat()
    await chat.say("remind me every weekday at 9 to stretch")
    await chat.say("move it to 5")
    assert [row.cron for row in chat.pending] == ["0 17 * * 1-5"]


async def test_a_move_that_is_refused_loses_nothing():
    chat = await with_two_reminders()
    chat.refuse = lambda _, arguments: "17:00" in arguments.get("run_at", "") and "No."
    assert "stays as it was" in await chat.say("move it to 5pm")
    assert f"{chat.pending[-1].due_at:%m-%d %H:%M}" == "03-03 08:00"


@pytest.mark.parametrize("text", ["remind me again in 10 minutes", "snooze it for 10 minutes"])
async def test_a_reminder_that_has_fired_can_be_set_again(text):
    chat = Chat()
    chat.history.append(Line("agent", "Reminder: stretch", chat.now))
    await chat.say(text)
    assert (subjects(chat), chat.arguments["delay_minutes"]) == (["stretch"], 10)


async def test_it_lists_what_is_pending():
    chat = Chat()
    await chat.say(f"check {URL} at noon")
    listed = await chat.say("what reminders do I have?")
    assert listed == f"- `{chat.pending[0].id}`, Tue 2027-03-02 12:00: Check {URL}"
