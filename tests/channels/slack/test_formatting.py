import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from checkback_channels.controls import Rules
from checkback_channels.slack.outbound.split import MOST, split
from checkback_channels.slack.ui.compose import compose
from tests.channels.slack.support import card_in, pings, post_to, shown
from tests.support.fake_slack import rules
from tests.support.fake_slack.workspace import CHANNEL, DANA, SAM

ROOT = {"channel": CHANNEL, "ts": "1.000001"}
STATE = {"people": {DANA: "Dana", SAM: "Sam Lee"}}
quick = settings(max_examples=100)


def composed(text, **fields):
    arguments = compose(post_to(ROOT, text, **fields), ["S0ONCALL"])
    rules.check("chat.postMessage", arguments)
    return arguments


def code_in(text):
    return "".join(token.content for token in MarkdownIt().parse(text) if token.type == "fence")


def test_markdown_and_code_are_passed_on_as_written():
    text = "# Done\n\n**a** [b](https://example.com/?a=1&b=2)\n\n```html\n<!DOCTYPE html><p>\n```"
    arguments = composed(text)
    assert arguments["blocks"] == [{"type": "markdown", "text": text}]
    assert "&lt;!DOCTYPE html&gt;" in arguments["text"]


def test_people_in_the_thread_and_listed_groups_can_be_mentioned():
    arguments = composed(f"<@{DANA}|d>, @Sam Lee, <!subteam^S0ONCALL|@oncall>", state=STATE)
    mentions = f"<@{DANA}>, <@{SAM}>, <!subteam^S0ONCALL>"
    assert arguments["text"] == arguments["blocks"][0]["text"] == mentions


def test_a_name_in_code_or_shared_by_two_people_is_left_alone():
    state = {"people": {DANA: "Dana", SAM: "Sam", "U3": "Sam"}}
    assert pings(composed("`@Dana` @Sam a@Dana.com\n```\n@Dana\n```", state=state)) == set()


async def test_groups_come_from_the_policy_of_the_moment(slack, host, channel):
    root = slack.write("root")
    for groups in ((), ("S0ONCALL",)):
        host.rules = Rules(mention_groups=groups)
        await channel.send(post_to(root, "<!subteam^S0ONCALL>"))
    assert [pings(post) for post in slack.posts] == [set(), {"<!subteam^S0ONCALL>"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is green.", f"<@{DANA}> It is green."),
        ("```\nok\n```", f"<@{DANA}>\n\n```\nok\n```"),
        ("1. First", f"<@{DANA}>\n\n1. First"),
        ("Green, @Dana.", f"Green, <@{DANA}>."),
    ],
)
def test_a_follow_ups_post_mentions_whoever_asked_once(text, expected):
    arguments = composed(text, askers=[f"slack:{DANA}", "web:someone"], state=STATE)
    assert arguments["blocks"][0]["text"] == expected


def test_a_mention_at_the_end_of_a_long_text_still_notifies():
    arguments = composed("語" * 3400 + f" <@{SAM}>", state=STATE)
    assert arguments["text"].endswith(f"… <@{SAM}>") and len(arguments["text"].encode()) <= 4000


PIECES = "< > ! @ | ^ ` ``` \\ &lt; channel here HERE everyone subteam^S0ALL U0STRANGER <!channel> "
PIECES += f"<!here|x> <@U0STRANGER> <!subteam^S0ALL> <@{DANA}> @here"


@quick
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=14), st.booleans())
def test_nothing_else_can_be_pinged(pieces, plain):
    text = "".join(pieces)
    card = card_in(ROOT, instruction=text, summary=text, timing=text)
    post = post_to(ROOT, text, state=STATE, confirms=[card])
    assert pings(compose(post, (), plain=plain)) <= {f"<@{DANA}>"}


def test_a_confirmation_shows_the_time_in_each_viewers_zone():
    text = shown(composed("Will do.", confirms=[card_in(ROOT, timing="every hour")]))
    assert (
        "<!date^1804006800^{date_short_pretty} at {time}|Tue 2 Mar 18:00 CET> · every hour" in text
    )


@pytest.mark.parametrize("filler", ["<@", "&", "@here ", "😀"])
def test_the_largest_post_fits_slacks_limits(filler):
    cards = [card_in(ROOT, f"f{n}", instruction="<" * 2000) for n in range(40)]
    [text, *_] = split(filler * 9000)
    assert "And 30 more" in shown(composed(text, confirms=cards, refused_turn="t1"))


def test_a_long_answer_is_cut_between_paragraphs_and_keeps_short_code_whole():
    code = "```python\n" + "print(1)\n\n" * 100 + "```"
    assert split(f"{'word ' * 600}\n\n{code}\n\nDone.") == ["word " * 600, f"{code}\n\nDone."]


def test_a_long_table_repeats_its_head():
    head = "| a | b |\n|---|---|\n"
    parts = split(head + "| one | two |\n" * 600)
    assert len(parts) == 3 and all(part.startswith(head) for part in parts)


@quick
@given(
    st.sampled_from(["```", "````", "~~~"]),
    st.sampled_from(["", "Intro\n", "- item\n\n"]),
    st.lists(st.sampled_from(["", "x = 1", "  y", "``", "z" * 90, "w " * 400]), max_size=40),
)
def test_long_code_is_closed_and_reopened_and_loses_nothing(fence, before, lines):
    text = f"{before}{fence}py\n" + "".join(f"{line}\n" for line in lines) + f"{fence}\nAfter."
    parts = split(text, most=400)
    assert all(len(part) <= 400 for part in parts)
    assert all(len(re.findall(rf"^{fence}", part, re.MULTILINE)) % 2 == 0 for part in parts)
    assert "".join(map(code_in, parts)).replace("\n", "") == code_in(text).replace("\n", "")
    assert parts[-1].endswith("After.")


@quick
@given(
    st.lists(st.sampled_from(["a", " ", "\n", "\n\n", "b" * 3000, "> ", "|", "\r"]), max_size=30)
)
def test_prose_is_never_lost_or_too_long(pieces):
    text = "".join(pieces)
    parts = split(text)
    assert all(len(part) <= MOST for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
