import pytest
from playwright.async_api import expect

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}


@pytest.fixture
def open_form(desk, browser):
    async def opened(viewport=LAPTOP):
        page = await browser.new_page(viewport=viewport)
        await desk.sign_in(page)
        await page.goto(f"{desk.url}/admin/policy")
        return page

    return opened


async def save(page):
    async with page.expect_navigation():
        await page.get_by_role("button", name="Save policy").click()


async def expect_in_view(page, locator):
    await expect(locator).to_be_in_viewport(ratio=1)
    box, bar = await locator.bounding_box(), await page.locator(".savebar").bounding_box()
    assert box["y"] + box["height"] <= bar["y"]


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
async def test_errors_and_a_conflict_are_in_view_and_overwriting_is_a_choice(
    desk, open_form, viewport
):
    page = await open_form(viewport)
    await page.fill("[name=allowed_destinations]", "web\nslak:dm\nliner:ENG")
    await page.fill("[name=max_dollars_per_day]", "900")
    await page.fill("[name=max_key_chars]", "-1")
    await save(page)
    alert = page.get_by_role("alert")
    await expect(alert.get_by_role("listitem")).to_have_count(3)
    await expect_in_view(page, alert)

    await desk.bot.policy.update({"max_dollars_per_day": 5}, actor="web:grace")
    await page.fill("[name=allowed_destinations]", "web")
    await page.fill("[name=max_key_chars]", "100")
    for _ in range(2):
        await save(page)
        await expect_in_view(page, alert)
    assert desk.bot.policy.current.max_dollars_per_day == 5

    await page.get_by_role("radio", name="Overwrite with mine: 900").check()
    await save(page)
    await expect_in_view(page, page.get_by_role("status"))
    assert desk.bot.policy.current.max_dollars_per_day == 900


async def test_a_double_click_is_one_save_even_if_the_answer_comes_between(desk, open_form):
    page, version, posts = await open_form(), desk.bot.policy.version, []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    await page.clock.install(time=0)
    await page.clock.pause_at(3600)
    await page.fill("[name=max_dollars_per_day]", "7")
    button = page.get_by_role("button", name="Save policy")

    async with page.expect_navigation():
        await button.dblclick()
    await button.click(force=True)

    await expect(page.get_by_role("status")).to_contain_text("Saved.")
    assert (len(posts), desk.bot.policy.version) == (1, version + 1)


@pytest.mark.parametrize("enabled", [True, False])
async def test_swapping_the_only_agent_leaves_the_master_switch_as_it_was(desk, open_form, enabled):
    await desk.bot.policy.update({"allowed_agent_ids": ["generalist"], "enabled": enabled})
    page = await open_form()

    await page.get_by_role("switch", name="generalist").uncheck()
    await page.get_by_role("switch", name="support").check()
    await save(page)

    policy = desk.bot.policy.current
    assert (policy.allowed_agent_ids, policy.enabled) == (["support"], enabled)
    assert ("switched off" in await page.get_by_role("status").inner_text()) != enabled
