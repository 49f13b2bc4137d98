import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from aiohttp.test_utils import TestClient, TestServer
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from checkback import Bot, Settings
from checkback.http.api import operations
from checkback.http.app import make_app
from checkback.testing import Testbed
from checkback_channels.posts import Refused
from tests.support.fake_model import schedule

TOKENS = {"admin_token": "admin", "notify_token": "notify"}
ADMIN = {"Authorization": "Bearer admin"}


@asynccontextmanager
async def served(database_url=None, **settings):
    bot = Bot(settings=Settings(**TOKENS, **settings))
    async with (
        Testbed(bot, database_url=database_url) as bed,
        TestClient(TestServer(make_app(bed.bot))) as client,
    ):
        yield bed, client


async def scrape(client):
    """Values by the name without its prefix, then the labels' values in the order of theirs."""
    response = await client.get("/metrics", headers=ADMIN)
    assert (response.status, response.content_type) == (200, "text/plain")
    return {
        " ".join([s.name.removeprefix("checkback_"), *(v for _, v in sorted(s.labels.items()))]): (
            s.value
        )
        for family in text_string_to_metric_families(await response.text())
        for s in family.samples
    }


async def test_a_late_follow_up_shows_as_backlog_then_as_lateness_and_spend(database_url, model):
    prices = {"scripted": {"input": 1, "output": 10}}
    settings = {"model": "scripted", "model_base_url": model.url, "prices": prices}
    async with served(database_url, **settings) as (bed, client):
        model.will(schedule(delay_minutes=5), "I will.", "It is live.")
        await bed.say("check the deploy in five minutes")
        bed.clock.advance(timedelta(minutes=7))
        waiting = await scrape(client)
        assert (waiting["backlog wakes"], waiting["backlog_age_seconds wakes"]) == (1, 120)

        await bed.settle()
        found = await scrape(client)
    expected = {
        "backlog wakes": 0,
        "lateness_seconds_sum": 120,
        "lateness_seconds_bucket 60.0": 0,
        "lateness_seconds_bucket 300.0": 1,
        "turns_total generalist replied person": 1,
        "turns_total generalist replied unprompted": 1,
        "deliveries_total web delivered": 2,
        "spend_dollars_total generalist person": 0.004,
        "spend_tokens_total generalist unprompted": 1100,
        "spent_today_dollars all": 0.006,
        "spent_today_requests unprompted": 1,
        "daily_cap_dollars unprompted": 50,
        "database_up": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


async def test_held_work_and_refused_posts_are_counted_without_the_platforms_words():
    async def refuse(post):
        return Refused(f"cannot post {post.text}")

    async with served() as (bed, client):
        await bed.say("remind me in 5 minutes to stretch")
        await bed.bot.policy.update({"paused": True})
        await bed.advance(minutes=5)
        paused = await scrape(client)
        assert (paused["held paused"], paused["policy_paused"]) == (1, 1)

        bed.channel.send = refuse
        await bed.bot.policy.update({"paused": False})
        await bed.settle()
        found = await scrape(client)
    assert (found["deliveries_total web failed"], found["recent_failures follow_up"]) == (1, 1)
    assert "stretch" not in str(found)


async def test_each_bot_counts_for_itself_and_not_in_its_hosts_registry():
    async with served() as (busy, one), served() as (_, other):
        await busy.say("hello")
        assert (await scrape(one))["deliveries_total web delivered"] == 1
        assert (await scrape(other))["deliveries_total web delivered"] == 0
    assert not any(family.name.startswith("checkback") for family in REGISTRY.collect())


async def test_only_admins_read_metrics_and_anyone_reads_readiness():
    async with served() as (_, client):
        assert (await client.get("/metrics")).status == 401
        notifier = {"Authorization": "Bearer notify"}
        assert (await client.get("/metrics", headers=notifier)).status == 403
        assert (await client.get("/readyz")).status == 200


async def test_in_a_database_outage_it_is_alive_and_scraped_but_not_ready(postgresql):
    async with served(postgresql.new_database()) as (bed, client):
        await bed.say("hello")
        await asyncio.to_thread(postgresql.stop)
        try:
            assert (await client.get("/healthz")).status == 200
            assert (await client.get("/readyz")).status == 503
            found = await scrape(client)
        finally:
            await asyncio.to_thread(postgresql.start)
        assert (found["database_up"], found["deliveries_total web delivered"]) == (0, 1)
        assert "backlog wakes" not in found
        assert (await client.get("/readyz")).status == 200


async def test_a_database_that_hangs_is_not_ready(postgresql, monkeypatch):
    monkeypatch.setattr(operations, "READY_SECONDS", 0.1)
    async with (
        served(postgresql.new_database()) as (bed, client),
        bed.bot.runtime.store.database.write() as connection,
    ):
        await connection.exec_driver_sql("LOCK TABLE checkback_state")
        assert (await client.get("/readyz")).status == 503
