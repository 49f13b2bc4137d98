"""Using the chat page as a person does."""

from playwright.async_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def box(page):
    return page.get_by_role("textbox", name="Message")


async def say(page, text):
    await box(page).fill(text)
    await page.keyboard.press("Enter")


async def press(page, name):
    await page.get_by_role("button", name=name).click()


async def sign_in(page, site, name, admin=False):
    await page.goto(f"{site.url}/sign-in?invite={await site.invite(name, admin)}")
    await press(page, "Continue")
    await expect(page.locator("#threads")).not_to_be_empty()


async def thread_with_reminders(site, *minutes):
    """Ada's, with a reminder after each of these delays."""
    await site.bot.policy.update({"enabled": True})
    ada = await site.person("ada")
    thread = await ada.new_thread()
    for count, delay in enumerate(minutes, start=1):
        await ada.say(thread, f"remind me in {delay} minutes to do thing {count}")
        await ada.messages(thread, at_least=2 * count)
    return ada, thread


async def opened(browser, site, thread, **options):
    """The thread, in Ada's browser."""
    page = await browser.new_page(**options)
    await sign_in(page, site, "ada")
    await page.goto(f"{site.url}/#{thread}")
    await expect(page.locator("#threads [aria-current]")).to_be_attached()
    return page
