"""Watching a named event, and announcing one."""

import asyncio
from datetime import timedelta

import pytest
from aiohttp.test_utils import TestClient, TestServer

from checkback.http.app import make_app
from checkback_scheduler.mailbox import upkeep
from tests.bot.watches.support import DEPLOY, Bed

WATCH = {"instruction": "Tell them.", "event": "deploy"}


async def test_an_event_before_the_deadline_makes_one_turn_and_the_deadline_is_gone(each_database):
    bed = each_database
    await bed.watch(event="deploy", contains="succeeded|failed", until="7d")
    assert await bed.bot.emit("deploy", "api: started") == 0
    assert await bed.worker.next_due() == bed.clock.now() + timedelta(days=7)  # it never polls
    assert await bed.bot.emit("deploy", "api: FAILED") == 1
    [post] = await bed.wait(days=8)
    assert post.endswith("the watch has ended\nWatched: deploy\nReceived: api: FAILED")
    assert len(bed.agent.wakes) == 1 and (await bed.row()).status == "done"


async def test_an_event_from_before_the_request_does_not_count(bed):
    await bed.bot.emit("deploy", "yesterday's")
    await bed.wait(seconds=1)
    await bed.watch(event="deploy", until="1h")
    [post] = await bed.wait(hours=1)
    assert "has not arrived" in post and "yesterday" not in post


async def test_an_event_during_the_turn_that_sets_the_watch_still_fires_it(each_database):
    bed = each_database
    bed.agent.before_calling = lambda _: bed.bot.emit("deploy", "quick one")
    await bed.watch(event="deploy")
    assert [post.text for post in bed.posts][1].endswith("Received: quick one")


async def test_an_event_during_a_try_that_failed_fires_the_replayed_watch(each_database):
    bed = each_database

    async def fail_once(turn):
        bed.agent.before_calling = None
        await turn.call("watch", WATCH)
        await bed.bot.emit("deploy", "during the first try")
        raise RuntimeError("the model fell over")

    bed.agent.before_calling = fail_once
    await bed.say('["watch", {"instruction": "Tell them.", "event": "deploy"}]')
    _, report = await bed.wait(minutes=10)
    assert "during the first try" in report and (await bed.row()).status == "done"


async def test_no_watch_misses_an_event_that_races_its_commit_on_another_replica(database_url):
    names = [f"deploy-{number}" for number in range(15)]
    settings = {"events": [DEPLOY | {"name": name} for name in names]}
    async with (
        Bed(database_url=database_url, settings=settings) as one,
        Bed(database_url=database_url, settings=settings) as other,
    ):
        emitting = []

        async def race(turn):
            name = turn.text
            await turn.call("watch", WATCH | {"event": name})
            emitting.append(asyncio.create_task(other.bot.emit(name, "done")))

        one.agent.before_calling = race
        for name in names:
            await one.send(name, thread=f"web:{name}")
        await one.settle()
        await asyncio.gather(*emitting)
        await one.settle()
    assert sorted(turn.thread for turn in one.agent.wakes) == sorted(f"web:{n}" for n in names)


async def test_a_burst_is_one_turn_and_its_text_is_bounded(bed):
    await bed.watch(event="deploy", contains="failed")
    for number in range(60):
        await bed.bot.emit("deploy", "x" * 5000 + f" job {number} failed " + "y" * 5000)
    [post] = await bed.wait(minutes=1)
    assert "arrived 60 times" in post and "job 59 failed" in post and len(post) < 4500


async def test_watching_again_hears_each_later_event_once(each_database):
    bed, later = each_database, ["third", "second"]

    async def watch_again(turn):
        while later:
            await bed.bot.emit("deploy", later.pop())
        await turn.call("watch", WATCH)

    bed.agent.on_wake = watch_again
    await bed.watch(event="deploy")
    await bed.bot.emit("deploy", "first")
    posts = await bed.wait(hours=1)
    assert [post.partition("Received: ")[2] for post in posts] == ["first", "second\n---\nthird"]


