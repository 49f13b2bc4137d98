"""Replicas share a model's state, and it outlasts a restart."""

import asyncio
from datetime import timedelta

from checkback import Agent
from checkback.dispatch.outage import health
from tests.support.fake_model import Fail
from tests.support.outages import DOWN, WILL_ANSWER, due_in_threads, is_down, real_requests
from tests.support.steps import texts


async def test_a_replica_obeys_the_retry_after_that_another_got(start, model, database_url):
    one, other = await start(database_url=database_url), await start(database_url=database_url)
    model.will(Fail(429, retry_after=30))
    await one.say("Hello", thread="web:one")
    [notice] = await other.say("Hello", thread="web:other") + await other.advance(seconds=29)
    assert notice.text.startswith(WILL_ANSWER)
    assert len(model.requests) == 1
    assert texts(await other.advance(seconds=1)) == ["OK.", "OK."]


async def test_replicas_send_one_probe_at_a_time(start, model, database_url, monkeypatch):
    # Leases run on real time. One that lapsed on a starved machine would add a probe.
    monkeypatch.setattr(health, "_LEASE_MARGIN_SECONDS", 600)
    patient = {"worker": {"lease_seconds": 600}}
    beds = [await start(database_url=database_url, settings=patient) for _ in range(2)]
    await due_in_threads(beds[0], 30)
    probing, at_once = 0, []

    async def down(request):
        nonlocal probing
        if request.is_probe:
            at_once.append(probing := probing + 1)
            await asyncio.sleep(0.1)
            probing -= 1
        return DOWN

    model.otherwise = down
    for _ in range(3):
        for bed in beds:
            bed.clock.advance(timedelta(minutes=5))
        await asyncio.gather(*(bed.settle() for bed in beds))
    assert at_once == [1, 1, 1]


async def test_a_restart_tells_nobody_again_and_probes_at_once(start, model, database_url):
    before = await start(database_url=database_url)
    model.otherwise = Fail(401)
    await before.say("Hello")
    await before.advance(minutes=30)
    await before.bot.stop()
    still_down = await start(database_url=database_url, start=before.clock.now())
    assert await still_down.advance(minutes=1) == []
    assert len(real_requests(model)) == 1
    await still_down.bot.stop()
    model.otherwise = "The new key works."
    mended = await start(database_url=database_url, start=still_down.clock.now())
    assert texts(await mended.settle()) == ["The new key works."]


async def test_a_restart_with_another_model_releases_the_work(start, model, database_url):
    before = await start(database_url=database_url)
    model.otherwise = lambda request: DOWN if request["model"] == "scripted" else "From the new."
    await before.say("Hello")
    await before.bot.stop()
    after = await start(Agent(model="new"), database_url=database_url)
    assert texts(await after.settle()) == ["From the new."]
    assert await is_down(after) == []
