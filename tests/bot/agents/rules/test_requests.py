"""What people ask for, said on Tuesday 2027-03-02 at 10:00 in Berlin."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkback.dispatch.turn.promises import promises_to_return
from tests.bot.agents.rules.chat import URL, Chat

TOMORROW = {"run_at": "2027-03-03 09:00"}
SOON = {"delay_minutes": 2}


@pytest.mark.parametrize(
    ("text", "subject", "times"),
    [
        ("Hey, can you please remind me in 2 minutes to call Ada?", "call Ada", SOON),
        ("<@U123> remind me in 2 minutes: tea", "tea", SOON),
        ("remind me in 2 minutes that the oven is on, thanks!", "the oven is on", SOON),
        ("remind me about the standup tomorrow", "the standup", TOMORROW),
        ("remind me of the standup tomorrow", "the standup", TOMORROW),
        ("set a reminder for tomorrow at 9 to pay rent", "pay rent", TOMORROW),
        ("set a timer for 2 minutes", "you asked me to ping you.", SOON),
        ("ping me in 2 minutes", "you asked me to ping you.", SOON),
        ("nudge me tomorrow about the invoice", "the invoice", TOMORROW),
        ("tell me in 2 minutes to stand up", "stand up", SOON),
        ("don’t let me forget to pay rent tomorrow", "pay rent", TOMORROW),
        ("wait 2 minutes and then remind me to stretch", "stretch", SOON),
        ("I need to call Ada. Remind me tomorrow", "I need to call Ada", TOMORROW),
        ("remind me in 2 minutes to say “hi” to Bo’s mum", "say “hi” to Bo’s mum", SOON),
        ("remind me in 2 minutes to run git add .", "run git add .", SOON),
        ("remind me in 2 minutes to buy:\n- tea\n-  milk", "buy:\n- tea\n-  milk", SOON),
        ("remind me in 2 minutes to edit __init__.py", "edit __init__.py", SOON),
        ("remind Bo tomorrow to sign", "Bo: sign", TOMORROW),
        (f"remind me in 2 minutes to check {URL}", f"check {URL}", SOON),
        ("remind me in 2 minutes to book for Friday at 7pm", "book for Friday at 7pm", SOON),
        ("remind me in 2 minutes to walk for 10 minutes", "walk for 10 minutes", SOON),
        ("remind me to walk for 10 minutes tomorrow", "walk for 10 minutes", TOMORROW),
        ("remind me tomorrow that we meet at 3pm", "we meet at 3pm", TOMORROW),
        ("remind me to send the Monday report tomorrow", "send the Monday report", TOMORROW),
        ("remind me to read the daily digest tomorrow", "read the daily digest", TOMORROW),
        ("remind me tomorrow to cancel the gym", "cancel the gym", TOMORROW),
        ("remind me to look at 3 options tomorrow", "look at 3 options", TOMORROW),
        ("remind me to buy milk from Tesco tomorrow", "buy milk from Tesco", TOMORROW),
        ('remind me to watch "Friday at 8" tomorrow', 'watch "Friday at 8"', TOMORROW),
        ("remind me tomorrow to call Ada at 5pm", "call Ada", {"run_at": "2027-03-03 17:00"}),
        (
            "every weekday at 9 remind me to stretch for 3 days",
            "stretch",
            {"cron": "0 9 * * 1-5", "until": "3d"},
        ),
        (
            "remind me every hour to walk for 5 minutes",
            "walk for 5 minutes",
            {"every_minutes": 60},
        ),
    ],
)
async def test_a_reminder_keeps_the_persons_words(text, subject, times):
    chat = Chat()
    await chat.say(text)
    plain = {"instruction": f"Reminder: {subject}", "post_as_is": True}
    assert chat.calls == [("schedule_follow_up", plain | times)]


@pytest.mark.parametrize(
    "text",
    [
        f"wait 2 minutes, then check {URL} and tell me",
        f"check {URL} in 2 minutes",
        f"Check <{URL}|the deploy> in 2 minutes.",
        f"check [the deploy]({URL}) in two minutes",
        f"in 2 min have a look at ({URL})",
        f"give it a couple of minutes and fetch {URL}, please",
        f"check {URL.removeprefix('http://')} in 2m and let me know",
        f"tell me in 2 minutes what {URL} says",
        f"I started a deploy at {URL}. Can you check on it in 2 minutes?",
        f"check {URL} in 2 minutes and tell me if it is up",
        f"{URL} in 2 minutes",
        f"check {URL} in 2 minutes if you can",
        f"check {URL} in 2 minutes and tell me when you're done",
    ],
)
async def test_a_later_check_fetches_then_and_not_now(text):
    chat = Chat()
    reply = await chat.say(text)
    assert chat.calls == [
        ("schedule_follow_up", {"instruction": f"Check {URL} and report what it says."} | SOON)
    ]
    assert reply.startswith(f"I'll check {URL} and tell you what it says.")
    chat.page = "Deploy succeeded"
    assert await chat.fire() == f"I checked {URL} (HTTP 200). It says:\n```\nDeploy succeeded\n```"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"tell me when {URL} says succeeded", {"contains": "succeeded"}),
        (f"let me know once {URL} shows succeeded or failed.", {"contains": "succeeded|failed"}),
        (f'ping me when {URL} contains "Done, at 5pm"', {"contains": "Done, at 5pm"}),
        (f"tell me when {URL} says 'in stock', thanks", {"contains": "in stock"}),
        (f"when {URL} says ready, tell me", {"contains": "ready"}),
        (f"notify me as soon as {URL} is green", {"contains": "green"}),
        (f"tell me when v2.1 appears on {URL}", {"contains": "v2.1"}),
        (f"wait until {URL} says ready and let me know", {"contains": "ready"}),
        (f"remind me when {URL} says ready", {"contains": "ready"}),
        (f"watch {URL} for ready", {"contains": "ready"}),
        (f"tell me when {URL} changes to ready", {"contains": "ready"}),
        (f"tell me when {URL} finishes", {"contains": "finished|completed|succeeded|done|failed"}),
        (f"tell me when {URL} says the word passed", {"contains": "passed"}),
        (f"tell me when the text ready appears on {URL}", {"contains": "ready"}),
        (f"tell me when {URL} says Not Found", {"contains": "Not Found"}),
        (f"tell me when {URL} shows no longer available", {"contains": "no longer available"}),
        (f"let me know if {URL} says passed", {"contains": "passed"}),
        (f"tell me when {URL} changes", {}),
        (f"let me know if {URL} changes", {}),
        (f"tell me if anything changes on {URL}", {}),
        (f"keep an eye on {URL}", {}),
        (f"tell me if {URL} goes down", {}),
        (f"tell me when {URL} returns 200", {}),
        (f"watch {URL} and give up after 2 hours", {"until": "2h"}),
        (f"watch {URL}. Give up at 5pm", {"until": "2027-03-02 17:00"}),
        (f"watch {URL} for changes for 3 days", {"until": "3d"}),
        (f"monitor {URL} until Friday", {"until": "2027-03-05 23:59"}),
        (f"check {URL} every 5 minutes and tell me if it changes", {"every_minutes": 5}),
    ],
)
async def test_waiting_for_a_page_sets_a_watch(text, expected):
    chat = Chat()
    await chat.say(text)
    [(tool, arguments)] = chat.calls
    assert URL in arguments.pop("instruction")
    assert (tool, arguments) == ("watch", {"url": URL} | expected)


@pytest.mark.parametrize(
    "text", [f"check {URL}", URL, f"what does {URL} say?", f"look at {URL} now"]
)
async def test_a_check_with_no_time_happens_now(text):
    chat = Chat(tools=("fetch_url",))
    assert "Deploy running" in await chat.say(text)
    assert chat.calls == [("fetch_url", {"url": URL})]


@pytest.mark.parametrize(
    "text",
    [
        "tell me a joke",
        "what is the weather tomorrow?",
        "stop the deploy",
        "make me a sandwich",
        "I'll be out on Friday",
        "change the banner to red",
        "x" * 40_000,
    ],
)
async def test_what_it_cannot_do_changes_nothing_and_gets_examples(text):
    chat = Chat()
    await chat.say("remind me in an hour to stretch")
    reply = await chat.say(text)
    assert "so I did nothing" in reply and "CHECKBACK_MODEL" in reply and "remind me in" in reply
    assert len(chat.calls) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"check {URL} in 5 minutes and again in an hour", "only one time"),
        (f"check {URL} and {URL}/2 in 5 minutes", "only one link"),
        ("remind me to rest every 2 hours between 9 and 5", "range of hours"),
        ("remind me on the last day of every month to invoice", "only on a date"),
        ("remind me in 1,000 minutes to rest", "When?"),
        ("remind me when the deploy finishes", "Which link"),
    ],
)
async def test_it_does_not_do_half_of_a_request_and_call_it_done(text, reason):
    chat = Chat()
    assert reason in await chat.say(text)
    assert chat.calls == []


async def test_it_introduces_itself_in_its_first_reply_only():
    chat = Chat()
    first = await chat.say("remind me in an hour to stretch")
    assert "rule-based" in first and "CHECKBACK_MODEL" in first
    assert "rule-based" not in await chat.say("remind me in two hours to eat")


@pytest.mark.parametrize(
    "text", ["remind me later", f"check {URL} at noon", f"watch {URL}", "hello"]
)
async def test_without_the_tools_it_says_why_and_promises_nothing(text):
    chat = Chat(tools=("fetch_url",), cannot_follow_up="An admin can turn follow-ups on.")
    reply = await chat.say(text)
    assert "An admin can turn follow-ups on." in reply
    assert not promises_to_return(reply) and chat.calls == []


async def test_a_refusal_is_passed_on():
    chat = Chat()
    chat.refuse = lambda *_: "This channel is not allowed."
    reply = await chat.say("remind me in an hour to stretch")
    assert "This channel is not allowed." in reply and not promises_to_return(reply)


async def test_the_reply_passes_on_the_tools_note_and_leaves_the_times_to_the_channel():
    chat = Chat()
    chat.extra = {"when": "Wed 2027-03-03 07:00 UTC", "ends": "Fri", "note": "Quiet hours apply."}
    reply = await chat.say("remind me every hour to drink")
    assert reply.startswith("I'll remind you: drink. Quiet hours apply.\n")


async def test_a_watch_that_holds_already_says_so():
    chat = Chat()
    chat.extra = {"status": "already_true", "found": "Deploy succeeded"}
    reply = await chat.say(f"tell me when {URL} says succeeded")
    assert "Deploy succeeded" in reply and not promises_to_return(reply)


async def test_it_asks_for_a_link_to_watch():
    chat = Chat()
    assert "Which link" in await chat.say("tell me when the deploy says ready")
    await chat.say(f"it's {URL}")
    assert (chat.arguments["url"], chat.arguments["contains"]) == (URL, "ready")


async def test_everyone_in_a_turn_is_answered():
    chat = Chat()
    reply = await chat.turn(
        chat.line("remind me in 5 minutes to eat and remind me at noon to drink"),
        chat.line(f"check {URL}", name="Bo"),
    )
    assert "Ada: I'll remind you" in reply and "Bo: I checked" in reply
    assert [row.instruction for row in chat.pending] == ["Reminder: eat", "Reminder: drink"]


WORDS = (
    f"remind|me|check|{URL}|every|0|13|99|9999999|years|days|minutes|at|in|until|to|for|on|Friday"
    "|tomorrow|9999-12-31|0000-00-00|0001-01-01|31/2|25:61|pm|half|past|the|31st|month|when|it|says"
    '|"|move|never mind|push|back|UTC+99|UTC|before|\0|İ|ſ|next|noon|or|,|tell me|from|today'
    "|nıght|ſunday|fırst|except|months|earlier|unless|of"
).split("|")


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=3))
async def test_any_jumble_of_words_gets_a_reply(jumbles):
    chat = Chat()
    await chat.say("remind me tomorrow to stretch")
    for jumble in jumbles:
        for lead in ("remind me ", f"check {URL} ", "move it to ", ""):
            assert (await chat.say(lead + jumble)).strip()
