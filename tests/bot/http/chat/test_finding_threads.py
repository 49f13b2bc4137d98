"""Getting around the chat, in Chromium: many threads, and the keyboard."""

from playwright.async_api import expect

from checkback_scheduler import WebMessage
from tests.bot.http.chat.pages import PHONE, box, opened, press, thread_with_reminders


async def many_threads(site, count):
    """Ada's, the oldest first."""
    ids = [f"web:t{number}" for number in range(count)]
    for id in ids:
        async with site.runtime.store.edit(id) as edit:
            edit.change(owner="web:ada", title=f"About {id}.")
            await edit.show(WebMessage(id, id, "person", "Hello.", True, edit.now, "web:ada"))
    return ids


async def test_an_old_thread_keeps_its_title_and_its_place_in_the_list(site, browser):
    oldest, older, *_ = await many_threads(site, 60)
    page = await opened(browser, site, oldest)
    current = page.locator("#threads [aria-current]")
    await expect(page.locator("#title")).to_have_text(f"About {oldest}.")
    await expect(current).to_be_in_viewport()

    await press(page, "Show older")
    await page.get_by_role("link", name=f"About {older}.").click()
    await expect(page.locator("#title")).to_have_text(f"About {older}.")
    await expect(current).to_have_text(f"About {older}.")
    await expect(page.locator("#threads a")).to_have_count(60)


async def test_a_new_thread_is_a_few_keys_away_in_either_direction(site, browser):
    ids = await many_threads(site, 60)
    page = await opened(browser, site, ids[-1])
    for _ in range(3):  # Show older, the list, New thread
        await page.keyboard.press("Shift+Tab")
    await expect(page.get_by_role("link", name="New thread")).to_be_focused()

    for key in ("Tab", "ArrowDown", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#title")).to_have_text(f"About {ids[-2]}.")
    for key in ("Tab", "Tab", "Tab", "Enter"):  # Attach, Send, Start a new thread
        await page.keyboard.press(key)
    await expect(page.locator("#title")).to_have_text("New thread")
    await expect(box(page)).to_be_focused()


async def test_a_phones_drawer_holds_focus_until_it_is_closed(site, browser):
    _, thread = await thread_with_reminders(site, 30)
    page = await opened(browser, site, thread, **PHONE)
    for name in ("Threads", "Follow-ups"):
        await press(page, name)
        for key in ["Tab"] * 6 + ["Shift+Tab"] * 6:
            await page.keyboard.press(key)
            await expect(page.get_by_role("dialog", name=name).locator(":focus")).to_have_count(1)
        await page.keyboard.press("Escape")
        await expect(page.get_by_role("button", name=name)).to_be_focused()

    await press(page, "Follow-ups")
    await page.get_by_role("button", name="Cancel").press("Enter")
    await expect(page.get_by_role("button", name="Undo")).to_be_focused()
    await page.set_viewport_size({"width": 1280, "height": 800})
    await expect(page.locator("[inert]")).to_have_count(0)
