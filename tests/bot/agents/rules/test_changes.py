from datetime import timedelta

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
        ("cancel my reminders", []),
        ("cancel the noon reminder", ["stretch"]),
        ("cancel all but rent", ["pay rent", "stretch"]),
        ("cancel that and remind me at 5pm to eat", ["pay rent", "eat"]),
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
        ("snooze the stretch reminder for 1 hour", "stretch", "03-03 09:00"),
        ("no, 20 minutes earlier", "stretch", "03-03 07:40"),
        ("push it back a month", "stretch", "04-03 08:00"),
        ("never mind, remind me on Friday instead", "stretch", "03-05 08:00"),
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
    await chat.say("always")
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


async def test_never_mind_after_an_unrelated_message_asks():
    chat = await with_two_reminders()
    await chat.say("tell me a joke")
    assert "Which one" in await chat.say("never mind")
    assert subjects(chat) == ["pay rent", "stretch"]


async def test_never_mind_long_afterwards_asks():
    chat = await with_two_reminders()
    chat.now += timedelta(minutes=90)
    assert "Which one" in await chat.say("never mind")


async def test_never_mind_undoes_all_that_the_last_message_set():
    chat = await with_two_reminders()
    await chat.say("remind me in 10 minutes to check the oven and in 30 minutes to take it out")
    await chat.say("never mind")
    assert subjects(chat) == ["pay rent", "stretch"]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("the first one", ["stretch"]),
        ("stretch", ["pay rent"]),
        ("the noon one", ["stretch"]),
        ("both", []),
        ("neither", ["pay rent", "stretch"]),
        ("never mind", ["pay rent", "stretch"]),
    ],
)
async def test_which_one_is_asked_and_can_be_answered(answer, left):
    chat = await with_two_reminders()
    await chat.say("tell me a joke")
    assert "Which one" in await chat.say("cancel it")
    await chat.say(answer)
    assert subjects(chat) == left


async def test_a_word_does_not_match_inside_another():
    chat = await with_two_reminders()
    await chat.say("remind me at 5pm to call my parents")
    await chat.say("cancel the rent reminder")
    assert subjects(chat) == ["stretch", "call my parents"]


async def test_cancelling_reminders_leaves_a_watch():
    chat = await with_two_reminders()
    await chat.say(f"watch {URL}")
    await chat.say("cancel my reminders")
    assert [row.watch for row in chat.pending] == [{}]


@pytest.mark.parametrize(
    ("answer", "rows"),
    [
        ("always", [("09:30", "30 9 * * 1-5")]),
        ("just today", [("09:30", None), ("09:00", "0 9 * * 1-5")]),
    ],
)
async def test_moving_a_repeat_asks_whether_once_or_always(answer, rows):
    chat = Chat()
    await chat.say("remind me every weekday at 9 to stretch")
    assert "`once`, or `always`" in await chat.say("push it back 30 minutes")
    assert len(chat.calls) == 1
    await chat.say(answer)
    assert [(f"{row.due_at:%H:%M}", row.cron) for row in chat.pending] == rows


async def test_snoozing_a_repeat_that_has_just_fired_adds_one_run():
    chat = Chat()
    await chat.say("remind me every weekday at 9 to stretch")
    await chat.fire()
    await chat.say("snooze it for 10 minutes")
    assert [row.cron for row in chat.pending] == ["0 9 * * 1-5", None]
    assert chat.arguments["delay_minutes"] == 10


async def test_a_snooze_whose_length_is_asked_for_counts_from_the_due_time():
    chat = await with_two_reminders()
    assert "When?" in await chat.say("snooze it")
    await chat.say("20 minutes")
    assert f"{chat.pending[-1].due_at:%m-%d %H:%M}" == "03-03 08:20"


@pytest.mark.parametrize(
    "text",
    [
        "cancel my reminder",
        "cancel the reminder",
        "move my reminder to 7pm",
        "cancel - the rent one",
        "never mind, I already paid the rent",
        "never mind, it's fine, keep it",
    ],
)
async def test_words_that_may_not_mean_the_latest_one_ask(text):
    chat = await with_two_reminders()
    assert "Which one" in await chat.say(text)
    assert len(chat.calls) == 2


@pytest.mark.parametrize("text", ["cancel it", "never mind"])
async def test_just_after_a_one_off_is_posted_it_does_not_mean_another(text):
    chat = await with_two_reminders()
    await chat.fire()
    assert "Which one" in await chat.say(text)
    assert subjects(chat) == ["stretch"]


@pytest.mark.parametrize(
    ("rhythm", "cron"), [("every day", "0 12 * * *"), ("every Friday at 4pm", "0 16 * * 5")]
)
async def test_a_new_rhythm_keeps_the_hour_unless_it_names_one(rhythm, cron):
    chat = Chat()
    await chat.say("remind me at noon to pay rent")
    await chat.say(f"make it {rhythm}")
    assert [row.cron for row in chat.pending] == [cron]
