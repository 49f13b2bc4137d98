"""Pages that could leave an admin with a wrong idea of how things stand."""

from playwright.async_api import expect

from checkback_channels.posts import Refused
from checkback_scheduler import InboxItem, progress
from tests.bot.http.console.desk import ADA, PREFIX, PRIVATE, PUBLIC, TOKEN


async def test_all_that_is_held_is_listed(start, database_url):
    desk = await start(database_url=database_url)
    item = await desk.ask("remind me in 5 minutes to stretch")
    await desk.bot.policy.update({"paused": True})
    await desk.bot.notify(PUBLIC, "The build is red.")
    async with desk.store.edit(PRIVATE) as edit:
        message = InboxItem(PRIVATE, "message", "SECRET", edit.now, None, person=ADA)
        await edit.receive(progress.held(message, "daily_cap", desk.bot.policy.version))
    await desk.bed.advance(minutes=5)

    page = await desk.open((await desk.open("/admin")).link("held"))

    assert "The build is red. Notification in team:deploys" in page.text
    assert "Private text Message from" in page.text and "spending cap was reached" in page.text
    assert item.id in page.text and "SECRET" not in page.html


async def test_a_channel_that_refuses_posts_is_not_healthy_until_one_is_delivered(desk):
    await desk.ask("hello")
    desk.team.answers = [Refused("posting is restricted")] * 2
    for _ in range(2):
        await desk.bed.advance(minutes=1)
        await desk.ask("hello")

    text = (await desk.open("/admin")).text
    assert "The last 2 posts were not delivered. Posting is restricted." in text
    assert "refusing posts" in text

    await desk.bed.advance(minutes=1)
    await desk.ask("hello")
    assert "refusing posts" not in (await desk.open("/admin")).text


async def test_a_move_shows_both_times_and_a_refused_one_keeps_the_field(desk, browser):
    item = await desk.ask("remind me in 60 minutes to stretch")
    await desk.bot.policy.update({"quiet_hours": "22:00-07:00"})
    page = await browser.new_page()
    await desk.sign_in(page)
    await page.goto(f"{desk.url}/admin/follow-ups/{item.id}")

    async def move(to):
        await page.get_by_label("Move to").fill(to)
        await page.get_by_role("button", name="Move", exact=True).click()

    await move("2026-03-05T23:00")
    await expect(page.get_by_role("alert")).to_contain_text("That time is in the past")
    await expect(page.get_by_label("Move to")).to_have_value("2026-03-05T23:00")
    await move("2027-03-05T23:00")
    told = (
        "From Tue 2 Mar, 13:00 to Sat 6 Mar, 07:00. "
        "Fri 5 Mar, 23:00 was asked for, but that is in quiet hours."
    )
    await expect(page.get_by_role("status")).to_have_text(f"Moved. {told}")
    await expect(page.get_by_role("region", name="Story")).to_contain_text(told)
    assert told in (await desk.open("/admin/log")).text
    await move("2027-03-06T12:00")
    plain = "Moved. From Sat 6 Mar, 07:00 to Sat 6 Mar, 12:00."
    await expect(page.get_by_role("status")).to_have_text(plain)


async def test_the_log_does_not_link_to_a_deleted_follow_up(desk):
    gone = await desk.ask("remind me in 5 minutes to stretch")
    kept = await desk.ask("remind me in 5 minutes to walk", "team:deploys:2", "team:bo")
    for item in (gone, kept):
        await desk.bot.follow_ups.cancel(item.id)
    await desk.store.forget(ADA)

    log = await desk.open("/admin/log")

    assert f"{gone.id} (deleted)" in log.text
    assert [link[-10:] for link in log.links if "/follow-ups/" in link] == [kept.id[-10:]]


async def test_reading_private_instructions_through_the_api_is_logged(desk):
    public = await desk.ask("remind me in 5 minutes to stretch")
    one, two = [await desk.ask(f"remind me in 5 minutes to {n}", PRIVATE) for n in ("eat", "nap")]

    async def reveals_after(method, path, **options):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        url = f"{PREFIX}/api/follow-ups{path}"
        assert (await desk.client.request(method, url, headers=headers, **options)).ok
        return (await desk.open("/admin/log", action="reveal")).text

    assert "Nothing matches" in await reveals_after("GET", f"?thread={PUBLIC}")
    log = await reveals_after("GET", "")
    assert "web:admin revealed 2 follow-ups Through the API" in log
    assert one.id in log and two.id in log and public.id not in log
    for count, (method, body) in enumerate(
        [("GET", None), ("PATCH", {"delay_minutes": 9}), ("DELETE", None)], start=1
    ):
        log = await reveals_after(method, f"/{one.id}", json=body)
        assert log.count(f"web:admin revealed {one.id}") == count


async def test_a_list_does_not_count_down_to_one_that_was_cancelled(desk):
    item = await desk.ask("remind me in 25 minutes to stretch")
    assert "in 25 min" in (await desk.open("/admin/follow-ups")).text
    await desk.bot.follow_ups.cancel(item.id)
    assert "in 25 min" not in (await desk.open("/admin/follow-ups")).text
