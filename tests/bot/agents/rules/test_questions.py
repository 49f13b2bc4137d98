"""Conditions, unknown days and counts bring a question, which a few words answer."""

import pytest

from tests.bot.agents.rules.chat import Chat


@pytest.mark.parametrize(
    ("task", "condition"),
    [
        ("call Bob", "if he hasn't replied"),
        ("check with Bob", "if he hasn't replied"),
        ("check the oven", "if Bob is out"),
        ("ask Bob for the file", "if he is in"),
        ("look at the PR", "if it is still open"),
        ("call Bob", "when he is back"),
        ("deploy", "once the build is green"),
        ("call Bob", "after he replies"),
        ("call Bob", "until he answers"),
        ("call Bob", "should he not reply"),
        ("ask Bob to call", "if he hasn't yet"),
        ("deploy", "provided the build is green"),
        ("go", "provided Bob agrees"),
        ("mow the lawn,", "weather permitting"),
    ],
)
async def test_a_condition_in_a_task_is_asked_about(task, condition):
    chat = Chat()
    assert f"can't check `{condition}`" in await chat.say(f"remind me at 5pm to {task} {condition}")
    assert chat.calls == []
    await chat.say("yes")
    assert chat.arguments["instruction"] == f"Reminder: {task} {condition}"


@pytest.mark.parametrize(
    "task",
    [
        "check if the oven is off",
        "ask Bob whether he is in",
        "ask Bob if he has sent it",
        "find out when the shop opens",
        "fix the if statement",
        "read the provided notes",
        "try once more",
        "call Bob on Zoom",
        "work on Apollo",
        "tell Bob when lunch is",
        "email HR asking if I can take leave",
        "ask my manager and the designer if it's ready",
        "tell Ann to call me when she lands",
        "find out why login fails when cookies are off",
        "fix the crash when saving",
        "pack a charger just in case",
        "fill in the form provided by HR",
        "run the what-if analysis",
        "water the plants if necessary",
        "get an update on Project Apollo",
        "pay the rent on time",
        "log this week's hours",
    ],
)
async def test_a_task_that_only_sounds_conditional_or_dated_is_set(task):
    chat = Chat()
    await chat.say(f"remind me at 5pm to {task}")
    assert chat.arguments["instruction"] == f"Reminder: {task}"


@pytest.mark.parametrize(
    ("messages", "times"),
    [
        (["remind me on Diwali at 9 to call", "Nov 8"], ["2027-11-08 09:00"]),
        (["remind me at 9 to call on my birthday", "Nov 8"], ["2027-11-08 09:00"]),
        (["remind me to call on Sigd at 9am", "Nov 8"], ["2027-11-08 09:00"]),
        (["on Sigd remind me at 9am to call", "no", "Nov 8"], ["2027-11-08 09:00"]),
        (["remind me at 5pm to call Bo on Webex", "yes"], ["2027-03-02 17:00"]),
        (["remind me on Easter at 9 to go if it is dry", "March 28", "yes"], ["2027-03-28 09:00"]),
        (["remind me at 9am to call on Sigd", "it's on Nov 8"], ["2027-11-08 09:00"]),
        (["remind me at 5pm to call on Webex", "it’s part of the task"], ["2027-03-02 17:00"]),
        (["remind me at 5pm to go if it is dry", "yes, but at 7pm"], ["2027-03-02 19:00"]),
        (["remind me to go if it is dry", "at 7pm", "yes"], ["2027-03-02 19:00"]),
        (["remind me twice a day to go", "8:30am and 5pm"], ["30 8 * * *", "0 17 * * *"]),
        (["remind me twice a day at 8:30am and 5pm to go"], ["30 8 * * *", "0 17 * * *"]),
        (["remind me to go twice daily", "9 and 5", "9am, 5pm"], ["0 9 * * *", "0 17 * * *"]),
        (["remind me 3x a day to go", "9am and 5pm", "every 8 hours"], [480]),
        (["remind me three times a week to go", "Mon, Wed and Fri at 7am"], ["0 7 * * 1,3,5"]),
        (["remind me twice a week on Monday and Thursday to go"], ["0 9 * * 1,4"]),
        (["remind me twice a month to go", "the 1st and the 15th"], ["0 9 1 * *", "0 9 15 * *"]),
        (
            ["remind me a few times a day to go", "morning and evening"],
            ["0 9 * * *", "0 18 * * *"],
        ),
    ],
)
async def test_nothing_is_set_until_the_last_answer(messages, times):
    chat = Chat()
    for message in messages[:-1]:
        assert "?" in await chat.say(message) and chat.calls == []
    await chat.say(messages[-1])
    assert [list(arguments.values())[2] for _, arguments in chat.calls] == times


@pytest.mark.parametrize(
    ("answer", "is_set"),
    [
        ("yes, remind me either way", True),
        ("yeah that's fine", True),
        ("just remind me", True),
        ("go ahead, thanks", True),
        ("👍", True),
        ("👎", False),
        ("?", False),
        ("please don't", False),
        ("do not remind me", False),
    ],
)
async def test_only_a_yes_waives_a_condition_however_it_is_put(answer, is_set):
    chat = Chat()
    await chat.say("remind me at 5pm to call Bo if he is in")
    await chat.say(answer)
    assert [arguments["instruction"] for _, arguments in chat.calls] == (
        ["Reminder: call Bo if he is in"] * is_set
    )


@pytest.mark.parametrize(
    "messages",
    [
        ["remind me twice a day at 8am and 8pm to go", "never mind"],
        ["remind me twice a day to go", "8am and 8pm", "never mind"],
        ["remind me twice a day to go", "8am and 8pm", "cancel it", "both"],
    ],
)
async def test_taking_back_a_count_cancels_each_of_its_repeats(messages):
    chat = Chat()
    await chat.say("remind me at 5pm to go")
    earlier = list(chat.pending)
    for message in messages:
        await chat.say(message)
    assert chat.pending == earlier


async def test_a_repeat_is_not_moved_to_several_times():
    chat = Chat()
    await chat.say("remind me every day at 9 to go")
    assert "At which times?" in await chat.say("make it twice a day")
    assert "only one time" in await chat.say("9am and 5pm")
    assert len(chat.calls) == 1
