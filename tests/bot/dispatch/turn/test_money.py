import asyncio
from datetime import timedelta

import pytest
from pydantic_ai.models.test import TestModel
from pydantic_ai.usage import RequestUsage

from checkback import Silence
from checkback.agents.model.pricing import Pricing
from checkback_scheduler.reports import usage
from tests.support.fake_model import call, schedule, silent
from tests.support.steps import active, ask, state, texts

# A request reports 1,000 tokens in and 100 out, which makes 2 cents.
PRICED = {"prices": {"scripted": {"input": 10, "output": 100}}, "max_output_tokens": 100}


async def spent(bed, account="day/2027-03-02"):
    balances = await usage.balances(bed.bot.runtime.store.database, account, f"{account}z")
    return balances[account].microdollars / 1e6


async def test_each_turn_records_its_cost(start, model):
    bed = await start(settings=PRICED)
    await ask(bed, model, delay_minutes=5)
    [turn] = await bed.bot.runtime.store.turns("web:test")
    assert (turn.dollars, turn.tokens, turn.requests) == (0.04, 2200, 2)
    assert await spent(bed) == 0.04


def test_known_models_are_priced_without_settings():
    class Known(TestModel):
        model_name, system = "gpt-4o", "openai"

    assert Pricing(Known(), {}).dollars(RequestUsage(input_tokens=1000)) == pytest.approx(0.0025)
    assert Pricing(TestModel(), {}).dollars(RequestUsage(input_tokens=1000)) == 0


@pytest.mark.parametrize(
    ("settings", "policy", "requests"),
    [
        (PRICED, {"max_dollars_per_turn": 0.11}, 5),
        ({}, {"max_requests_per_turn": 4}, 4),
        ({"max_output_tokens": 100}, {"max_tokens_per_turn": 6000}, 5),
    ],
)
async def test_a_turn_that_loops_stops_at_its_cap(start, model, settings, policy, requests):
    bed = await start(settings=settings, policy=policy)
    model.otherwise = call("cancel_follow_up", id="nothing")
    [notice] = await bed.say("Go")
    assert "cap" in notice.text
    assert 2 <= len(model.requests) <= requests


async def test_an_agent_that_always_rearms_stops_at_the_cap_and_says_so_once(start):
    async def agent(turn):
        await turn.call("schedule_follow_up", {"instruction": "Again.", "delay_minutes": 60})
        return "Still going." if turn.now.hour % 2 else Silence()

    bed = await start(run=agent)
    await bed.say("Go")
    posts = await bed.advance(days=30)
    assert [post.role for post in posts] == ["agent"] * 100 + ["notice"]
    assert await active(bed) == []

    await bed.say("Go on")
    assert len(await bed.advance(hours=2)) == 1


async def test_a_thread_stops_at_its_dollars_until_a_person_writes(start, model):
    bed = await start(settings=PRICED, policy={"max_dollars_per_thread": 0.1})
    row = await ask(bed, model, every_minutes=10)
    model.otherwise = silent()
    [notice] = await bed.advance(hours=5)
    assert "renew" in notice.text
    assert await state(bed, row) == ("done", "thread_cap")
    assert 0.06 <= await spent(bed, "day/2027-03-02/unprompted") <= 0.1

    await bed.say("renew")
    model.will("Back.")
    assert texts(await bed.advance(minutes=10)) == ["Back."]


async def test_several_workers_share_the_days_budget(start, model, database_url):
    options = {
        "settings": {**PRICED, "alerts_thread": "web:ops", "worker": {"unprompted_slots": 3}},
        "policy": {"max_unprompted_dollars_per_day": 0.1},
        "database_url": database_url,
    }
    beds = [await start(**options) for _ in range(3)]
    for number in range(12):
        await ask(beds[0], model, delay_minutes=5, thread=f"web:{number}")

    async def advance(**duration):
        posts = await asyncio.gather(*(bed.advance(**duration) for bed in beds))
        return [post for some in posts for post in some]

    posts = await advance(hours=2)
    held = await beds[0].bot.follow_ups.list(status="held")
    assert await spent(beds[0], "day/2027-03-02/unprompted") <= 0.1
    assert len(model.requests) - 24 == 12 - len(held) <= 5
    told = [post.thread for post in posts if post.role == "notice"]
    assert len(told) == len(set(told))
    assert {"web:ops", *(item.thread for item in held)} <= set(told)
    assert texts(await beds[0].say("People are still answered")) == ["OK."]

    for bed in beds:
        bed.clock.advance(timedelta(days=1))
    await advance(minutes=30)
    assert len(await beds[0].bot.follow_ups.list(status="held")) < len(held)


async def test_a_message_over_the_daily_cap_is_held_and_not_lost(start, model):
    bed = await start(policy={"max_requests_per_day": 2})
    await ask(bed, model, "Stretch!", delay_minutes=50, post_as_is=True)
    [notice] = await bed.say("Two")
    assert "budget" in notice.text
    assert texts(await bed.advance(hours=3)) == ["Stretch!"]
    await bed.bot.policy.update({"max_requests_per_day": 10})
    assert texts(await bed.settle()) == ["OK."]
    assert "Two" in model.requests[-1].last


async def test_a_flood_of_messages_gets_one_clear_reply_and_commands_still_work(start, model):
    bed = await start(policy={"max_messages_per_minute": 3})
    for number in range(8):
        await bed.send(f"Message {number}")
    [notice] = [post for post in await bed.settle() if post.role == "notice"]
    assert "3 messages in a minute" in notice.text
    assert "Message 3" not in model.requests[-1].prompt
    assert "Stopped" in texts(await bed.say("stop"))[0]
    await bed.advance(minutes=1)
    assert texts(await bed.say("Again")) == ["OK."]


async def test_a_capped_turn_schedules_nothing(start, model):
    bed = await start(policy={"max_requests_per_turn": 1})
    model.will(schedule(delay_minutes=5))
    assert [post.role for post in await bed.say("Go")] == ["notice"]
    assert await active(bed) == []
