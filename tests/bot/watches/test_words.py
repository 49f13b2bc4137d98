"""`contains` means the word, as a person reads it."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkback.watches.sight import Sight
from checkback.watches.state import Watch


def finds(words, text):
    return Sight(text).find(Watch(words=[words], whole_words=True)) is not None


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("available", "Currently unavailable"),
        ("available", "UNAVAILABLE"),
        ("available", "No longer available"),
        ("available", "Not currently available"),
        ("available", "nicht mehr available"),
        ("ready", "not ready yet"),
        ("ready", "It isn’t ready"),
        ("ready", "not yet quite ready"),
        ("ready", "NotReady"),
        ("ready", "NODE_NOT_READY"),
        ("ready", "already"),
        ("ready", "ready=false"),
        ("successful", "unsuccessful"),
        ("deployed", "has not been deployed"),
        ("compliant", "non-compliant"),
        ("merged", '{"merged": false, "merged_at": null}'),
        ("failed", "12 passed, 0 failed"),
        ("errors", "No errors"),
        ("200", "1200 requests, 1.200 ms"),
        ("verfügbar", "Nicht verfügbar"),
        ("完成", "任务未完成"),
        ("incident", "No active incidents"),
        ("available", "Not\navailable"),
        ("ready", "not  yet  ready"),
        ("ready", "ready=false reason=pending"),
        ("ready", '{"ready":\n  false}'),
        ("failed", "Failed: 0 Passed: 10"),
        ("merged", "Author Dana\nMerged No"),
        ("in stock", "0 in stock"),
        ("stock", "Out of stock"),
    ],
)
def test_these_keep_waiting(words, text):
    assert not finds(words, text)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("ready", "Not ready at 9. Ready at 10."),
        ("ready", "Errors: no\nReady"),
        ("ready", "It is not only ready"),
        ("ready", "piano ready"),
        ("ready", "isReady"),
        ("ready", "HTTPReady"),
        ("ready", "STATE_READY"),
        ("ready", "v2ready"),
        ("ready", "Ready: no errors"),
        ("ready", "状态ready"),
        ("fail", "3 Failed"),
        ("failed", "10 failed"),
        ("released", "v2.0 released"),
        ("200", "HTTP200"),
        ("Not Found", "404 Not Found"),
        ("not ready", "It is not ready"),
        ("merged", '{"merged": true}'),
        ('"state": "done"', '{"state":"done"}'),
        ("done", '{"log": "building\\ndone"}'),
        ("verfügbar", '{"state":"verf\\u00fcgbar"}'),
        ("verfügbar", "<state>verf&#252;gbar</state>"),
        ("verfügbar", "verfu\u0308g\u00adbar"),
        ("verfügbar", "state=verf%C3%BCgbar"),
        ("in stock", "IN\u00a0STOCK"),
        ("it's live", "It’s live"),
        ("a/b", '["a\\/b"]'),
        ("完成", "部署已经完成了"),
        ("완료", "배송완료"),
        ("exit code", "exit code: 0"),
        ("failed", "Errors: 0 Failed: 3"),
        ("released", "Released: 0.9.1"),
    ],
)
def test_these_end_the_wait(words, text):
    assert finds(words, text)


@settings(max_examples=300)
@given(st.text(st.characters(categories=["Ll", "Lu"], max_codepoint=0x52F), min_size=1), st.text())
def test_a_word_is_found_however_json_spells_it(word, rest):
    assert finds(word, json.dumps({"state": f"{word}. {rest}"}))


async def test_a_new_watch_on_a_page_waits_for_the_word(bed, site):
    site.text = "Currently unavailable"
    assert (await bed.watch(url=site.url, contains="available"))["status"] == "scheduled"
    site.text = "Not available yet"
    assert await bed.wait(minutes=2) == []
    site.text = "Available now"
    assert len(await bed.wait(minutes=1)) == 1


async def test_a_stored_watch_and_an_event_keep_the_substring(bed, site):
    await bed.watch(url=site.url, contains="available")
    row = await bed.row()
    first_format = {key: row.watch[key] for key in ("url", "words", "first", "every_minutes")}
    async with bed.bot.runtime.store.edit(row.thread) as edit:
        await edit.save(replace(row, watch=first_format, source=None))
    await bed.wait(minutes=1)
    assert (await bed.row()).source == row.source
    await bed.watch(event="deploy", contains="available")
    site.text = "Currently unavailable"
    await bed.bot.emit("deploy", site.text)
    assert len(await bed.wait(minutes=1)) == 2


async def test_a_bare_403_before_a_launch_can_be_watched(bed, site):
    site.status, site.text = 403, "AccessDenied"
    await bed.watch(url=site.url, contains="launched")
    assert await bed.wait(minutes=10) == []
    site.status, site.text = 200, "We have launched"
    assert "appeared" in (await bed.wait(minutes=1))[0]


@pytest.mark.parametrize(
    ("markup", "wakes"),
    [
        ("<span>Status</span><span>available</span>", True),
        ("<p>avail<b>able</b>", True),
        ("<p>un<b>available</b>", False),
        ("<span>Not</span><span>available</span>", False),
    ],
)
async def test_a_word_may_begin_at_a_tag(bed, site, markup, wakes):
    await bed.watch(url=site.url, contains="available")
    site.text = "<i>a</i><i>b</i> " * 2_000 + markup + " and more" * 200
    assert ["available" in post for post in await bed.wait(minutes=1)] == [True] * wakes
