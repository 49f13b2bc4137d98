import json
from pathlib import Path

import pytest

from checkback.dispatch.turn.promises import may_promise, promises_to_return

TUNING = Path(__file__).with_name("tuning.jsonl")
PROMISE = "I'll check back in ten minutes."


def level(text):
    return "sure" if promises_to_return(text) else "doubtful" if may_promise(text) else None


def test_the_replies_that_it_was_tuned_on_are_still_judged_as_labelled():
    replies = [json.loads(line) for line in TUNING.read_text(encoding="utf-8").splitlines()]
    promises = [reply["text"] for reply in replies if reply["promise"]]
    ordinary = [reply["text"] for reply in replies if not reply["promise"]]
    assert min(len(promises), len(ordinary)) > 400
    assert [text for text in promises if not level(text)] == []
    assert [text for text in ordinary if level(text) == "sure"] == []
    assert sum(map(may_promise, ordinary)) <= len(ordinary) / 10


@pytest.mark.parametrize(
    "text",
    [
        "Let me look into that and get back to you.",
        "The page says pending. I'll check again in 10 minutes.",
        "Here's what I found:\n\n- p95 is 840 ms\n\nI'll take another look tomorrow.",
        "I'll keep an eye on it.",
        "You'll hear from me as soon as it lands.",
        "Ich melde mich in zehn Minuten wieder.",
        "Je vous tiens au courant.",
        "Te aviso cuando termine.",
    ],
)
def test_a_promise_in_the_bots_own_voice_is_sure(text):
    assert level(text) == "sure"


@pytest.mark.parametrize(
    "text",
    [
        "Your reminder was created successfully.",
        "I've set a reminder for Friday at 3pm.",
        "Got it. Tomorrow at 9.",
        "Leave it with me.",
        "The results will be posted here.",
        "Hi Chris, sorry for the delay. I'll get back to you by Monday.",
        "Priya: I'll check again after lunch.",
        "Deine Erinnerung wurde angelegt.",
    ],
)
def test_a_claim_a_hint_or_a_promise_in_an_uncertain_voice_is_doubtful(text):
    assert level(text) == "doubtful"


@pytest.mark.parametrize(
    "wrapper", ['"{}"', "“{}”", "`{}`", "> {}", "```\n{}\n```", "~~~\n{}\n~~~"]
)
def test_a_quoted_promise_is_none_but_one_after_the_quote_is(wrapper):
    quote = wrapper.format(PROMISE)
    assert not level(quote)
    assert promises_to_return(f"{quote}\n{PROMISE}")


@pytest.mark.parametrize("filler", ["I'll ", "a", "'a ", "“", "«", "ich werde ", "je ", " ", "\0"])
def test_a_promise_is_found_after_40_000_awkward_characters(filler):
    text = (filler * 40_000)[:40_000]
    assert not promises_to_return(text)
    assert promises_to_return(f"{text}\n{PROMISE}")
    assert may_promise(f"{text}\n{PROMISE}")
