"""Pasted tables and rich text, as the agent reads them."""

import pytest

from tests.channels.slack.support import thread_of
from tests.support.fake_slack.workspace import SAM


def raw(text):
    return {"type": "raw_text", "text": text}


def run(*elements, kind="rich_text_section"):
    spelt = [{"type": "text", "text": e} if isinstance(e, str) else e for e in elements]
    return {"type": kind, "elements": spelt}


def rich(*parts):
    return {"type": "rich_text", "elements": list(parts)}


def pasted(*rows):
    blocks = [{"type": "table", "rows": list(rows)}]
    return {"attachments": [{"fallback": "[no preview available]", "blocks": blocks}]}


@pytest.mark.parametrize("place", ["attachments", "blocks"])
async def test_a_pasted_table_keeps_its_rows_columns_and_blank_cells(slack, host, channel, place):
    table = pasted(
        [None, raw("eu"), raw("us")],
        [raw("api"), None, raw("up")],
        [raw("db"), raw("up"), raw("up")],
        [raw("db"), raw("up"), raw("up")],
        [raw("errors"), {"type": "raw_number", "value": 0}],
    )
    await slack.mention("which?", **(table if place == "attachments" else table["attachments"][0]))
    assert host.messages[0].text.splitlines()[-6:] == [
        "|  | eu | us |",
        "| --- | --- | --- |",
        "| api |  | up |",
        "| db | up | up |",
        "| db | up | up |",
        "| errors | 0 |  |",
    ]


async def test_a_cell_stays_one_cell_whatever_is_in_it(slack, host, channel):
    link = {"type": "link", "url": "https://example.com/a", "text": "a|b"}
    date = {"type": "date", "timestamp": 1, "fallback": "2 March"}
    cells = [
        raw("x | y"),
        raw("1 < 2 > 0 <@U0SAM> &amp;"),
        rich(run("two\nlines")),
        rich(run({"type": "user", "user_id": SAM}, " ", link)),
        rich(run(date)),
    ]
    await slack.mention("read", **pasted(cells))
    assert host.messages[0].text.splitlines()[2] == (
        r"| x \| y | 1 < 2 > 0 <@U0SAM> &amp; | two<br>lines"
        r" | @Sam Lee a\|b (https://example.com/a) | 2 March |"
    )


async def test_a_large_table_that_someone_else_pasted_is_read_whole(slack, bed, turns):
    rows = [[raw(f"service number {n}"), raw("x" * 60), raw(f"cell {n}")] for n in range(100)]
    root = slack.write("Here.", SAM, **pasted(*rows))
    await slack.mention("which is down?", thread_ts=root["ts"])
    await bed.settle()
    assert turns[0].history[0].text.endswith("| cell 99 |")


async def test_an_apps_lists_quotes_and_code_keep_their_shape(slack, channel):
    def items(style, indent, *texts):
        listed = [run(text) for text in texts]
        return {"type": "rich_text_list", "style": style, "indent": indent, "elements": listed}

    blocks = [
        rich(
            items("ordered", 0, "retry", "retry"),
            items("bullet", 1, "once more"),
            run("so\nthey say", kind="rich_text_quote"),
            run("a <b> c", kind="rich_text_preformatted"),
        )
    ]
    root = slack.write("Steps", None, bot_id="B0CI", blocks=blocks)
    [remark] = (await channel.catch_up(thread_of(root), {}, True)).remarks
    assert remark.text == (
        "Steps\n1. retry\n2. retry\n  - once more\n> so\n> they say\n```\na <b> c\n```"
    )