async def test_a_timer_and_an_event_that_are_due_together_share_a_turn(bed):
    await bed.watch(event="deploy")
    await bed.call("schedule_follow_up", instruction="Look.", delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    await bed.bot.emit("deploy", "done")
    await bed.bot.notify("web:test", "Also this.")
    await bed.settle()
    [turn] = bed.agent.wakes
    assert len(turn.inputs) == 3


async def test_another_teams_event_cannot_be_watched_or_seen():
    payroll = {"name": "payroll", "description": "Salaries went out.", "destinations": ["slack:C1"]}
    async with Bed(settings={"events": [DEPLOY, payroll]}) as bed:
        assert "no event payroll. Known: deploy." in await bed.refusal(event="payroll")
        briefing = bed.agent.turns[0].briefing
        assert "deploy: A deploy ended." in briefing and "payroll" not in briefing


async def test_an_event_taken_away_meanwhile_is_not_shown(database_url):
    async with Bed(database_url=database_url) as first:
        await first.watch(event="deploy")
    moved = {"events": [DEPLOY | {"destinations": ["slack:C1"]}]}
    async with Bed(database_url=database_url, settings=moved) as second:
        await second.bot.emit("deploy", "private words")
        [post] = await second.wait(minutes=1)
    assert "may no longer use it" in post and "private words" not in post


async def test_only_dev_takes_an_undeclared_event(bed):
    with pytest.raises(LookupError, match="Declare it"):
        await bed.bot.emit("anything")
    bed.bot.runtime.checks.any_event = True  # as under `dev`
    await bed.watch(event="anything")
    assert await bed.bot.emit("anything") == 1


async def test_pruning_old_events_does_not_deafen_a_thread(each_database):
    bed = each_database
    for _ in range(2):
        await bed.watch(event="deploy")
        for text in ("one", "two"):
            await bed.bot.emit("deploy", text)
        assert (await bed.wait(days=1))[0].endswith("one\n---\ntwo")
        await bed.watch(event="deploy", until="1h", key="outlives")
        await upkeep.prune(bed.bot.runtime.store.database, bed.clock.now())
        await bed.bot.follow_ups.cancel_key("outlives")


@pytest.fixture
async def api():
    async with Bed(settings={"notify_token": "notify", "admin_token": "admin"}) as bed:
        server = TestServer(make_app(bed.bot))
        async with TestClient(server, headers={"Authorization": "Bearer notify"}) as client:
            bed.client = client
            yield bed


async def test_one_curl_ends_a_wait_and_its_retry_changes_nothing(api):
    await api.watch(event="deploy", contains="réussi")
    answers = []
    for _ in range(2):
        body, key = "état=réussi\0".encode(), {"Idempotency-Key": "run-1"}
        response = await api.client.post("/api/events/deploy", data=body, headers=key)
        answers.append((response.status, await response.json()))
    assert answers == [
        (202, {"duplicate": False, "woken": 1}),
        (202, {"duplicate": True, "woken": 0}),
    ]
    [post] = await api.wait(minutes=1)
    assert post.count("réussi") == 1


async def test_a_json_body_matches_by_its_words_however_they_are_escaped(api):
    await api.watch(event="deploy", contains="réussi")
    response = await api.client.post("/api/events/deploy", json={"state": "réussi"})
    assert (await response.json())["woken"] == 1


async def test_the_routes_refuse_what_they_should(api):
    await api.say("hello")
    client, note = api.client, "/api/threads/web:test/notify"
    wrong = {"Authorization": "Bearer wrong"}
    responses = [
        await client.post("/api/events/deploy", headers=wrong),
        await client.post(note, json={"text": "x"}, headers=wrong),
        await client.post("/api/events/unknown"),
        await client.post("/api/threads/web:none/notify", json={"text": "x"}),
        await client.post(note, json={"text": " "}),
        await client.post("/api/events/deploy", data=b"x" * 1_000_001),
        await client.get("/api/follow-ups"),
        await client.get("/api/threads/web:test/messages"),
    ]
    assert [r.status for r in responses] == [401, 401, 404, 404, 400, 413, 403, 403]


async def test_a_notification_is_taken_once_for_each_key(api):
    await api.say("hello")
    for key in ("k" * 400 + "1", "k" * 400 + "1", "k" * 400 + "2"):
        body, headers = {"source": "CI", "text": key[-1]}, {"Idempotency-Key": key}
        await api.client.post("/api/threads/web:test/notify", json=body, headers=headers)
    await api.wait(minutes=1)
    assert [line.text for turn in api.agent.wakes for line in turn.inputs] == ["1", "2"]
