import re
from datetime import timedelta

import pytest

from tests.bot.http.console.desk import ADA, PRIVATE, PUBLIC


def ids_on(page):
    return [link.rpartition("/")[2] for link in page.links if re.search(r"/follow-ups/f", link)]


async def test_the_list_is_filtered_and_searched(desk):
    tea = await desk.ask("remind me in 5 minutes to make tea")
    walk = await desk.ask("remind me every 2 hours to walk", person="team:bo")
    secret = await desk.ask("remind me in 20 minutes to make tea", thread=PRIVATE)
    await desk.bed.advance(minutes=5)

    for query, expected in [
        ({}, [walk, secret, tea]),
        ({"status": "active"}, [secret, walk]),
        ({"status": "done"}, [tea]),
        ({"kind": "repeat"}, [walk]),
        ({"q": " TEA make "}, [tea]),
        ({"q": secret.id}, [secret]),
        ({"q": "team:bo"}, [walk]),
        ({"q": "team:dm"}, [secret]),
        ({"person": ADA, "thread": PUBLIC}, [tea]),
        ({"channel": "web"}, []),
        ({"agent": "support"}, []),
    ]:
        page = await desk.open("/admin/follow-ups", **query)
        assert ids_on(page) == [item.id for item in expected], query


async def test_paging_keeps_the_filters_and_shows_each_row_once(desk, monkeypatch):
    monkeypatch.setattr("checkback.http.console.follow_ups.PAGE_SIZE", 2)
    wanted = [await desk.ask(f"remind me in 5 minutes to water plant {n}") for n in range(4)]
    await desk.ask("remind me in 5 minutes to stretch")

    first = await desk.open("/admin/follow-ups", q="water")
    second = await desk.open(first.link("after="))

    assert sorted(ids_on(first) + ids_on(second)) == sorted(item.id for item in wanted)
    assert "Next page" not in second.text


async def test_a_bad_address_gets_a_page_that_says_so(desk):
    for path, status in [
        ("/follow-ups?status=lost", 400),
        ("/follow-ups?after=99999999999999999999.f", 400),
        ("/follow-ups?after=99999999999999.f&q=%00", 200),
        ("/follow-ups/nothing", 404),
        ("/people/nobody", 404),
        ("/log?before=-1", 400),
        ("?spend=euros", 400),
    ]:
        page = await desk.open(f"/admin{path}")
        assert (page.status, "<h1" in page.html) == (status, True), path


async def test_cancel_stops_it_and_is_logged(desk):
    item = await desk.ask("remind me in 5 minutes to stretch")
    page = await desk.story(item)

    after = await desk.submit(page, "/cancel")

    assert "web:admin cancelled it" in after.text
    assert await desk.bed.advance(minutes=10) == await desk.bed.settle() == []
    assert len(desk.team.posts) == 1
    late = await desk.submit(page, "/run")
    assert (late.status, "already cancelled" in late.text) == (409, True)


async def test_move_reads_the_time_in_the_bots_zone(start):
    desk = await start(timezone="Europe/Berlin")
    item = await desk.ask("remind me in 5 minutes to stretch")

    after = await desk.submit(await desk.story(item), "/move", run_at="2027-03-02T15:00")

    assert "web:admin moved it" in after.text
    assert (await desk.bot.follow_ups.get(item.id)).due_at == item.created_at + timedelta(hours=2)


@pytest.mark.parametrize(
    ("run_at", "why"),
    [("2027-03-01T09:00", "in the past"), ("soon", "not a time"), ("2030-01-01T09:00", "90 days")],
)
async def test_a_bad_move_is_explained_and_changes_nothing(desk, run_at, why):
    item = await desk.ask("remind me in 5 minutes to stretch")

    after = await desk.submit(await desk.story(item), "/move", run_at=run_at)

    assert (after.status, why in after.text) == (409, True)
    assert await desk.bot.follow_ups.get(item.id) == item


async def test_run_now_runs_a_repeat_once_however_often_the_form_is_sent(desk):
    item = await desk.ask("remind me every 2 hours to walk")
    page = await desk.story(item)

    for _ in range(2):
        await desk.submit(page, "/run")
        await desk.bed.settle()

    assert [post.human_initiated for post in desk.team.posts] == [True, False]
    assert (await desk.bot.follow_ups.get(item.id)).due_at == item.due_at


async def test_run_now_has_no_more_permission_than_the_timer(desk):
    item = await desk.ask("remind me in 5 minutes to stretch")
    await desk.bot.policy.update({"paused": True})

    await desk.submit(await desk.story(item), "/run")
    await desk.bed.settle()

    assert await desk.status_of(item) == "held"
