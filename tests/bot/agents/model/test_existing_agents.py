"""A pydantic-ai agent that streams, has sub-agents, or brings tools that misbehave."""

import threading

import pydantic_ai
import pytest
from pydantic_ai.capabilities import ModelFallback, ProcessEventStream
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from checkback import Agent, Bot, Settings, counted
from checkback.testing import Call, ScriptedModel
from tests.bot.core.test_containment import FAULTS
from tests.support.steps import texts


def streaming(model, events):
    async def handler(_, stream):
        events.extend([event async for event in stream])

    return pydantic_ai.Agent(model, capabilities=[ProcessEventStream(handler)])


async def requests_counted(bed):
    return sum(turn.requests for turn in await bed.bot.runtime.store.turns("web:test"))


async def test_an_agent_that_streams_is_held_to_the_cap(testbed):
    limits, events = [], []

    async def endless(messages, info):
        limits.append(info.model_settings["max_tokens"])
        yield {0: DeltaToolCall("cancel_follow_up", '{"id": "none"}')}

    agent = Agent(run=streaming(FunctionModel(stream_function=endless), events))
    bed = await testbed(Bot([agent]), policy={"max_requests_per_turn": 3})
    [notice] = await bed.say("go")
    assert "spending cap" in notice.text and events
    assert limits == [4096] * 3 and await requests_counted(bed) == 3


async def test_only_the_answer_of_a_stream_is_posted(testbed):
    model, events = ScriptedModel("stay_silent()", "Hm.</think>It succeeded."), []
    bed = await testbed(Bot([Agent(run=streaming(model, events))]))
    assert texts(await bed.say("go")) == ["It succeeded."]


async def test_its_own_model_keeps_quoted_tags_too(start, model):
    own = OpenAIChatModel("scripted", provider=OpenAIProvider(model.url, "none"))
    bed = await start(Agent(run=pydantic_ai.Agent(own)))
    model.will("<think>Hm.</think>It has `<think>a</think>` in it.")
    assert texts(await bed.say("go")) == ["It has `<think>a</think>` in it."]


@pytest.mark.parametrize("shared", [True, False])
async def test_a_sub_agent_is_counted_on_the_turns_model_or_on_a_counted_one(testbed, shared):
    model = ScriptedModel(Call("ask"), *["Found."] * shared, otherwise=lambda p: p.latest)
    own, helper = pydantic_ai.Agent(model), pydantic_ai.Agent(ScriptedModel("Found."))

    @own.tool
    async def ask(context: pydantic_ai.RunContext) -> str:
        chosen = context.model if shared else counted(helper.model)
        return (await helper.run("Look.", model=chosen)).output

    bed = await testbed(Bot([Agent(run=own)]))
    assert texts(await bed.say("go")) == ["Found."]
    assert await requests_counted(bed) == 3


async def test_a_model_that_its_own_capability_turns_to_is_counted(testbed):
    def refuse(*_):
        raise pydantic_ai.ModelHTTPError(400, "first")

    second = ModelFallback(ScriptedModel("Second."))
    own = pydantic_ai.Agent(FunctionModel(refuse), capabilities=[second])
    bed = await testbed(Bot([Agent(run=own)]))
    assert texts(await bed.say("go")) == ["Second."]
    assert await requests_counted(bed) == 2


async def test_a_function_agent_is_capped_through_a_counted_model(start, model):
    async def agent(turn):
        while True:
            await pydantic_ai.Agent(counted("scripted")).run(turn.text)

    bed = await start(run=agent, policy={"max_requests_per_turn": 3})
    [notice] = await bed.say("go")
    assert "spending cap" in notice.text and len(model.requests) == 3


@pytest.mark.parametrize("fault", FAULTS)
async def test_whatever_its_own_tool_raises_is_a_tool_error(testbed, fault, caplog):
    model = ScriptedModel(Call(fault.__name__), otherwise=lambda prompt: prompt.latest)
    bed = await testbed(Bot([Agent(run=pydantic_ai.Agent(model, tools=[fault]))]), strict=False)
    [post] = await bed.say("go")
    assert post.text.startswith("Error: The tool failed (")
    assert f"tool {fault.__name__} failed" in caplog.text


async def test_its_own_tool_times_out_and_can_still_ask_for_a_retry(testbed):
    over = threading.Event()

    def hang() -> str:
        over.wait(20)

    def picky() -> str:
        raise pydantic_ai.ModelRetry("Say please.")

    model = ScriptedModel(Call("picky"), Call("hang"), otherwise=lambda prompt: prompt.latest)
    agent = Agent(run=pydantic_ai.Agent(model, tools=[hang, picky]))
    bed = await testbed(Bot([agent], settings=Settings(tool_timeout_seconds=0.5)))
    [post] = await bed.say("go")
    over.set()
    assert "did not answer in time" in post.text and "Say please." in model.prompts[1].latest
