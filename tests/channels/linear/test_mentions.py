import html
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkback_channels.linear.mentions import limit_pings, mentions, without_mention

NAMES = {"checkback", "my_bot"}
PROFILES = "https://linear.app/acme/profiles"
ADA = f"{PROFILES}/ada"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("@checkback list", "list"),
        ("@Checkback: stop", "stop"),
        ("stop @checkback", "stop"),
        ("Thanks @checkback.", "Thanks."),
        ("hey @checkback ask @bob", "hey ask @bob"),
        ("@my\\_bot list", "list"),
        ('<user id="1">checkback</user> list', "list"),
        ("@[checkback](1) list", "list"),
        (f"{PROFILES}/checkback list", "list"),
        (f"[Checkback](<{PROFILES}/checkback>) list", "list"),
        ("@checkback get [http://a.test/x\\_y](<http://a.test/x_y>)", "get http://a.test/x_y"),
        ("@checkback run\n```\n  @checkback x\n```", "run\n```\n  @checkback x\n```"),
    ],
)
def test_the_bots_mention_is_found_and_removed(body, text):
    assert mentions(body, NAMES)
    assert without_mention(body, NAMES) == text


@pytest.mark.parametrize(
    "body",
    [
        "checkback",
        "me@checkback.com",
        "@checkback-staging hi",
        "@checkback.bot hi",
        "@checkbacks",
        "type `@checkback list`",
        "https://a.test/@checkback",
        f"{PROFILES}/checkback2",
    ],
)
def test_look_alikes_are_not_mentions(body):
    assert not mentions(body, NAMES)


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("@ada.", f"{ADA}."),
        (f"{ADA} and {ADA}m", f"{ADA} and @~adam"),
        ("@bob", "@~bob"),
        ("@ada%6d @ada/../bob", f"{ADA} %6d {ADA} /../bob"),
        (f"[Bob]({PROFILES}/bob)", "@~bob"),
        (f"<{PROFILES.upper()}/bob>", "@~bob"),
        ('<user id="2">bob</user>', "@~bob"),
        ("@[ada](someone-else)", ADA),
        (f"`{PROFILES}/bob`", "`@bob`"),
        ("[x](https://linear.app/acme/&#112;rofiles/bob)", "(link removed)"),
        ("https://linear\\.app/acme/pro%66iles/bob", "(link removed)"),
        ("See https://linear.app/acme/issue/HR-1/salaries.", "See HR-1."),
        ("[the fix](https://linear.app/acme/issue/ENG-2)", "the fix (ENG-2)"),
        ("![chart](https://a.test/?secret)", "[chart](https://a.test/?secret)"),
    ],
)
def test_nobody_outside_the_thread_is_pinged(text, body):
    assert limit_pings(text, {"ada": ADA}).replace("\u2060", "~") == body


@pytest.mark.parametrize(
    "text", ["a@b.test", "```py\n@cache\nx = ![1]\n```", "`@bob`", "[docs](https://a.test/x)"]
)
def test_other_text_is_left_alone(text):
    assert limit_pings(text, {}) == text


PIECES = ["https://", "linear.app", "/acme/", "profiles/", "bob", "@", "ada", "`", "[", "](", ")"]
PIECES += ["<user id='2'>", "</user>", "\\", "!", " ", "%6d", "m", "-", "_", f"{PROFILES}/", ADA]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_mixture_of_forms_names_an_outsider(text):
    body = unquote(html.unescape(limit_pings(text, {"ada": ADA}))).replace("\\", "")
    assert set(re.findall(r"linear\.app/\w+/profiles/([\w.-]*\w)", body)) <= {"ada"}
    assert "<user id" not in body
