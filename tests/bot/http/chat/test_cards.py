"""The follow-ups beside a thread, in Chromium."""

import re
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.bot.http.chat.pages import opened, press, say, thread_with_reminders


async def click_twice(page, name):
    """On one spot, 350 ms apart by the page's clock, with the cards redrawn in between."""
    spot = await page.get_by_role("button", name=name).first.bounding_box()
    x, y = spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2
    devtools = await page.context.new_cdp_session(page)
    start = await page.evaluate("Date.now() / 1000")
    for at in (start, start + 0.35):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            await devtools.send("Input.dispatchMouseEvent", event | {"timestamp": at})
        await expect(page.locator(".message.notice").first).to_be_visible()
        await expect(page.locator(".follow-up").first).not_to_contain_text("thing 1")
    await expect(page.locator("[aria-busy]")).to_have_count(0)


async def test_two_clicks_on_cancel_cancel_one_which_can_be_undone(site, browser):
    _, thread = await thread_with_reminders(site, 30, 40)
    before = await site.bot.follow_ups.list()
    page = await opened(browser, site, thread)
    second = page.locator(".follow-up", has_text="thing 2")
    place = await second.bounding_box()

    await click_twice(page, "Cancel")

    assert await second.bounding_box() == place
    assert [item.status for item in await site.bot.follow_ups.list()] == ["cancelled", "pending"]
    await press(page, "Undo")
    await expect(page.locator(".follow-up")).to_have_count(2)
    assert await site.bot.follow_ups.list() == before


@pytest.mark.parametrize("button", ["Snooze", "Run now"])
async def test_a_second_click_does_not_reach_the_card_that_slid_under_it(site, browser, button):
    _, thread = await thread_with_reminders(site, 30, 40)
    _, second = await site.bot.follow_ups.list()
    await click_twice(await opened(browser, site, thread), button)
    assert await site.bot.follow_ups.get(second.id) == second


async def test_a_pause_is_shown_and_what_it_swallowed_is_not_called_done(site, browser):
    _, thread = await thread_with_reminders(site, 30, 40, 300)
    page = await opened(browser, site, thread)
    await say(page, "pause 2h")
    await expect(page.locator("#banner")).to_contain_text(re.compile(r"paused until .*\d:\d\d"))
    await expect(page.locator("#threads a")).to_contain_text("paused")
    await expect(page.locator(".follow-up", has_text="will not be posted")).to_have_count(2)

    await page.get_by_role("button", name="Run now").first.click()
    await expect(page.locator(".finished .badge")).to_have_text("not posted")
    await press(page, "Resume")
    await expect(page.locator("#banner")).to_be_empty()
    await expect(page.locator(".follow-up", has_text="will not be posted")).to_have_count(0)


async def test_cards_follow_a_chosen_zone(site, browser):
    _, thread = await thread_with_reminders(site, 30)
    [item] = await site.bot.follow_ups.list()
    page = await opened(browser, site, thread, timezone_id="America/Lima")
    for zone in ("America/Lima", "Asia/Kathmandu"):
        time = f"{item.due_at.astimezone(ZoneInfo(zone)):%H:%M}".removeprefix("0")
        await expect(page.locator(".follow-up header > time")).to_contain_text(time)
        await expect(page.locator("#follow-ups")).to_contain_text(f"Times are in {zone}")
        await say(page, "timezone Asia/Kathmandu")


async def test_run_now_asks_before_it_ends_a_watch_and_undo_resumes_one(start, browser):
    site = await start(dev=True)
    page = await browser.new_page()
    await page.goto(site.url)
    await press(page, "Watch a page")
    await press(page, "Run now")
    await expect(page.get_by_role("dialog")).to_contain_text("The watch then ends")
    await press(page, "Keep watching")
    await press(page, "Cancel")
    await press(page, "Undo")
    await expect(page.locator(".follow-up")).to_contain_text("Watch ends")
    [watch] = await site.runtime.store.follow_ups(active=True)
    assert watch.check_at

    await page.get_by_role("button", name="Run now").press("Enter")
    await press(page, "Report and end it")
    await expect(page.locator(".finished .badge")).to_have_text("done")
