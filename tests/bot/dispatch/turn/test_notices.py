"""Each trouble is told once, truthfully, and for everything that it touched."""

import asyncio
from datetime import timedelta

import pytest

from checkback import Agent, Bot, Silence
from checkback.core.turn import AgentFailed, Usage
from checkback.monitoring import privacy, views
from checkback.testing import Testbed
from tests.support.steps import active, texts


def agent_that(on_waking):
    """Schedules a person's message, which is an instruction and then parameters such as `a=1`."""

    async def agent(turn):
        if not turn.human_initiated:
            return await on_waking(turn)
        instruction, *pairs = turn.text.split()
        times = {name: int(value) for name, value in (pair.split("=") for pair in pairs)}
        await turn.call("schedule_follow_up", {"instruction": instruction, **times})
        return "Will do."

    return agent


async def fails(turn):
    raise AgentFailed("broken")


async def stays_silent(turn):
    return Silence()


async def test_an_unanswered_notice_names_every_follow_up_of_the_turn(start):
    bed = await start(run=agent_that(stays_silent))
    await bed.say("Apples delay_minutes=5")
    await bed.say("Pears delay_minutes=5")
    [notice] = texts(await bed.advance(minutes=5))
    assert "Apples" in notice
    assert "Pears" in notice


async def test_a_failing_repeat_is_told_once_beside_one_that_works(start):
    async def picky(turn):
        return await (fails if "Bad" in turn.text else stays_silent)(turn)

    bed = await start(run=agent_that(picky))
    await bed.say("Bad every_minutes=60")
    await bed.say("Good every_minutes=60 delay_minutes=30")
    assert len(await bed.advance(hours=4)) == 1


async def test_a_repeat_that_always_fails_stops_at_the_threads_cap(start):
    bed = await start(run=agent_that(fails), policy={"max_turns_per_thread": 2})
    await bed.say("Bad every_minutes=60")
    assert "cap" in texts(await bed.advance(hours=4))[-1]
    assert await active(bed) == []


async def test_the_cap_notice_mentions_renew_for_a_repeat_that_it_ends_later(start):
    bed = await start(run=agent_that(stays_silent), policy={"max_turns_per_thread": 0})
    await bed.say("Once delay_minutes=5")
    await bed.say("Often every_minutes=60")
    [notice] = texts(await bed.advance(hours=2))
    assert "renew" in notice


async def test_a_route_function_that_raises_is_retried_and_then_told():
    bot = Bot([Agent(run=agent_that(fails))], route=lambda destination, thread: {}[thread])
    async with Testbed(bot) as bed:
        assert await bed.say("Hello") == []
        assert "Sorry" in texts(await bed.advance(minutes=30))[0]


@pytest.fixture
async def crowded(start):
    """Two threads whose requests each reserve 90% of the day, and cost 1% or never end."""

    async def crowded(settles):
        both_tried, tries = asyncio.Event(), []

        async def spends(turn):
            try:
                await turn.meter.reserve(estimate := Usage(0.45, 0, 1))
            finally:
                tries.append(turn.thread)
                if len(tries) == 2:
                    both_tried.set()
            await both_tried.wait()
            if settles:
                await turn.meter.settle(estimate, Usage(0.005, 0, 1))
            return "Checked."

        bed = await start(
            run=agent_that(spends),
            settings={"alerts_thread": "web:ops"},
            policy={"max_unprompted_dollars_per_day": 0.5},
        )
        for thread in ("web:a", "web:b"):
            await bed.say("Look delay_minutes=5", thread=thread)
        bed.clock.advance(timedelta(minutes=5))
        return bed

    return crowded


async def test_reservations_in_flight_do_not_count_as_a_spent_budget(crowded):
    bed = await crowded(settles=True)
    assert texts(await bed.advance(minutes=1)) == ["Checked.", "Checked."]


async def test_a_reservation_that_is_never_settled_counts_as_spent_in_the_end(crowded):
    bed = await crowded(settles=False)
    _, *notices = await bed.advance(hours=1)
    assert sorted("budget is spent" in text for text in texts(notices)) == [False, True]
    assert [item.status for item in await active(bed)] == ["held"]


async def test_a_private_turns_error_is_hidden_on_the_command_line(start):
    async def quotes(turn):
        raise AgentFailed(f"could not handle {turn.text}")

    bed = await start(run=agent_that(quotes))
    await bed.say("PRIVATE delay_minutes=5")
    await bed.advance(minutes=5)
    turn, _ = await bed.bot.runtime.store.turns("web:test")
    assert "PRIVATE" in views._turn(turn)["detail"]
    assert "PRIVATE" not in str(views._turn(privacy._turn(turn)))
