"""`event` with `url` or `check`: the answer is the truth, and the event only causes a look."""

import random
from datetime import timedelta

import pytest

from checkback import Check
from tests.bot.watches.support import Bed
from tests.support.senders import signed


async def test_it_looks_at_each_event_and_every_quarter_of_an_hour(bed, site):
    told = await bed.watch(event="deploy", url=site.url, contains="shipped")
    assert "at each `deploy` event and every 15 minutes" in told["waits"]
    await bed.wait(minutes=31)
    assert len(site.requests) == 3
    await bed.bot.emit("deploy", "shipped")
    assert await bed.settle() == [] and len(site.requests) == 4
    site.text = "Shipped"
    await bed.wait(minutes=1)
    await bed.bot.emit("deploy", "anything at all")
    [post] = await bed.settle()
    assert post.text.endswith("Now: HTTP 200\nShipped")


async def test_a_burst_makes_two_looks_and_the_second_comes_after_its_last_event(bed, site):
    await bed.watch(event="deploy", url=site.url, contains="shipped")
    for number in range(20):
        site.text = "Shipped" if number == 19 else "Pending"
        await bed.bot.emit("deploy")
        await bed.settle()
    assert len(await bed.wait(seconds=2)) == 1 and len(site.requests) == 3


async def test_an_event_during_a_look_causes_another(database_url):
    state = {"answer": "pending", "ring": False}

    async def order(_):
        answer = state["answer"]
        if state.pop("ring", False):
            state["answer"] = "shipped"
            await bed.bot.emit("deploy")
        return answer

    async with Bed(checks=[Check("order", "A state.", order)], database_url=database_url) as bed:
        await bed.watch(event="deploy", check="order", contains="shipped")
        state["ring"] = True
        await bed.bot.emit("deploy")
        assert len(await bed.wait(seconds=2)) == 1


async def test_an_event_between_the_first_look_and_the_commit_causes_a_look(bed, site):
    async def watch_and_miss(turn):
        wanted = {"event": "deploy", "url": site.url, "contains": "shipped"}
        await turn.call("watch", {"instruction": "Tell them."} | wanted)
        site.text = "Shipped"
        await bed.bot.emit("deploy")

    bed.agent.before_calling = watch_and_miss
    assert len(await bed.say("go")) == 2


async def test_a_look_from_before_the_event_is_not_shared_with_a_watch_that_it_rang(bed, site):
    await bed.watch(thread="web:polls", url=site.url, contains="shipped")
    await bed.watch(thread="web:rung", event="deploy", url=site.url, contains="shipped")
    await bed.wait(minutes=1)
    site.text = "Shipped"
    await bed.bot.emit("deploy")
    assert [post.thread for post in await bed.settle()] == ["web:rung"]


async def test_a_burst_during_a_short_outage_does_not_end_the_watch(bed, site):
    await bed.watch(event="deploy", url=site.url, contains="shipped")
    site.status = 502
    for _ in range(12):
        await bed.bot.emit("deploy")
        assert await bed.wait(seconds=3) == []


@pytest.mark.parametrize("seed", [1, 2])
async def test_with_webhooks_lost_doubled_late_and_out_of_order_each_wakes_once_and_none_early(
    hooked, database_url, seed
):
    dice, bed, numbers = random.Random(seed), await hooked(database_url=database_url), range(8)
    start = bed.clock.now()
    merged_at = {n: start + timedelta(seconds=dice.randrange(30, 2400)) for n in numbers}

    async def pull_request(number):
        return {"merged": bed.clock.now() >= merged_at[int(number)]}

    bed.bot.runtime.checks.checks["pr"] = Check("pr", "A pull request.", pull_request)
    webhooks = []
    for number in numbers:
        wanted = {"check": "pr", "argument": str(number), "condition": "@.merged == true"}
        await bed.watch(thread=f"web:{number}", event="hook", **wanted)
        request = signed("github", {"number": number, "merged": True})
        for _ in range(dice.choice([0, 0, 1, 2, 3])):  # some even before the answer has changed
            late = timedelta(seconds=dice.choice([-25, 0, 0, 1, 200, 1500]))
            webhooks.append((merged_at[number] + late, request))

    for at, request in sorted(webhooks, key=lambda each: each[0]):
        await bed.advance(seconds=(at - bed.clock.now()).total_seconds())
        assert (await bed.client.post("/api/events/hook", **request)).status == 202
    await bed.advance(days=2)

    assert sorted(turn.thread for turn in bed.agent.wakes) == [f"web:{n}" for n in numbers]
    for turn in bed.agent.wakes:
        late = turn.now - merged_at[int(turn.thread[4:])]
        assert timedelta() <= late <= timedelta(minutes=15)
        assert turn.inputs[0].data.endswith("$.merged: true")


async def test_a_busy_event_does_not_flood_the_page_and_its_news_is_not_missed(bed, site):
    await bed.watch(event="deploy", url=site.url, contains="shipped")
    for _ in range(40):
        await bed.bot.emit("deploy")
        await bed.wait(seconds=3)
    assert len(site.requests) <= 15
    site.text = "Shipped"
    await bed.bot.emit("deploy")
    assert len(await bed.wait(seconds=30)) == 1


async def test_a_failed_look_is_tried_again_soon_and_events_do_not_hurry_it(bed, site):
    await bed.watch(event="deploy", url=site.url, contains="shipped")
    site.status = 429
    for _ in range(10):
        await bed.bot.emit("deploy")
        await bed.wait(seconds=5)
    assert len(site.requests) == 2
    site.status, site.text = 200, "Shipped"
    assert len(await bed.wait(seconds=10)) == 1
