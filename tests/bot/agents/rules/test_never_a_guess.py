"""Every word that bears on when is used or asked about. It is Tuesday 2027-03-02, 10:00."""

from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.times import SENTENCES, read_cases, verdict
from tests.bot.agents.rules.chat import BERLIN, URL, Chat
from tests.support.shared import ROOT

PUBLIC = ROOT.parent / "shared" / "times" / "english.jsonl"
OWN = Path(__file__).with_name("time_phrases.jsonl")


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("path", [PUBLIC, OWN], ids=["public", "own"])
def test_most_phrases_are_right_and_hardly_any_wrong(path, sentence):
    if not path.exists():
        pytest.skip("../shared/times/english.jsonl is absent")
    cases = read_cases(path)
    counts = Counter(verdict(sentence, case) for case in cases)
    assert counts["right"] >= 0.7 * len(cases) and counts["wrong"] <= 0.02 * len(cases)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("remind me every 3/30 and 9/30 at noon to file", "`every 3/30 and 9/30`"),
        ("remind me to file every 3/30 and 9/30 at noon", "`every 3/30 and 9/30`"),
        ("remind me every day at 9 to post except on public holidays", "`except on public"),
        ("remind me every day at 9 to post until the launch", "`until the launch`"),
        ("remind me to call Ada tomorrow after dinner", "`after dinner`"),
        ("remind me to shop on black Friday", "`on black`"),
        ("remind me at 5pm tommorw to rest", "`tommorw`"),
        ("remind me to rest at 5pm tommorw", "`tommorw`"),
        ("remind me to rest tomorrow at 9 AEST", "`AEST`"),
        ("remind me at 5pm to call Ada on mothers day", "`on mothers day`"),
        ("remind me to call Ada on Friday about the party at 5pm", "`on Friday`"),
        ("remind me in 10 minutes to stir and to serve in 30 minutes", "`in 30 minutes`"),
        ("remind me tomorrow at 9 to stir and at 5pm to serve", "`at 5pm`"),
        ("remind me in 10 minutes and 30 minutes to stir", "only one time"),
        ("remind me tomorrow in 2 hours to rest", "only one time"),
        ("remind me tomorrow morning at 7pm to rest", "only one time"),
        ("remind me tomorrow for 3 days to rest", "How often?"),
        ("remind me every 2 weeks on Mondays and Thursdays to rest", "a week or less"),
        ("remind me every 5 months to rest", "every 1, 2, 3, 4, 6 or 12 months"),
        ("remind me every month on the 30th to pay", "February"),
        ("remind me every hour in the morning to rest", "range of hours"),
        ("remind me every hour from 9am until 5pm to rest", "range of hours"),
        ("remind me to invoice biweekly on Friday", "exact interval"),
        (f"remind me at 5pm to rest and tell me when {URL} changes", "`and tell me when"),
        ("remind me 15 minutes before the meeting", "When is it?"),
        ("remind me to move the meeting to Friday", "When?"),
        ("remind me to prepare for Friday", "When?"),
        ("remind me to extend the trial until Friday", "When?"),
        ("remind me tomorrow at 9am to go, sorry, 10am", "`sorry, 10am`"),
        ("remind me tomorrow to go. Actually make it Monday", "`Actually make it Monday`"),
        ("remind me at 5pm to go. Tomorrow, I mean", "`Tomorrow, I mean`"),
        ("remind me tomorrow at 9am to go, and 10 minutes before too", "before too`"),
        ("remind me tomorrow at 9am to go. Repeat daily until done", "`Repeat daily"),
        ("remind me every day at 9 to go. Weekends off", "`Weekends off`"),
        ("remind me at 5pm to call Ada (London time)", "`London time`"),
        ("remind me at 5pm to go and cancel the rent reminder", "`and cancel the rent"),
        ("I fly tomorrow, remind me at 2pm", "which day"),
        ("I fly at 3pm, remind me an hour later", "only one time"),
        ("remind me in 3 hours unless the vendor has replied", "can't check `unless the vendor"),
        ("remind me at 5pm to chase if Bo has not replied", "can't check `if Bo"),
        ("if the build is red, remind me at 5pm to fix it", "can't check `if the build"),
        (f"check {URL} every 30 minutes during business hours", "range of hours"),
        (f"check {URL} every 30 minutes 9-5", "`9-5`"),
        (f"check {URL} on Easter", "`on Easter`"),
        (f"check {URL} at noon and remind me to call Bo", "remind me to call Bo"),
        (f"check {URL} at noon unless it is done", "condition"),
        (f"check {URL} at noon and tell me if the numbers look odd to you", "condition"),
        (f"tell me when {URL} says ready and the price is under 50", "condition"),
    ],
)
async def test_words_left_unread_set_nothing(text, reason):
    chat = Chat()
    assert reason in await chat.say(text)
    assert chat.calls == []


