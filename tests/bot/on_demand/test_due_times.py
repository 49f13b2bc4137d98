"""A driver that ticks whenever it is told to does everything, in few ticks."""

import asyncio
from datetime import timedelta

import pytest

from checkback import Agent, Bot, Check, Settings, tool
from checkback.testing import Testbed
from tests.bot.on_demand.support import agent
from tests.support.fake_model import Fail

ON_DEMAND = {"worker": {"on_demand": True}}


async def follow(bed, **duration):
    """Tick at each due time for this long. Returns the minutes at which it ticked."""
    began, ticks = bed.clock.now(), []
    while True:
        ticks.append((bed.clock.now() - began) / timedelta(minutes=1))
        due = await bed.bot.run_due()
        if due is None or due > began + timedelta(**duration):
            return ticks
        assert due > bed.clock.now()
        bed.clock.advance(due - bed.clock.now())


def bed_for(run=agent, checks=(), tools=(), **options):
    agents = [Agent(run=run, tools=tools)]
    bot = Bot(agents, checks=checks, settings=Settings(**ON_DEMAND))
    return Testbed(bot, in_memory=True, **options)


async def test_quiet_hours():
    async with bed_for() as bed:  # it is noon
        await bed.say("quiet 12:30-15:00")
        await bed.bot.follow_ups.add("Look.", person="web:tester", delay_minutes=60)
        ticks = await follow(bed, days=1)
        assert len(ticks) <= 3 and 180 <= ticks[-1] < 200
        assert bed.posts[-1].text == "It is time."


async def test_a_watch_looks_at_its_pace():
    looks = iter(["running", "running", "running", "done", "done"])

    async def deploy(_):
        return next(looks)

    async def watcher(turn):
        wanted = {"check": "deploy", "contains": "done", "every_minutes": 5, "instruction": "Say."}
        if turn.human_initiated:
            return (await turn.call("watch", wanted)).result
        return "It is done."

    async with bed_for(watcher, [Check("deploy", "The deploy.", deploy)]) as bed:
        await bed.send("watch it")
        assert len(await follow(bed, days=1)) == 4
        assert bed.posts[-1].text == "It is done."


async def test_an_approval_expires():
    def roll_back() -> str:
        """Roll back."""
        return "Rolled back."

    async def asker(turn):
        if turn.human_initiated:
            await turn.call("roll_back", {})
        return "Noted."

    async with bed_for(asker, tools=[tool(roll_back, needs_approval=True)]) as bed:
        await bed.send("roll back")
        assert len(await follow(bed, days=30)) == 2
        assert [approval.status for approval in await bed.approvals()] == ["expired"]


async def test_an_outage_is_probed_ever_more_slowly(model):
    settings = Settings(model="scripted", model_base_url=model.url, **ON_DEMAND)
    model.otherwise = Fail(500)
    async with Testbed(Bot(settings=settings)) as bed:
        await bed.send("hello")
        assert len(await follow(bed, minutes=10)) < 20
        model.otherwise = "Back."
        assert len(await follow(bed, days=1)) < 12
        assert bed.posts[-1].text == "Back." and await bed.bot.run_due() is None


async def test_a_daily_cap(model):
    settings = Settings(model="scripted", model_base_url=model.url, **ON_DEMAND)
    policy = {"max_unprompted_requests_per_day": 1}
    async with Testbed(Bot(settings=settings), policy=policy) as bed:
        await bed.say("hello")
        for minutes in (5, 10):
            await bed.bot.follow_ups.add("Look.", person="web:tester", delay_minutes=minutes)
        ticks = await follow(bed, days=2)
        assert ticks[:5] == [0, 5, 10, 25, 40] and 0 <= ticks[-1] - 12 * 60 <= 15  # from noon
        assert len(await bed.bot.follow_ups.list(status="done")) == 2


async def test_a_turn_that_is_always_cut_off_ends_and_the_thread_is_told():
    started = asyncio.Queue()

    async def endless(turn):
        started.put_nowait(turn)
        await asyncio.Event().wait()

    async with bed_for(endless) as bed:
        await bed.send("hello")
        for _ in range(5):
            tick = asyncio.create_task(bed.bot.run_due())
            await started.get()
            tick.cancel()
            await asyncio.wait([tick])
            bed.clock.advance(timedelta(minutes=5))
        assert await bed.bot.run_due() is None and started.empty()
        assert "kept failing" in bed.posts[-1].text


async def test_a_thread_whose_channel_does_not_run_is_tried_once_a_minute():
    async with bed_for() as bed:
        await bed.send("hello", thread="gone:1")
        assert len(await follow(bed, minutes=10)) < 20


async def test_an_always_on_bot_can_be_asked_too(start):
    site = await start(worker={}, cloud_tasks={})
    await site.admin.say(thread := await site.admin.new_thread(), "look in 5")
    await site.bot.run_due()
    await site.admin.messages(thread, at_least=2)
    [pending] = await site.bot.follow_ups.list()
    assert await site.bot.run_due() == pending.due_at


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
async def test_a_bad_deadline_is_refused(seconds):
    async with bed_for() as bed:
        with pytest.raises(ValueError, match="seconds must be"):
            await bed.bot.run_due(seconds=seconds)
