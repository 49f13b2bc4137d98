"""Faults that are no outage: one input's own, and 429s among successes."""

import asyncio
from datetime import timedelta

import pytest

from checkback import Agent
from tests.support.fake_model import Fail, call
from tests.support.outages import due_in_threads, is_down, real_requests, unless_probed
from tests.support.steps import state, texts

TOO_MANY = Fail(429, "rate_limit_exceeded")


@pytest.mark.parametrize("fault", [Fail(500), Fail(403), TOO_MANY], ids=repr)
async def test_one_input_that_keeps_failing_fails_alone(bed, model, fault):
    bad, *_ = await due_in_threads(bed, 4, minutes=lambda number: 5 + number / 60)
    model.otherwise = lambda request: fault if "job 0." in request.prompt else "Done."
    assert texts(await bed.advance(minutes=5, seconds=3)) == ["Done."] * 3
    await bed.advance(minutes=10)
    assert await state(bed, bad) == ("failed", "agent_error")
    [stored] = await bed.bot.runtime.store.models.all()
    assert stored.down_at is None


@pytest.mark.parametrize("status", [429, 503])
async def test_an_input_that_alone_gets_retry_after_begins_only_one_outage(bed, model, status):
    [bad] = await due_in_threads(bed, 1)
    model.otherwise = unless_probed(Fail(status, retry_after=30))
    await bed.advance(minutes=20)
    assert await state(bed, bad) == ("failed", "agent_error")
    [stored] = await bed.bot.runtime.store.models.all()
    assert stored.failures == 1


async def test_a_400_counts_as_an_attempt_and_needs_no_probe(bed, model):
    [row] = await due_in_threads(bed, 1)
    model.otherwise = Fail(400)
    await bed.advance(minutes=10)
    assert await state(bed, row) == ("failed", "agent_error")
    assert len(real_requests(model)) == len(model.requests) == 5


async def test_429s_among_successes_only_lower_the_requests_in_flight(start, model):
    bed = await start(settings={"alerts_thread": "web:alerts"})
    await due_in_threads(bed, 40)
    in_flight = refused = 0

    async def three_at_a_time(_):
        nonlocal in_flight, refused
        if in_flight == 3:
            refused += 1
            return TOO_MANY
        in_flight += 1
        await asyncio.sleep(0.05)
        in_flight -= 1
        return "Done."

    model.otherwise = three_at_a_time
    assert texts(await bed.advance(minutes=6)) == ["Done."] * 40
    assert 0 < refused < 40
    assert real_requests(model) == model.requests
    assert await is_down(bed) == []


async def test_two_429s_that_a_backlog_puts_minutes_apart_use_no_attempt(bed, model):
    await due_in_threads(bed, 1)
    model.will(TOO_MANY)
    await bed.advance(minutes=5)
    model.will("Hello.", TOO_MANY, "Done.")
    bed.clock.advance(timedelta(minutes=2))
    assert texts(await bed.say("Hello", thread="web:other")) == ["Hello."]
    assert texts(await bed.advance(seconds=8)) == ["Done."]
    assert real_requests(model) == model.requests


@pytest.mark.parametrize("wait", [5, 30])
async def test_a_retry_after_among_successes_holds_only_the_input_that_got_it(bed, model, wait):
    await due_in_threads(bed, 3, minutes=lambda number: 5 + number // 2 / 60)
    store, other_is_in_flight = bed.bot.runtime.store, asyncio.Event()

    async def refuse(_):
        await other_is_in_flight.wait()
        return Fail(429, retry_after=wait)

    async def answer_after_the_refusal(_):
        other_is_in_flight.set()
        while not (await store.models.get("scripted")).not_before:
            await asyncio.sleep(0.01)
        return "Beside it."

    model.will(refuse, answer_after_the_refusal, "A second later.", "After the wait.")
    assert texts(await bed.advance(minutes=5, seconds=1)) == ["Beside it.", "A second later."]
    assert await bed.advance(seconds=wait - 2) == []
    assert texts(await bed.advance(seconds=1)) == ["After the wait."]
    assert (await store.models.get("scripted")).down_at is None


async def test_a_429_in_the_middle_of_a_turn_does_not_run_its_tools_again(start, model):
    sent = []

    def send_invoice() -> str:
        """Send it."""
        sent.append(True)
        return "Sent."

    bed = await start(Agent(tools=[send_invoice]))
    model.will(call("send_invoice"), Fail(429, retry_after=0.01), "It is sent.")
    assert texts(await bed.say("Send the invoice")) == ["It is sent."]
    assert sent == [True]
