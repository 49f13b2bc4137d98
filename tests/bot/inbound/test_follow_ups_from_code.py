import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from checkback import Agent, Bot, Silence, ToolContext
from checkback.channels import RetryLater
from tests.support.steps import texts

ONE, TWO, PERSON = "web:test", "web:other", "web:tester"


async def echo(turn):
    return "Hello." if turn.human_initiated else turn.text


@pytest.fixture
def start(testbed):
    async def with_two_threads(run=echo, tools=(), **policy):
        bed = await testbed(Bot([Agent(run=run, tools=tools)]), policy=policy)
        await bed.say("hello", thread=TWO)
        await bed.say("hello", thread=ONE)
        return bed

    return with_two_threads


async def add(bed, instruction="Look.", **options):
    return await bed.bot.follow_ups.add(
        instruction, **{"thread": ONE, "delay_minutes": 5} | options
    )


async def test_a_delay_or_a_time_wakes_the_thread_with_follow_ups_off(start):
    bed = await start(enabled=False)
    await add(bed, "By delay.")
    at = bed.clock.now() + timedelta(minutes=7)
    await add(bed, "By time.", thread=TWO, delay_minutes=None, run_at=at)
    assert await bed.advance(minutes=4) == []
    posts = await bed.advance(minutes=3)
    assert [(post.thread, post.text) for post in posts] == [(ONE, "By delay."), (TWO, "By time.")]


async def test_a_person_stands_for_the_private_thread_that_they_last_wrote_in(start):
    bed = await start()
    assert (await add(bed, thread=None, person=PERSON)).follow_up.thread == ONE
    await bed.say("hello", thread=TWO)
    assert (await add(bed, thread=None, person=PERSON)).follow_up.thread == TWO


async def test_a_used_key_gives_back_the_first_one_unchanged(start):
    bed = await start()
    first = await add(bed, "First.", key="k")
    again = await add(bed, "Second.", key="k", delay_minutes=60)
    assert (first.status, again.status) == ("scheduled", "exists")
    assert again.follow_up == first.follow_up


@pytest.mark.parametrize(
    ("policy", "options", "reason"),
    [
        ({"max_active_per_thread": 1}, {}, "too_many_for_thread"),
        ({"max_active_per_person": 1}, {"thread": TWO}, "too_many_for_person"),
        ({"max_active_per_agent": 1}, {"thread": TWO}, "too_many_for_agent"),
        ({}, {"thread": "web:never"}, "unknown_thread"),
        ({}, {"thread": "irc:lobby"}, "unknown_thread"),
        ({}, {"thread": None, "person": "web:stranger"}, "unknown_person"),
        ({"allowed_destinations": ["slack:dm"]}, {}, "destination_not_allowed"),
    ],
)
async def test_a_refusal_names_its_reason_and_stores_nothing(start, policy, options, reason):
    bed = await start()
    await add(bed)
    await bed.bot.policy.update(policy)
    result = await add(bed, **options)
    assert (result.status, result.reason, result.follow_up) == ("refused", reason, None)
    assert len(await bed.bot.follow_ups.list()) == 1


async def test_a_bad_instruction_or_time_raises(start):
    bed = await start()
    for mistake, words in [
        ({"instruction": " "}, "empty"),
        ({"instruction": "x" * 2001}, "over 2,000"),
        ({"delay_minutes": 0.5}, "1 minute to 90 days"),
        ({"delay_minutes": 90 * 1440 + 1}, "1 minute to 90 days"),
        ({"delay_minutes": float("nan")}, "delay_minutes"),
        ({"delay_minutes": None}, "Give a time"),
        ({"run_at": datetime(2027, 4, 1, tzinfo=UTC)}, "not both"),
        ({"delay_minutes": None, "run_at": datetime.fromisoformat("2027-04-01")}, "time zone"),
        ({"thread": None}, "a thread or a person"),
    ]:
        with pytest.raises(ValueError, match=words):
            await add(bed, **mistake)
    assert await bed.bot.follow_ups.list() == []


async def test_the_range_ends_at_90_days_or_at_a_higher_ceiling(start):
    bed = await start()
    assert (await add(bed, delay_minutes=1)).status == "scheduled"
    assert (await add(bed, delay_minutes=90 * 1440)).status == "scheduled"
    await bed.bot.policy.update({"max_delay_days": 120})
    assert (await add(bed, delay_minutes=120 * 1440)).status == "scheduled"


