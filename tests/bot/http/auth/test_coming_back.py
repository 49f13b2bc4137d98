"""Signing in leads back to where someone was going, in Chromium."""

from playwright.async_api import expect

from tests.bot.http.chat.pages import box, press, sign_in, thread_with_reminders
from tests.bot.http.site import ADMIN_TOKEN


async def enter_token(page, token=ADMIN_TOKEN):
    await page.get_by_label("Admin token").fill(token)
    await press(page, "Sign in")


async def test_a_link_to_a_thread_survives_a_wrong_token_and_an_invite(start, browser):
    site = await start(prefix="/bot")
    _, thread = await thread_with_reminders(site, 30)
    link = f"{site.url}/#{thread}"
    admin, ada = await browser.new_page(), await browser.new_page()

    await admin.goto(link)
    await enter_token(admin, "a typo")
    await expect(admin.get_by_role("alert")).to_contain_text("not the admin token")
    await enter_token(admin)
    await expect(admin).to_have_url(link)

    await ada.goto(link)
    another_tab = await ada.context.new_page()
    await sign_in(another_tab, site, "ada")
    await expect(another_tab).to_have_url(link)


async def test_the_policy_page_survives_signing_in_and_a_lost_save_is_said(start, browser):
    site = await start(prefix="/bot")
    page, policy = await browser.new_page(), f"{site.url}/admin/policy"
    await page.goto(policy)
    await sign_in_by_invite(page, site)
    await expect(page).to_have_url(policy)

    await site.runtime.store.access_tokens.revoke("web:grace")
    await page.get_by_role("button", name="Save").first.click()
    await expect(page.get_by_role("alert")).to_contain_text("that change was not made")
    await enter_token(page)
    await expect(page).to_have_url(policy)


async def sign_in_by_invite(page, site):
    await page.goto(f"{site.url}/sign-in?invite={await site.invite('grace', admin=True)}")
    await press(page, "Continue")


async def test_a_used_invite_takes_its_owner_to_the_chat_and_nobody_else(site, browser):
    link = f"{site.url}/sign-in?invite={await site.invite('ada')}"
    ada, bob = await browser.new_page(), await browser.new_page()
    await ada.goto(link)
    await press(ada, "Continue")
    await expect(box(ada)).to_be_visible()
    await ada.goto(link)
    await expect(box(ada)).to_be_visible()

    await sign_in(bob, site, "bob")
    await bob.goto(link)
    await expect(bob.get_by_role("alert")).to_contain_text("has been used")
    await bob.get_by_role("link", name="Go on as bob").click()
    await expect(box(bob)).to_be_visible()
