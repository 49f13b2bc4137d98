import pytest

from checkback import Agent, ToolError
from checkback.watches.history import MOST_STRETCHES
from tests.bot.http.console.agents import checker
from tests.bot.http.console.desk import PRIVATE


def in_order(text, *parts):
    position = 0
    for part in parts:
        assert part in text[position:], f"{part!r} is missing or out of order in: {text}"
        position = text.index(part, position) + len(part)
    return True


async def test_a_story_tells_who_asked_where_each_turn_and_the_cost(start):
    desk = await start(agents=[Agent(run=checker("kiwi"))], timezone="Europe/Berlin")
    item = await desk.ask("keep an eye on the build")
    await desk.bed.advance(minutes=10)
    desk.build = "passed"
    await desk.bed.advance(minutes=10)

    page = await desk.story(item)

    assert in_order(
        page.text,
        "Asked by ada",
        "Cost $0.50 2 turns, 2 requests, 2,400 tokens",
        "The agent set it Tue 2 Mar, 13:00:00 ada wrote: keep an eye on the build",
        "The agent checked, and stayed silent Tue 2 Mar, 13:10:00 On time · $0.25",
        "Called run_check",
        "Its reason: kiwi reason",
        "The agent replied",
        "kiwi post Delivered",
    )
    assert "https://team.example/team:deploys:1" in page.links


async def test_a_story_tells_why_it_was_held_even_after_the_release(start, database_url):
    desk = await start(database_url=database_url)
    item = await desk.ask("remind me in 5 minutes to stretch")
    await desk.bot.policy.update({"enabled": False})
    await desk.bed.advance(minutes=35)
    assert "Follow-ups are switched off. It goes on once" in (await desk.story(item)).text

    await desk.bot.policy.update({"enabled": True})
    await desk.bed.settle()

    text = (await desk.story(item)).text
    assert in_order(text, "It was held", "Follow-ups are switched off.", "30 min late", "Done")


async def test_a_story_tells_why_it_was_blocked(desk):
    item = await desk.ask("remind me in 5 minutes to stretch")
    await desk.bot.policy.update({"allowed_destinations": ["web"]})
    await desk.bed.advance(minutes=5)

    assert "The destination is not among those allowed. Open" in (await desk.story(item)).text


async def test_a_watch_tells_its_checks_with_alike_ones_together(start):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    item = await desk.ask("watch the build")
    await desk.bed.advance(minutes=4)
    desk.build = ToolError("The build server is down.")
    await desk.bed.advance(minutes=2)
    desk.build = "passed"
    await desk.bed.advance(minutes=1)

    assert in_order(
        (await desk.story(item)).text,
        "Checks 7",
        "Checked: not yet Tue 2 Mar, 12:01:00 4 times in a row, until Tue 2 Mar, 12:04 running",
        "The check failed Tue 2 Mar, 12:05:00 2 times in a row",
        "The build server is down.",
        "Checked: it changed",
        "The agent replied",
    )


async def test_a_watch_tells_that_its_checks_were_held(start):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    item = await desk.ask("watch the build")
    for paused in (True, False):
        await desk.bot.policy.update({"paused": paused})
        await desk.bed.advance(minutes=2)

    assert in_order((await desk.story(item)).text, "It was held", "has paused", "Checked: not yet")


async def test_a_watch_keeps_a_bounded_history_and_says_so(start):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    item = await desk.ask("watch the build")
    for minute in range(MOST_STRETCHES + 2):
        desk.build = "running" if minute % 2 else ToolError("down")
        await desk.bed.advance(minutes=1)

    assert "Checks 22 The story has the latest 20" in (await desk.story(item)).text


async def test_every_turn_of_a_long_story_can_be_reached(desk, monkeypatch):
    monkeypatch.setattr("checkback.http.console.follow_ups.PAGE_SIZE", 3)
    item = await desk.ask("remind me every 10 minutes to stretch")
    await desk.bed.advance(minutes=50)

    latest = await desk.story(item)
    earlier = await desk.open(latest.link("skip=3"))

    assert (latest.text.count("Delivered"), earlier.text.count("Delivered")) == (3, 2)
    assert "2 earlier turns" in latest.text
    assert "3 later turns" in earlier.text


@pytest.mark.parametrize("request_", ["check the kiwi build", "watch the kiwi build"])
async def test_private_text_is_on_no_page_until_revealed_and_each_look_is_logged(start, request_):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    desk.build = "kiwi running"
    item = await desk.ask(request_, thread=PRIVATE)
    await desk.bot.records.put("notes", "kiwi", {"likes": "kiwi"}, owner=item.person)
    await desk.bed.advance(minutes=10)
    paths = ["", "/follow-ups", f"/follow-ups/{item.id}", "/undelivered", "/people", "/log"]
    paths += [f"/people/{item.person}", f"/people/{item.person}/forget"]
    for path in paths:
        page = await desk.open(f"/admin{path}")
        assert (page.status, "kiwi" in page.html) == (200, False), path
    desk.build = "kiwi passed"
    await desk.bed.advance(minutes=10)
    assert item.id not in (await desk.open("/admin/follow-ups", q="kiwi")).html

    revealed = await desk.submit(await desk.story(item), "/reveal")

    for text in (request_, "kiwi instruction", "kiwi running", "kiwi argument", "kiwi post"):
        assert text in revealed.text
    assert "kiwi" not in (await desk.story(item)).html
    assert f"web:admin revealed {item.id}" in (await desk.open("/admin/log")).text


async def test_text_stays_text(start):
    markup = '<img src="x"><script>alert(1)</script>{{ 7 * 7 }}{0}'
    desk = await start(agents=[Agent(run=checker(markup))])
    person = 'team:a/b?c#"<img>'
    item = await desk.ask(markup, person=person)
    await desk.bed.advance(minutes=10)
    await desk.store.log(markup, "forget", markup)

    story = await desk.story(item)
    pages = [story, await desk.open("/admin"), await desk.open("/admin/follow-ups", q=markup)]
    pages += [await desk.open("/admin/log"), await desk.open(story.link("/people/"))]

    for page in pages:
        assert markup in page.text
        assert page.html.count("<img") == 1 and "<script>" not in page.html