@pytest.mark.parametrize(
    "task",
    [
        "send the March report",
        "get a second opinion",
        "ask if we may leave",
        "call May",
        "buy 2 tickets",
        "meet Bo on the 2nd floor",
        "submit weekly figures",
        "review PR 1234",
        "upgrade to 3.12",
        "pick up the kids at school",
        "make dinner",
        "say good morning",
        "check if the oven is off",
        "prepare for the Monday meeting",
        "take a day off",
        "book the 30 minute slot",
    ],
)
async def test_a_task_that_only_sounds_like_a_time_is_not_questioned(task):
    for when in ("tomorrow", "at 5pm", "in 20 minutes", "every Friday"):
        for text in (f"remind me {when} to {task}", f"remind me to {task} {when}"):
            chat = Chat()
            reply = await chat.say(text)
            assert chat.calls and chat.arguments["instruction"] == f"Reminder: {task}", reply


@pytest.mark.parametrize(
    ("text", "subject", "times"),
    [
        ("at 5pm to move the call to Friday", "move the call to Friday", "2027-03-02 17:00"),
        ("tomorrow to call Ada (at 5pm)", "call Ada", "2027-03-03 17:00"),
        ("every day at 9 to go (weekdays only)", "go", "0 9 * * 1-5"),
        ("every day at 9 to go (not Sundays)", "go", "0 9 * * 1,2,3,4,5,6"),
        ("every 24 hours to take a pill", "take a pill", 1440),
        ("in 5 minutes to say thanks", "say thanks", 5),
        ("in 5 minutes to use pnpm instead", "use pnpm instead", 5),
        ("in 5 minutes: For Whom the Bell Tolls", "For Whom the Bell Tolls", 5),
        ("in 5 minutes .env is stale", ".env is stale", 5),
        ("in 5 minutes to buy eggs, only two", "buy eggs, only two", 5),
        ("at 5pm to set the server to UTC", "set the server to UTC", "2027-03-02 17:00"),
    ],
)
async def test_each_word_goes_to_the_time_or_stays_in_the_task(text, subject, times):
    chat = Chat()
    await chat.say(f"remind me {text}")
    assert list(chat.arguments.values()) == [f"Reminder: {subject}", True, times]


@pytest.mark.parametrize("ending", ["to", "about", "to..."])
async def test_a_request_that_breaks_off_has_no_subject(ending):
    assert (await Chat().say(f"remind me at 5pm {ending}")).startswith("I'll remind you.")


async def test_a_reminder_can_be_set_for_a_day_named_last():
    chat = Chat()
    await chat.say("set a reminder to pay rent for Friday")
    assert list(chat.arguments.values()) == ["Reminder: pay rent", True, "2027-03-05 09:00"]


async def test_a_condition_can_be_waived():
    chat = Chat()
    await chat.say("remind me in 3 hours, unless they reply, to chase")
    await chat.say("yes")
    assert chat.arguments["instruction"] == "Reminder: chase unless they reply"
    assert chat.arguments["delay_minutes"] == 180


async def test_a_second_reminder_needs_no_verb_of_its_own():
    chat = Chat()
    await chat.say("remind me in 10 minutes to check the oven and in 30 minutes to take it out")
    assert [(each["instruction"], each["delay_minutes"]) for _, each in chat.calls] == [
        ("Reminder: check the oven", 10),
        ("Reminder: take it out", 30),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "I have a meeting at 3pm tomorrow, remind me 15 minutes earlier",
        "remind me 15 minutes before my meeting at 3pm tomorrow",
        "remind me 15 minutes early to join the call at 3pm tomorrow",
    ],
)
async def test_a_reminder_can_come_before_an_event(text):
    chat = Chat()
    await chat.say(text)
    assert chat.arguments["run_at"] == "2027-03-03 14:45"


async def test_a_month_after_the_31st_is_the_next_months_last_day():
    chat = Chat(now=datetime(2027, 1, 31, 10, tzinfo=BERLIN))
    await chat.say("remind me in a month to pay")
    assert chat.arguments["run_at"] == "2027-02-28 10:00"


WHENS = [
    *("in 20 minutes", "in 3 days", "tomorrow", "tomorrow at 9:30", "on Friday at 4pm", "at 13:45"),
    *("on March 19", "every weekday at 9:15", "every 2 hours", "10 minutes before 3pm"),
]
# None of these is true of a time above, so none may be without effect.
TIME_WORDS = [
    *("Sunday", "on Saturday", "yesterday", "tonight", "midnight", "11pm", "at 6:05am", "25th"),
    *("on the 28th", "in June", "9/30", "next year", "next month", "monthly", "every 7 minutes"),
    *("in 2 weeks", "2 days earlier", "an hour before", "after dinner", "on Easter", "overnight"),
    *("until Thursday", "except Wednesday", "during business hours"),
]


@settings(max_examples=250)
@given(
    st.sampled_from([*SENTENCES, "{}, remind me to stretch", f"check {URL} {{}}"]),
    st.sampled_from(WHENS),
    st.sampled_from(TIME_WORDS),
    st.integers(0, 4),
)
async def test_putting_a_time_word_in_changes_the_result_or_brings_a_question(
    sentence, when, word, place
):
    async def times_set(words):
        chat = Chat()
        await chat.say(sentence.format(" ".join(words)))
        return [{**arguments, "instruction": ""} for _, arguments in chat.calls]

    words = when.split()
    before = await times_set(words)
    assert before
    assert await times_set([*words[:place], word, *words[place:]]) != before