async def test_quiet_hours_hold_it_unless_told_not_to(start):
    bed = await start(quiet_hours="12:00-14:00")
    await add(bed, "Polite.")
    await add(bed, "Urgent.", respect_quiet_hours=False)
    assert texts(await bed.advance(minutes=119)) == ["Urgent."]
    assert texts(await bed.advance(minutes=1)) == ["Polite."]


async def test_one_can_be_listed_moved_and_cancelled(start):
    bed = await start()
    follow_ups = bed.bot.follow_ups
    moved = (await add(bed, "Moved.")).follow_up
    dropped = (await add(bed, "Dropped.", thread=TWO, key="k")).follow_up
    await follow_ups.move(moved.id, delay_minutes=30)
    assert [item.id for item in await follow_ups.list()] == [dropped.id, moved.id]
    assert await follow_ups.list(key="k") == await follow_ups.list(thread=TWO) == [dropped]
    assert [await follow_ups.cancel(dropped.id) for _ in range(2)] == [True, False]
    assert await follow_ups.move(dropped.id, delay_minutes=1) is None
    assert await bed.advance(minutes=29) == []
    assert texts(await bed.advance(minutes=1)) == ["Moved."]


async def test_a_pause_holds_it_and_the_allowlist_blocks_it(start):
    bed = await start(paused=True)
    await add(bed, "Held.")
    blocked = (await add(bed, delay_minutes=60)).follow_up
    assert await bed.advance(minutes=10) == []
    await bed.bot.policy.update({"paused": False})
    assert texts(await bed.settle()) == ["Held."]
    await bed.bot.policy.update({"allowed_destinations": []})
    assert await bed.advance(hours=1) == []
    assert (await bed.bot.follow_ups.get(blocked.id)).status == "blocked"


@pytest.mark.parametrize("status", ["done", "failed"])
async def test_nothing_is_sent_unless_the_agent_sends_it(testbed, status):
    async def agent(turn):
        if not turn.human_initiated and status == "failed":
            raise RuntimeError
        return "Hello." if turn.human_initiated else Silence()

    bed = await testbed(Bot([Agent(run=agent)]), strict=False)
    await bed.say("hello")
    await add(bed)
    assert await bed.advance(days=1) == []
    assert [item.status for item in await bed.bot.follow_ups.list()] == [status]


async def test_cancel_key_reaches_every_thread_and_stops_a_turn_in_flight(start):
    thinking, cancelled = asyncio.Event(), asyncio.Event()

    async def slow(turn):
        if not turn.human_initiated:
            thinking.set()
            await cancelled.wait()
        return await echo(turn)

    bed = await start(slow)
    await add(bed, key="k")
    await add(bed, key="k", thread=TWO, delay_minutes=60)
    await add(bed, "Kept.", delay_minutes=60)
    passing = asyncio.create_task(bed.advance(hours=2))
    await thinking.wait()
    assert await bed.bot.follow_ups.cancel_key("k") == 2
    cancelled.set()
    assert texts(await passing) == ["Kept."]


async def test_cancel_key_without_a_key_cancels_nothing(start):
    bed = await start()
    await add(bed)
    assert await bed.bot.follow_ups.cancel_key(None) == 0
    assert len(await bed.advance(minutes=5)) == 1


async def test_a_tool_cancels_by_key_the_unsent_posts_of_every_thread(start):
    async def answered(context: ToolContext) -> int:
        return await context.follow_ups.cancel_key("k")

    async def agent(turn):
        if turn.text == "answered":
            return (await turn.call("answered", {})).result
        return await echo(turn)

    async def rate_limited(post):
        return RetryLater("rate_limited", 600)

    bed = await start(agent, [answered])
    for thread in (ONE, TWO):
        await add(bed, "Stale reminder.", key="k", thread=thread)
    bed.channel.send = rate_limited
    await bed.advance(minutes=5)
    del bed.channel.send
    assert texts(await bed.say("answered") + await bed.advance(hours=1)) == ["2"]
    assert [item.status for item in await bed.bot.follow_ups.list()] == ["cancelled"] * 2
