"""Writing in the chat, in Chromium: whose words they are, and that none is lost."""

import asyncio

from playwright.async_api import expect

from tests.bot.http.chat.pages import box, opened, press, say, sign_in, thread_with_reminders


async def test_a_draft_survives_a_reload_but_not_signing_out(site, browser):
    page = await browser.new_page()
    await sign_in(page, site, "ada")
    await box(page).fill("my secret")
    await page.reload()
    await expect(box(page)).to_have_value("my secret")
    await press(page, "Sign out")
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert await page.evaluate("sessionStorage.length") == 0
    await sign_in(page, site, "bob")
    await expect(box(page)).to_have_value("")


async def test_a_draft_is_not_shown_to_someone_who_signs_in_from_another_tab(site, browser):
    page = await browser.new_page()
    await sign_in(page, site, "ada")
    await box(page).fill("my secret")
    await sign_in(await page.context.new_page(), site, "bob")
    await expect(page.locator(".account")).to_contain_text("bob")
    await expect(page.locator("#threads")).not_to_be_empty()
    await expect(box(page)).to_have_value("")


async def test_a_message_from_someone_else_has_its_author(site, browser):
    _, thread = await thread_with_reminders(site, 30)
    await (await site.person("grace", admin=True)).say(thread, "I am looking into it")
    page = await opened(browser, site, thread)
    authors = page.locator(".message.person header > :first-child")
    await expect(authors).to_have_text(["You", "grace"])
    await expect(page.locator(".message.other .badge")).to_have_text("admin")

    await sign_in(page, site, "grace", admin=True)
    await page.goto(f"{site.url}/#{thread}")
    await expect(authors).to_have_text(["ada", "You"])


async def test_messages_entered_while_one_is_being_sent_follow_it_in_order(site, browser):
    page, may_pass = await browser.new_page(), asyncio.Event()

    async def slowly(route):
        await may_pass.wait()
        await route.continue_()

    await sign_in(page, site, "ada")
    await page.route("**/api/threads", slowly)
    for text in ("one", "two", "three"):
        await page.keyboard.type(f"{text}\n")
    await page.keyboard.type("still typing")
    may_pass.set()
    await expect(page.locator(".person .body")).to_have_text(["one", "two", "three"])
    await expect(page.locator("#threads a")).to_have_count(1)
    await expect(box(page)).to_have_value("still typing")


async def test_when_an_answer_is_lost_the_words_come_back_and_arrive_once(site, browser):
    page, may_fail = await browser.new_page(), asyncio.Event()

    async def lose_the_answer(route):
        await route.fetch()
        await may_fail.wait()
        await route.abort()

    await sign_in(page, site, "ada")
    await page.route("**/messages", lose_the_answer, times=1)
    await say(page, "one")
    await say(page, "two")
    may_fail.set()
    await expect(box(page)).to_have_value("one\ntwo")
    await page.keyboard.press("Enter")
    await expect(page.locator(".person .body")).to_have_text(["one", "two"])
