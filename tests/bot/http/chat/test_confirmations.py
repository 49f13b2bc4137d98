"""Confirmations and reminders on the chat page, in Chromium."""

import json

from playwright.async_api import expect

from checkback import Agent
from tests.bot.http.chat.test_chat_page import press, say

TYPED = "edit __init__.py and compute 2*3*4"
LINES = "line => line.offsetHeight / parseFloat(getComputedStyle(line).lineHeight)"


async def schedule(turn):
    await turn.call("schedule_follow_up", {"instruction": TYPED, **json.loads(turn.text)})
    return "Noted."


async def test_a_confirmation_fits_two_lines_on_a_phone(start, browser):
    site = await start(agents=[Agent(run=schedule)], dev=True)
    phone = {"width": 375, "height": 667}
    page = await browser.new_page(viewport=phone, timezone_id="America/New_York")
    await page.goto(site.url)
    repeats = [{"cron": "0 9 * * 1-5"}, {"every_minutes": 20_160}, {"every_minutes": 5}]
    for number, repeat in enumerate(repeats):
        await say(page, json.dumps(repeat | {"only_if_news": True}))
        line = page.locator(".confirmed span").nth(number)
        await expect(line).to_contain_text("only if there is news")
        assert round(await line.evaluate(LINES)) <= 2
    await expect(page.locator(".follow-up").first).to_contain_text("only if there is news")


async def test_a_reminder_is_shown_as_it_was_typed(start, browser):
    site = await start(agents=[Agent(run=schedule)], dev=True)
    page = await browser.new_page()
    await page.goto(site.url)
    await say(page, json.dumps({"delay_minutes": 5, "post_as_is": True}))
    await press(page, "Jump to next")
    await expect(page.locator(".message.unprompted .body")).to_have_text(TYPED)
