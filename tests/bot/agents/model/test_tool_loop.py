"""The built-in agent's loop does what a run of pydantic-ai does."""

from dataclasses import replace

import pydantic_ai
import pytest
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.wrapper import WrapperModel

from checkback import Agent, Bot
from checkback.testing import Testbed
from tests.support.steps import texts


@pytest.fixture(params=["built in", "pydantic-ai"])
def make_bot(request):
    def make(answer, tools):
        run = pydantic_ai.Agent(retries=3) if request.param == "pydantic-ai" else None
        return Bot([Agent(model=FunctionModel(answer), run=run, tools=tools)])

    return make


def noting(notes):
    def note(word: str) -> str:
        """Keep a word."""
        notes.append(word)
        return f"kept {word}"

    return note


async def test_calls_run_in_order_and_those_that_cannot_be_made_go_back(make_bot):
    notes, results = [], []

    def answer(messages, _):
        if not isinstance(messages[-2:][0], ModelResponse):
            calls = [("note", '{"word": "a"}'), ("nope", "{}"), ("note", "{oops"), ("note", "[1]")]
            calls.append(("note", '{"word": "b"}'))
            return ModelResponse([ToolCallPart(*call, f"c{n}") for n, call in enumerate(calls)])
        results.extend(sorted((part.tool_call_id, part.outcome) for part in messages[-1].parts))
        return ModelResponse([TextPart("Done.")])

    async with Testbed(make_bot(answer, [noting(notes)])) as bed:
        assert texts(await bed.say("Note a and b")) == ["Done."]
    assert notes == ["a", "b"]
    assert [outcome for _, outcome in results] == ["success", *["retried"] * 3, "success"]


async def test_a_model_that_only_calls_what_is_not_there_is_given_up_on(make_bot):
    asked = []

    def answer(messages, _):
        asked.append(messages)
        return ModelResponse([ToolCallPart("nope", "{}")])

    async with Testbed(make_bot(answer, [])) as bed:
        assert await bed.say("Hello") == []
    assert len(asked) == 4


async def test_a_model_that_guesses_several_tools_may_still_answer(make_bot):
    guesses = ["search", "browse", "lookup", "find", "query"]

    def answer(*_):
        return ModelResponse([ToolCallPart(guesses.pop(), "{}") if guesses else TextPart("No.")])

    async with Testbed(make_bot(answer, [])) as bed:
        assert texts(await bed.say("Can you search?")) == ["No."]


class AnswersInTheBackground(WrapperModel):
    async def request(self, messages, *others):
        response = await super().request(messages, *others)
        if isinstance(messages[-1], ModelResponse):
            return response
        return replace(response, parts=[], state="suspended")


async def test_an_applications_model_object_may_answer_in_the_background():
    model = AnswersInTheBackground(FunctionModel(lambda *_: ModelResponse([TextPart("Done.")])))
    async with Testbed(Bot([Agent(model=model)])) as bed:
        assert texts(await bed.say("Hello")) == ["Done."]
