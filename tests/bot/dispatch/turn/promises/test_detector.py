import json
from pathlib import Path

import pytest

from checkback.dispatch.turn.promises import promises_to_return

TUNING = Path(__file__).with_name("tuning.jsonl")
PROMISE = "I'll check back in ten minutes."


def test_every_reply_that_it_was_tuned_on_is_judged_as_labelled():
    replies = [json.loads(line) for line in TUNING.read_text(encoding="utf-8").splitlines()]
    assert len(replies) > 250
    assert [r["text"] for r in replies if promises_to_return(r["text"]) != r["promise"]] == []


@pytest.mark.parametrize(
    "wrapper", ['"{}"', "“{}”", "`{}`", "> {}", "```\n{}\n```", "~~~\n{}\n~~~"]
)
def test_a_quoted_promise_is_none_but_one_after_the_quote_is(wrapper):
    quote = wrapper.format(PROMISE)
    assert not promises_to_return(quote)
    assert promises_to_return(f"{quote}\n{PROMISE}")


@pytest.mark.parametrize("filler", ["I'll ", "a", "'a ", "“", "«", "ich werde ", "je ", " ", "\0"])
def test_a_promise_is_found_after_40_000_awkward_characters(filler):
    text = (filler * 40_000)[:40_000]
    assert not promises_to_return(text)
    assert promises_to_return(f"{text}\n{PROMISE}")
