"""One backlog or platform keeps no other waiting, and every replica follows the policy."""

import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from checkback import Agent, Bot, Settings
from checkback.dispatch.turn import platform_timeouts
from checkback.testing.memory_channel import MemoryChannel
from checkback_channels.values import Message
from checkback_scheduler.model.clock import Clock
from tests.scheduler.rig import Rig
from tests.support.process import eventually

SLOTS = 4


class Stalled(MemoryChannel):
    """One of its operations hangs until it is mended."""

    def __init__(self, operation):
        super().__init__("stalled")
        self.mended, self.waiting = asyncio.Event(), asyncio.Event()
        answer = getattr(self, operation)

        async def hang(*arguments):
            self.waiting.set()
            await self.mended.wait()
            return await answer(*arguments)

        setattr(self, operation, hang)


async def echo(turn):
    return turn.text


@asynccontextmanager
async def running(url, *channels, agent=echo):
    slots = dict.fromkeys(["people_slots", "unprompted_slots", "send_slots"], SLOTS)
    settings = Settings(database_url=url, worker=slots | {"shutdown_seconds": 0.1})
    async with Bot([Agent(run=agent)], channels=channels, settings=settings) as bot:
        yield bot


async def say(bot, thread, text):
    person = f"{thread.partition(':')[0]}:dana"
    await bot.runtime.intake.receive(Message(thread, person, text, f"{thread}/{text}"))


def texts(channel):
    return [post.text for post in channel.posts]


@pytest.mark.parametrize("operation", ["destination", "catch_up", "profile", "send"])
async def test_a_stalled_platform_stalls_no_other(sqlite_url, monkeypatch, operation):
    monkeypatch.setattr(platform_timeouts, "SECONDS", 0.05)
    stalled, web = Stalled(operation), MemoryChannel()
    async with running(sqlite_url, stalled, web) as bot:
        for number in range(2 * SLOTS):
            await say(bot, f"stalled:{number}", "anyone?")
        await stalled.waiting.wait()
        await say(bot, "web:1", "hello")
        await eventually(lambda: texts(web) == ["hello"], seconds=8)  # before a send times out
        assert stalled.posts == []

        stalled.mended.set()
        bot.clock.advance(timedelta(minutes=1))
        await eventually(lambda: len(stalled.posts) == 2 * SLOTS)
        assert set(texts(stalled)) == {"anyone?"}


async def test_a_backlog_of_follow_ups_never_makes_a_person_wait(sqlite_url):
    web, wakes = MemoryChannel(), []

    async def slow_when_unprompted(turn):
        if not turn.human_initiated:
            wakes.append(turn)
            await asyncio.Event().wait()
        return turn.text

    async with running(sqlite_url, web, agent=slow_when_unprompted) as bot:
        for number in range(2 * SLOTS):
            await say(bot, f"web:{number}", "first")
            await bot.follow_ups.add(thread=f"web:{number}", instruction="Look.", delay_minutes=1)
        bot.clock.advance(timedelta(minutes=2))
        await eventually(lambda: len(wakes) == SLOTS)
        await say(bot, "web:new", "hello")
        await eventually(lambda: "hello" in texts(web))
        assert len(wakes) == SLOTS


async def test_dead_processes_use_up_none_of_the_models_tries(sqlite_url):
    url, web, errors = sqlite_url, MemoryChannel(), [TimeoutError()]

    async def fail_once(turn):
        if errors:
            raise errors.pop()
        return turn.text

    rig = Rig(url)
    await rig.store.open()
    rig.clock = rig.store.clock = Clock()
    await rig.say("web:1", "hello")
    for _ in range(2):
        await rig.claim_any()
        await rig.expire()
    await rig.close()
    async with running(url, web, agent=fail_once):
        assert await eventually(lambda: texts(web)) == ["hello"]


async def test_every_replica_follows_the_policy(database_url):
    web = MemoryChannel()
    async with running(database_url, web) as first, running(database_url, web) as second:
        await say(first, "web:1", "hello")
        added = await first.follow_ups.add(thread="web:1", instruction="Look.", delay_minutes=1)

        async def held():
            return await first.runtime.store.follow_ups(id=added.follow_up.id, status="held")

        await first.policy.update({"paused": True}, actor="admin")
        await eventually(lambda: second.policy.current.paused)
        second.clock.advance(timedelta(minutes=2))  # so it is due for this replica only
        await eventually(held)
        await first.policy.update({"paused": False}, actor="admin")
        await eventually(lambda: texts(web) == ["hello", "Look."])
