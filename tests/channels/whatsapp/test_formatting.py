"""WhatsApp's markup and limits, and what rides in a reply."""

import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from checkback_channels.posts import ApprovalCard
from checkback_channels.whatsapp.compose import message, split
from checkback_channels.whatsapp.markup import from_markdown, from_typed
from tests.channels.whatsapp.support import card, post_to
from tests.support.fake_whatsapp import rules

PIECES = "** * _ __ ~~ ~ ` ``` \n \n\n - 1. > # | [ ](https://a.example) \\ < & 🙂 é"
TEXTS = st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", "W", "W"]), max_size=30)


def shown(text, **more):
    """As the fake takes it, so within Meta's limits."""
    envelope = {"messaging_product": "whatsapp", "recipient_type": "individual", "to": "1"}
    return rules.shown(envelope | message(post_to("whatsapp:US.1", text, **more)), [])


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("**bold**, *italic*, ~~gone~~ and `code`", "*bold*, _italic_, ~gone~ and `code`"),
        ("# A **big** title\ntext", "*A big title*\n\ntext"),
        ("***both***", "_*both*_"),
        ("**two\nlines**", "*two*\n*lines*"),
        ("* a\n  * b\n\n3) c\n4) d", "- a\n  - b\n\n3. c\n4. d"),
        ("> one\n> two", "> one\n> two"),
        ("```python\nx = *a*\n```", "```x = *a*```"),
        ("[Track it](https://a.example/ü_b_?x=1&y)", "Track it (https://a.example/ü_b_?x=1&y)"),
        (
            "<https://a.example/_x_> ![map](https://b.example)",
            "https://a.example/_x_ map (https://b.example)",
        ),
        ("[a@b.example](mailto:a@b.example)", "a@b.example"),
        ("| Item | Price |\n|---|--|\n| Tea | **3** |", "*Item* | *Price*\nTea | *3*"),
        ("2*3*4 and snake_case_name, 5 * 6 * 7", "2*3*4 and snake_case_name, 5 * 6 * 7"),
        ("un**believ**able", "unbelievable"),
        (r"\*not bold\* and ~5 or so~", "`*not bold*` and `~5 or so~`"),
        ("<b>a</b> &amp; b", "<b>a</b> & b"),
        ("[1]: https://a.example", "[1]: https://a.example"),
        (">" * 60 + " deep", ">" * 60 + " deep"),
    ],
)
def test_markdown(markdown, expected):
    assert from_markdown(markdown) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("# 1. buy  [milk](2) <now> &amp; \\", None),
        ("rm *.log and `_a_` at https://a.example/_b_/", None),
        ("edit __init__.py, then *call Bob*", "edit `__init__.py,` then `*call Bob*`"),
    ],
)
def test_a_reminder_reads_as_it_was_typed(typed, expected):
    assert shown(typed, literal=True)[0] == (expected or typed)


def numbered(pieces):
    return "".join(f"w{n}x" if piece == "W" else piece for n, piece in enumerate(pieces))


@seed(22)
@settings(max_examples=500)
@given(TEXTS)
def test_no_word_is_lost_and_typed_text_gains_only_backticks(pieces):
    text = numbered(pieces)
    # A fence's first line names a language, and a table drops the cells beyond its head.
    words = re.findall(r"w\d+x", re.sub(r"(```|~~~|\|).*", "", text)) if "|" not in text else []
    assert [word for word in words if word not in from_markdown(text)] == []
    assert from_typed(text).replace("`", "") == text.replace("`", "")
    assert from_typed(from_typed(text)).replace("`", "") == text.replace("`", "")


@seed(22)
@settings(max_examples=40)
@given(TEXTS, st.integers(1, 500), st.integers(0, 30), st.booleans())
def test_every_part_is_within_metas_limits(pieces, times, cards, literal):
    text = "start " + numbered(pieces) * times
    confirms = [card(f"f1a{n}") for n in range(cards)]
    parts = split(text)
    bodies = [shown(part, confirms=confirms, literal=literal)[0] for part in parts]
    assert "".join(parts).count("x") >= text.count("x")
    assert all(("⏰" in body) == bool(cards) for body in bodies)


def test_an_answer_that_fits_is_one_message():
    assert [len(split(text)) for text in ("word " * 800, "🙂" * 2000, "🙂" * 2001)] == [1, 1, 2]


def test_a_confirmation_and_its_buttons_ride_in_the_reply():
    text, buttons = shown("Will do.", confirms=[card()])
    assert text == "Will do.\n\n⏰ Tue 2 Mar 18:00 UTC"
    assert list(buttons) == ["Cancel", "Snooze 1 hour", "Run now"]


@pytest.mark.parametrize(
    ("cards", "titles"),
    [
        ([card(watching=True)], ["Cancel"]),
        ([card(offers=("renew", "keep"))], ["Renew", "Cancel"]),
        ([card(status="cancelled")], []),
        ([card("f1a"), card("f2b", "done")], ["Cancel f1a"]),
        ([card(f"f{n}a") for n in range(3)], ["Cancel f0a", "Cancel f1a", "Cancel f2a"]),
        ([card(f"f{n}a") for n in range(4)], []),
    ],
)
def test_only_buttons_that_a_customer_can_use(cards, titles):
    text, buttons = shown("Done.", confirms=cards)
    assert (list(buttons), text.count("⏰")) == (titles, len(cards))


def test_a_long_reply_keeps_its_confirmation_and_loses_the_buttons():
    room = 1024 - len("\n\n⏰ Tue 2 Mar 18:00 UTC")
    assert shown("x" * room, confirms=[card()])[1]
    text, buttons = shown("x" * (room + 1), confirms=[card()])
    assert text.endswith("18:00 UTC · `f1abc`") and not buttons
    assert shown("x" * 4000, confirms=[card()] * 9)[0].endswith("`list` to see what is set.")


@pytest.mark.parametrize("call", ['refund\n  note: "*a*"', "x" * 2000])
def test_an_approver_sees_the_whole_call(call):
    request = ApprovalCard("a1bcd", "whatsapp:US.1", call, True, "It expires soon.")
    text, buttons = shown(request.markdown, approval=request)
    assert f"```{call}```" in text and "`approve a1bcd`" in text
    assert list(buttons) == (["Approve", "Deny"] if len(call) < 100 else [])
