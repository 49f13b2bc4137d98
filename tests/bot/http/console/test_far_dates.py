from checkback.http import cursors
from checkback.testing import Testbed
from checkback_scheduler.reports.search import Filter, search


async def test_a_far_date_is_shown_as_asked_and_its_step_only_in_the_story(desk):
    item = await desk.ask("remind me on 2027-06-15 at 10:00 to renew the domain")
    listing = await desk.open("/admin/follow-ups")
    assert "15 Jun" in listing.text and "1 Apr" not in listing.text
    story = await desk.open(f"/admin/follow-ups/{item.id}")
    assert story.text.index("15 Jun") < story.text.index("Next step") < story.text.index("1 Apr")


async def test_lists_go_by_the_date_shown_and_the_api_by_the_next_step(database_url):
    async with Testbed(database_url=database_url) as bed:
        for when in ("on 2027-09-01", "on 2027-06-15", "in 5 minutes"):
            await bed.say(f"remind me {when} to renew the domain")
            await bed.advance(seconds=1)
        await bed.bot.follow_ups.add("Audit", thread=bed.posts[0].thread, run_at="2027-05-01 09:00")
        store = bed.bot.runtime.store

        assert [item.expected_at.month for item in await store.follow_ups()] == [3, 9, 6, 5]
        shown = await store.follow_ups(as_shown=True, limit=3)
        assert [item.expected_at.month for item in shown] == [3, 5, 6]
        for status, months in (("active", [3, 5, 6, 9]), ("", [9, 6, 5, 3])):
            seen, cursor = [], None
            while page := await search(store.database, Filter(status), 1, cursors.read(cursor)):
                seen.append(page[0].follow_up.expected_at.month)
                cursor = cursors.after(page[0].follow_up, as_shown=True)
            assert seen == months
