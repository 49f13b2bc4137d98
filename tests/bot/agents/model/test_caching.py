"""Paying once for a long thread's prompt, and not paying to cache what nobody will read."""

import json
from contextlib import asynccontextmanager

import pydantic_ai
import pytest
from pydantic_ai.usage import RequestUsage

from checkback import Agent, Bot, Settings
from checkback.agents.model.pricing import Pricing
from checkback.agents.model.providers import build_model
from checkback.testing import Testbed
from tests.support.fake_anthropic import MODEL, FakeAnthropic
from tests.support.fake_model import FakeModel

LOOK, SILENT = ("deploy_status", {}), ("stay_silent", {"reason": "Still running."})


async def deploy_status() -> str:
    """Say how the deploy is doing."""
    return "running"


@pytest.fixture
async def provider(monkeypatch):
    async with FakeAnthropic() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


@asynccontextmanager
async def long_thread(provider, agent=None, turns=20, length=400, **settings):
    agent = agent or Agent(tools=[deploy_status])
    async with Testbed(
        Bot([agent], settings=Settings(model=MODEL, **settings)), in_memory=True
    ) as bed:
        provider.clock, provider.otherwise = bed.clock, "Noted".ljust(length, ".")
        await talk(bed, turns, length)
        provider.requests.clear()
        yield bed


async def talk(bed, turns, length):
    for number in range(turns):
        await bed.advance(minutes=1)
        await bed.say(f"Finding {number}".ljust(length, "."))


async def schedule(bed, provider, thread="web:test", **when):
    provider.replies = [("schedule_follow_up", {"instruction": "Check it.", **when}), "Set."]
    await bed.say("Check on it later", thread=thread)
    provider.requests.clear()


@pytest.mark.parametrize("own_agent", [False, True])
async def test_a_tool_loop_and_the_next_message_read_the_last_request(provider, own_agent):
    agent = Agent(run=pydantic_ai.Agent(tools=[deploy_status])) if own_agent else None
    async with long_thread(provider, agent) as bed:
        provider.replies = [LOOK, LOOK]
        await talk(bed, 2, 20)
    assert len(provider.requests) == 4
    assert min(request.share_read for request in provider.requests) > 0.9


@pytest.mark.parametrize("length", [400, 1000])
async def test_the_prefix_lasts_when_the_history_is_cut(provider, length):
    async with long_thread(provider, turns=40, length=length) as bed:
        await talk(bed, 20, length)
    assert sum(request.share_read < 0.8 for request in provider.requests) == 2
    assert all(request.sent < 13_000 for request in provider.requests)


async def test_a_wake_that_nothing_follows_writes_nothing(provider):
    async with long_thread(provider) as bed:
        await schedule(bed, provider, delay_minutes=60, every_minutes=60)
        await bed.advance(hours=3)
    assert [request.written for request in provider.requests] == [0, 0, 0]
    assert "cache_control" not in json.dumps(provider.requests[-1].body)


async def test_wakes_a_short_wait_apart_read_the_history(provider):
    async with long_thread(provider) as bed:
        await schedule(bed, provider, delay_minutes=2, every_minutes=2, only_if_news=True)
        provider.replies = [SILENT, SILENT, "Half way.", SILENT]
        await bed.advance(minutes=8)
    assert [request.share_read > 0.9 for request in provider.requests] == [False, True, True, True]


async def test_a_wake_is_expected_to_use_tools_if_the_last_one_did(provider):
    async with long_thread(provider) as bed:
        await schedule(bed, provider, delay_minutes=60, every_minutes=60)
        provider.replies = [LOOK, LOOK, "Running.", LOOK, "Finished."]
        await bed.advance(hours=2)
    read = [request.share_read > 0.9 for request in provider.requests]
    assert read == [False, False, True, False, True]


async def test_wakes_in_a_rush_share_their_tools_and_instructions(provider):
    async with long_thread(provider, turns=0) as bed:
        for number in range(1, 4):
            await schedule(bed, provider, f"web:{number}", delay_minutes=60 + number)
        await bed.advance(hours=2)
    first, second, third = provider.requests
    assert first.written == third.written == 0 < second.written == third.read < third.sent


async def test_reads_and_writes_are_recorded_and_priced(provider):
    price = {"input": 4, "output": 0, "cache_read": 0.4, "cache_write": 5}
    async with long_thread(provider, turns=3, prices={MODEL: price}) as bed:
        await talk(bed, 1, 20)
        turn = max(await bed.bot.runtime.store.turns("web:test"), key=lambda t: t.created_at)
        metrics = (await bed.bot.runtime.metrics.scrape()).decode()
    [request] = provider.requests
    assert (turn.cache_read_tokens, turn.cache_write_tokens) == (request.read, request.written)
    assert turn.dollars == pytest.approx((request.read * 0.4 + request.written * 5) / 1e6, abs=1e-6)
    assert 'checkback_cache_tokens_total{agent="generalist",trigger="person",use="read"}' in metrics


async def test_bundled_prices_know_the_cache_and_the_worst_case_is_a_write(provider):
    pricing = Pricing(build_model(MODEL, Settings()), {})
    read = pricing.dollars(RequestUsage(input_tokens=1000, cache_read_tokens=1000)) / 1000
    assert read < pricing.input_rate < pricing.highest_input_rate


async def test_an_applications_own_choice_stands(provider):
    from pydantic_ai.models.anthropic import AnthropicModel  # seconds, which most workers skip

    model = AnthropicModel(MODEL.partition(":")[2], settings={"cache": False})
    async with long_thread(provider, Agent(model=model), turns=2) as bed:
        await talk(bed, 1, 20)
    assert "cache_control" not in json.dumps(provider.requests[0].body)


async def test_a_chat_server_gets_plain_text_and_no_marks():
    async with FakeModel() as server:
        settings = Settings(model="gpt-5.6", model_base_url=server.url)
        async with Testbed(Bot(settings=settings), in_memory=True) as bed:
            await talk(bed, 2, 20)
    body = server.requests[-1]
    assert "cache" not in json.dumps(body)
    assert all(isinstance(message["content"], str) for message in body["messages"])
