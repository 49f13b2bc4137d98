"""Watches do not hold each other up."""

import asyncio
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest

from checkback import Check
from tests.bot.watches.support import Bed
from tests.support.process import eventually


@pytest.mark.parametrize(("slow", "most"), [("a", 4), ("abc", 6)])
async def test_checks_that_hang_leave_slots_for_the_others(database_url, slow, most):
    released, hanging, answer = asyncio.Event(), Counter(), ["waiting"]

    async def hang(name, _):
        hanging[name] += 1
        await released.wait()
        return "waiting"

    checks = [Check(name, "Slow.", partial(hang, name)) for name in slow]
    checks.append(Check("quick", "Quick.", lambda _: answer[0]))
    settings = {"worker": {"check_slots": 8}}
    async with Bed(checks=checks, settings=settings, database_url=database_url) as bed:
        released.set()
        for number in range(9):
            await bed.watch(thread=f"web:{number}", check=slow[number % len(slow)])
        await bed.wait(seconds=1)
        await bed.watch(check="quick")
        released.clear()
        hanging.clear()
        answer[0] = "shipped"
        bed.clock.advance(timedelta(minutes=1))

        async def woke():
            await bed.worker.run_once()
            return bed.agent.wakes

        await eventually(woke)
        assert 0 < hanging.total() <= most
        released.set()
        await bed.settle()
        assert hanging.total() == 9


async def test_watches_on_one_url_share_a_look_and_fall_into_step(bed, site):
    for number in range(25):
        await bed.watch(thread=f"web:{number}", url=site.url, contains=f"shipped|order {number}.")
        await bed.wait(seconds=1)
    site.requests.clear()
    await bed.wait(minutes=5)
    assert len(site.requests) == 5
    site.text = "Order 7."
    assert [post.thread for post in await bed.advance(minutes=1)] == ["web:7"]


async def test_a_look_from_before_a_watch_was_set_is_not_a_change(bed, site):
    await bed.watch(thread="web:hourly", url=site.url, contains="never", every_minutes=60)
    await bed.wait(minutes=60)
    site.text = "Newer"
    await bed.watch(url=site.url, every_minutes=30)
    assert await bed.wait(minutes=30) == []


async def test_deadlines_on_a_check_that_hangs_leave_turn_slots_for_the_others():
    released = asyncio.Event()

    async def hang(_):
        await released.wait()
        return "waiting"

    settings = {"worker": {"unprompted_slots": 6}}
    async with Bed(checks=[Check("slow", "Slow.", hang)], settings=settings) as bed:
        released.set()
        for number in range(9):
            await bed.watch(thread=f"web:{number}", check="slow", until="1h", every_minutes=60)
        await bed.watch(event="deploy")
        released.clear()
        bed.clock.advance(timedelta(minutes=61))
        await bed.bot.emit("deploy")

        async def woke():
            await bed.worker.run_once()
            return bed.agent.wakes

        await eventually(woke)
        released.set()
        await bed.wait(seconds=10)
        assert len(bed.agent.wakes) == 10
        assert all("at its deadline" in wake.inputs[0].note for wake in bed.agent.wakes[1:])
