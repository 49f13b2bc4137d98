from playwright.async_api import expect

from checkback import Agent
from checkback_channels.posts import Refused
from tests.bot.http.console.agents import checker
from tests.bot.http.console.desk import ADA, PRIVATE

SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


async def test_an_admin_works_by_keyboard_and_the_first_page_keeps_itself_fresh(desk, browser):
    item = await desk.ask("remind me in 5 minutes to call the doctor", thread=PRIVATE)
    page = await browser.new_page()
    await page.clock.install()
    await desk.sign_in(page)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Everything is working")

    await desk.bot.policy.update({"paused": True})
    await page.clock.run_for(15_000)
    await expect(page.get_by_role("heading", level=1)).to_have_text("1 thing needs attention")

    await page.get_by_role("link", name=f"Private text of {item.id}").press("Enter")
    await page.get_by_role("button", name="Reveal text").press("Enter")
    await expect(page.get_by_role("region", name="Instruction")).to_contain_text("doctor")
    await page.get_by_role("button", name="Cancel follow-up").press("Enter")
    await expect(page.get_by_role("status")).to_have_text("Cancelled.")

    await page.get_by_role("link", name="Policy", exact=True).press("Enter")
    for agent in ("generalist", "support"):
        await page.get_by_role("switch", name=agent).press("Space")
    await expect(page.locator("[name=enabled]")).not_to_be_checked()
    await page.get_by_role("button", name="Save policy").press("Enter")
    await expect(page.get_by_role("status")).to_contain_text("switched off")
    assert (await desk.status_of(item), desk.bot.policy.current.enabled) == ("cancelled", False)


async def test_no_page_scrolls_sideways_on_a_phone(start, browser):
    desk = await start(agents=[Agent(run=checker("w" * 150))])
    item = await desk.ask("check " + "w" * 300)
    desk.build, desk.team.answers = "passed", [Refused("w" * 200)]
    await desk.bed.advance(minutes=10)
    page = await browser.new_page(viewport={"width": 340, "height": 700})
    await desk.sign_in(page)

    paths = ["", "/follow-ups", f"/follow-ups/{item.id}", "/undelivered", "/people", "/policy"]
    paths += ["/spend", "/held", "/follow-ups?status=failed"]
    for path in [*paths, f"/people/{ADA}", f"/people/{ADA}/forget", "/log"]:
        response = await page.goto(f"{desk.url}/admin{path}")
        assert (response.status, await page.evaluate(SIDEWAYS)) == (200, 0), path


async def test_a_watchs_button_says_that_it_ends_it_and_nothing_counts_down_after(start, browser):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    item = await desk.ask("watch the build")
    page = await browser.new_page(viewport={"width": 340, "height": 700})
    await desk.sign_in(page)
    await page.goto(f"{desk.url}/admin/follow-ups/{item.id}")

    await expect(page.get_by_role("button", name="Report now and end the watch")).to_be_visible()
    assert await page.evaluate(SIDEWAYS) == 0
    await expect(page.get_by_label("Facts")).to_contain_text("(in ")
    await page.get_by_role("button", name="Cancel follow-up").click()
    await expect(page.get_by_role("status")).to_have_text("Cancelled.")
    await expect(page.get_by_label("Facts")).not_to_contain_text("(in ")

    await page.goto(f"{desk.url}/admin/people/team:nobody/forget")
    await expect(page.get_by_role("row")).to_have_text(["Nothing is stored about them."])
