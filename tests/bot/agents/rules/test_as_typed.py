"""A reminder's words are kept, and those of the request are not."""

import pytest

from tests.bot.agents.rules.chat import Chat

SPEC = "[the spec](https://example.com/spec)"


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("remind me at 5pm: did the build pass?", "did the build pass?"),
        ("can you remind me at 5pm: did the build pass?", "did the build pass?"),
        ("remind me: did it pass? at 5pm", "did it pass?"),
        ("remind me at 5pm: call Bob, please.", "call Bob, please."),
        ("remind me at 5pm that we won!!", "we won!!"),
        ("remind me at 5pm to say please", "say please"),
        ("remind me at 5pm to ask nicely with a please", "ask nicely with a please"),
        ("could you remind me at 5pm to send Bob a thank you?", "send Bob a thank you"),
        ("remind me at 5pm to buy eggs, milk etc.", "buy eggs, milk etc."),
        ("remind me to call Bob at 5pm about “the\ncar”!", "call Bob about “the\ncar”!"),
        ("remind the team at 5pm to go!", "the team: go!"),
        (f"remind me at 5pm to read {SPEC}", f"read {SPEC}"),
        (f"remind me to read {SPEC} at 5pm", f"read {SPEC}"),
        ("remind me at 5pm to curl `https://example.com`", "curl `https://example.com`"),
        ("can you remind me at 5pm to call Bob, please?", "call Bob"),
        ("can you remind me at 5pm to call Bob please", "call Bob"),
        ("remind me at 5pm to call Bob but only on weekdays", "call Bob"),
        ("can you remind me at 5pm to call Bob?", "call Bob"),
        ("remind me at 5pm to call Bob. Thanks!", "call Bob"),
        ("remind me to call Bob at 5pm please!", "call Bob"),
    ],
)
async def test_closing_words_stay_unless_they_are_the_requests(text, subject):
    chat = Chat()
    await chat.say(text)
    assert chat.arguments["instruction"] == f"Reminder: {subject}"


async def test_a_question_in_a_reminder_is_not_taken_for_the_agents():
    chat = Chat()
    await chat.say("remind me in 5 minutes to stir")
    await chat.fire()
    reply = await chat.say("remind me at 5pm: did it pass?")
    assert reply.startswith("I'll remind you: did it pass?") and "?." not in reply
    await chat.say("snooze it for an hour")
    assert chat.arguments["instruction"] == "Reminder: did it pass?"


@pytest.mark.parametrize("site", ["example.co.uk", "example.pl/state", "www.example.pl"])
async def test_a_site_needs_no_scheme(site):
    chat = Chat()
    await chat.say(f"check main.py on {site}")
    assert chat.calls == [("fetch_url", {"url": f"https://{site}"})]
