"""Watching a URL."""

from datetime import timedelta

import pytest

from checkback import Bot, Settings
from checkback.testing import Testbed
from tests.bot.watches.support import Bed


async def test_unchanged_checks_cost_no_turn_and_no_transcript_then_one_post(each_database, site):
    bed = each_database
    told = await bed.watch(url=site.url, contains="succeeded|failed")
    assert (told["status"], told["when"]) == ("scheduled", "Wed 2027-03-03 12:00 UTC")
    entries = (await bed.bot.runtime.store.thread("web:test")).last_entry
    assert await bed.wait(minutes=10) == []
    assert len(site.requests) == 11 and not bed.agent.wakes
    assert (await bed.bot.runtime.store.thread("web:test")).last_entry == entries

    site.text = "Deploy FAILED"
    [post] = await bed.wait(minutes=1)
    assert "Before: HTTP 200\nPending\nNow: HTTP 200\nDeploy FAILED" in post
    assert bed.agent.wakes[0].inputs[0].note == "the awaited text appeared, so the watch has ended"
    assert await bed.wait(days=2) == []
    assert len(site.requests) == 12 and (await bed.row()).status == "done"


async def test_only_visible_text_or_the_status_is_a_change(bed, site):
    site.text = "<p>Sold out</p><script>nonce = 1</script>"
    await bed.watch(url=site.url)
    site.text = "<p class=new>Sold   out</p><script>nonce = 2</script>"
    assert await bed.wait(minutes=2) == []
    site.status = 404
    [post] = await bed.wait(minutes=3)
    assert "it changed" in post and "Before: HTTP 200" in post and "Now: HTTP 404" in post


@pytest.mark.parametrize("lines", [200, 5000])
async def test_a_change_deep_in_a_long_page_is_quoted_and_bounded(bed, site, lines):
    filler = "".join(f"line {number}\n" for number in range(lines))
    site.text = f"{filler}price 10\n{filler}"
    await bed.watch(url=site.url)
    site.text = f"{filler}price 8\n{filler}"
    [post] = await bed.wait(minutes=1)
    assert "price 8" in post and len(post) < 2000
    assert ("price 10" if lines == 200 else "not kept") in post


async def test_the_deadline_wakes_it_once_with_a_fresh_look(bed, site):
    await bed.watch(url=site.url, contains="done", every_minutes=20, until="30m")
    await bed.wait(minutes=25)
    site.text = "Nearly there"
    [post] = await bed.wait(hours=2)
    assert "has not appeared, and the watch has ended at its deadline" in post
    assert "Nearly there" in post and len(site.requests) == 3


async def test_five_failures_in_a_row_are_news_and_fewer_are_not(bed, site):
    await bed.watch(url=site.url, contains="succeeded|failed")
    site.status, site.text = 502, "upstream connection failed"
    assert await bed.wait(minutes=4) == []
    site.status, site.text = 200, "Pending"
    assert await bed.wait(minutes=1) == []
    site.status = 401
    assert await bed.wait(minutes=4) == []
    [post] = await bed.wait(minutes=10)
    assert "failed 5 times in a row" in post and "wants a login" in post


async def test_an_error_that_was_there_at_the_start_is_waited_out(bed, site):
    site.status = 503
    await bed.watch(url=site.url, contains="Welcome back")
    assert await bed.wait(minutes=7) == []
    site.status, site.text = 200, "welcome\nback"
    assert "appeared" in (await bed.wait(minutes=1))[0]


async def test_a_condition_that_holds_already_is_said_at_once(bed, site):
    told = await bed.watch(url=site.url, contains="pending")
    assert (told["status"], told["found"]) == ("already_true", "HTTP 200\nPending")
    assert await bed.bot.follow_ups.list() == []


async def test_a_page_behind_a_login_is_refused_at_once(bed, site):
    site.status = 401
    assert "wants a login" in await bed.refusal(url=site.url)


async def test_the_fetch_guard_applies(site):
    async with Bed(settings={"fetch": {}}) as bed:
        await bed.refusal(url=site.url)
    assert site.requests == []


async def test_bad_requests_get_errors_that_a_model_can_correct(bed, site):
    url = site.url
    for arguments, advice in [
        ({}, "exactly one"),
        ({"url": url, "check": "tls_certificate"}, "exactly one"),
        ({"url": url, "argument": "x"}, "belongs to a check"),
        ({"url": url, "contains": "deploy.*done"}, "not a pattern"),
        ({"url": url, "contains": "(done|failed)"}, "not a pattern"),
        ({"url": url, "contains": " | "}, "plain text"),
        ({"url": url, "until": "2020-01-01 10:00"}, "until is in the past. It is now Tue 2027"),
        ({"url": url, "until": "soon"}, "duration such as 3d"),
        ({"url": url, "thread_id": "web:other"}, "Unknown parameter"),
        ({"event": "deplyo"}, "Did you mean deploy?"),
    ]:
        assert advice in await bed.refusal(**arguments)
    assert site.requests == []


async def test_a_watch_carries_on_after_a_restart(database_url, site):
    async with Bed(database_url=database_url) as first:
        await first.watch(url=site.url)
    site.text = "Shipped"
    later = first.clock.now() + timedelta(hours=3)
    async with Bed(database_url=database_url, start=later) as second:
        [post] = await second.wait(hours=1)
    assert "Pending" in post and "Shipped" in post and len(site.requests) == 2


@pytest.mark.parametrize("wish", ["says shipped", "changes"])
async def test_the_rule_based_agent_watches_a_page(site, wish):
    async with Testbed(Bot(settings=Settings(fetch={"allowed_hosts": ["127.0.0.1"]}))) as bed:
        [confirmation] = await bed.say(f"tell me when {site.url} {wish}")
        assert confirmation.text.startswith(f"I'll watch {site.url}")
        assert "every minute, until Wed 2027-03-03 12:00" in confirmation.confirms[0].summary
        assert await bed.advance(minutes=3) == []
        site.text = "Shipped"
        [post] = await bed.advance(minutes=3)
        assert post.text.startswith(f"I was watching {site.url}: ") and "Shipped" in post.text


async def test_a_page_that_was_stored_garbled_has_not_changed_by_being_read_properly(bed, site):
    site.text = "Gr\ufffd\ufffde M: sold out"  # as the first release read Windows-1252
    await bed.watch(url=site.url)
    site.text = "Größe M: sold out"
    assert await bed.wait(minutes=3) == []
    site.text = "Große M: sold out"
    assert "it changed" in (await bed.wait(minutes=1))[0]
