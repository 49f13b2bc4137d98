"""A watch for any change wakes only for a real one."""

from dataclasses import replace

import pytest

from checkback.watches.reading import meaning


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Updated 4 minutes ago", "Updated 5 minutes ago"),
        ("Updated just now.", "Updated about an hour ago."),
        ("Built 59s ago by CI", "Built 1h 2m ago by CI"),
        ("23 hours ago", "yesterday"),
        ("Updated now", "Updated two minutes ago"),
        ("Seen <1 min ago", "Seen 350ms ago"),
        ("updated 4m", "updated 1h 5m ago"),
        ("4 minuten geleden", "5 минут назад"),
        ("Next run in 5 min", "Next run in 30 seconds"),
        ("Stand: vor 4 Minuten", "Stand: vor einer Stunde"),
        ("il y a 4 minutes", "il y a 2 heures"),
        ("hace 4 minutos", "hace un día"),
        ("更新于4分钟前", "更新于2小时前"),
        ('{"a": 1, "b": ["é"]}', '{\n  "b": ["\\u00e9"],\n  "a": 1.0\n}'),
        ('{"seen": "4 minutes ago"}', '{"seen": "5 minutes ago"}'),
        ("Größe\r\nM &amp; L", "Gro\u0308ße M & L\n"),
    ],
)
def test_these_say_the_same(before, after):
    assert meaning(before) == meaning(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Passed 4 minutes ago", "Failed 4 minutes ago"),
        ("Took 4 minutes", "Took 5 minutes"),
        ("Ships in 3 days", "Ships in 9 days"),
        ("1.1", "1.10"),
        ("[1, 2]", "[2, 1]"),
        ('{"a": 1}', '{"a": "1"}'),
        ('{"a": 1}', '{"a": true}'),
    ],
)
def test_these_do_not(before, after):
    assert meaning(before) != meaning(after)


async def test_a_relative_time_wakes_nobody_and_does_not_hide_the_news(bed, site):
    page = "Updated {} minutes ago\n" + "All is as it was.\n" * 200 + "Price: {}"
    site.text = page.format(4, 10)
    await bed.watch(url=site.url)
    site.text = page.format(5, 10)
    assert await bed.wait(minutes=2) == []
    site.text = page.format(7, 8)
    [post] = await bed.wait(minutes=1)
    assert "Price: 10" in post and "Price: 8" in post


@pytest.mark.parametrize("status", [429, 404, 500, 503])
async def test_a_passing_error_wakes_nobody(bed, site, status):
    await bed.watch(url=site.url)
    for _ in range(3):
        site.status, site.text = status, "Try later"
        assert await bed.wait(minutes=1) == []
        site.status, site.text = 200, "Pending"
        assert await bed.wait(minutes=1) == []


async def test_an_error_that_lasts_is_told_two_minutes_after_it_is_seen(bed, site):
    await bed.watch(url=site.url, every_minutes=60)
    site.status = 503
    assert await bed.wait(minutes=61) == []
    [post] = await bed.wait(minutes=1)
    assert post.startswith("it changed") and "Now: HTTP 503" in post


async def test_a_rate_limit_that_lasts_is_told_as_a_failure(bed, site):
    await bed.watch(url=site.url)
    site.status = 429
    assert "failed 5 times in a row" in (await bed.wait(minutes=5))[0]


async def test_a_rate_limit_at_the_first_look_is_not_what_the_page_is_compared_with(bed, site):
    site.status = 429
    await bed.watch(url=site.url)
    site.status = 200
    assert await bed.wait(minutes=3) == []
    site.text = "Shipped"
    assert "Before: HTTP 200\nPending" in (await bed.wait(minutes=1))[0]


async def test_a_page_that_is_down_changes_by_coming_back(bed, site):
    site.status, site.text = 503, "Down. Request 1"
    await bed.watch(url=site.url)
    site.text = "Down. Request 2"
    assert await bed.wait(minutes=5) == []
    site.status = 200
    assert len(await bed.wait(minutes=1)) == 1


async def test_a_snapshot_of_the_first_format_is_compared_by_its_meaning_too(bed, site):
    site.text = "Updated 4 minutes ago"
    await bed.watch(url=site.url)
    row = await bed.row()
    first = {key: value for key, value in row.watch["first"].items() if key != "meaning"}
    async with bed.bot.runtime.store.edit(row.thread) as edit:
        await edit.save(replace(row, watch={**row.watch, "first": first}))
    site.text = "Updated 5 minutes ago"
    assert await bed.wait(minutes=2) == []
