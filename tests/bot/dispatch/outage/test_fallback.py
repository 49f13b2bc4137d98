"""`fallback_model` answers during an outage, and at no other time."""

import pytest

from checkback.testing import ScriptedModel
from tests.support.fake_model import Fail
from tests.support.outages import DOWN, WILL_ANSWER, is_down
from tests.support.steps import texts

SETTINGS = {
    "fallback_model": "spare",
    "prices": {"scripted": {"input": 1, "output": 1}, "spare": {"input": 10, "output": 100}},
}


@pytest.fixture
def answers(model):
    """By the model's name."""
    by_name = {"scripted": DOWN, "spare": "From the spare."}
    model.otherwise = lambda request: by_name[request["model"]]
    return by_name


async def test_it_answers_in_an_outage_at_its_own_price_and_the_record_names_it(start, answers):
    bed = await start(settings=SETTINGS)
    assert texts(await bed.say("Hello")) == ["From the spare."]
    turns = await bed.bot.runtime.store.turns("web:test")
    costs = {(turn.model, turn.outcome): turn.dollars for turn in turns}
    assert costs == {("scripted", "error"): 0, ("spare", "replied"): 0.02}
    answers["scripted"] = "From the first."
    await bed.advance(minutes=1)
    assert await is_down(bed) == []
    assert texts(await bed.say("And now?")) == ["From the first."]


async def test_spend_is_reserved_at_the_fallbacks_price(start, model, answers):
    bed = await start(settings=SETTINGS, policy={"max_dollars_per_turn": 0.01})
    [notice] = await bed.say("Hello")
    assert "cap" in notice.text
    assert {request["model"] for request in model.requests} == {"scripted"}


@pytest.mark.parametrize("status", [400, 500])
async def test_it_is_never_asked_for_a_fault_of_the_input(start, model, status):
    bed = await start(settings=SETTINGS)
    model.otherwise = lambda request: "OK" if request.is_probe else Fail(status)
    await bed.say("Hello")
    [apology] = await bed.advance(minutes=1)
    assert apology.text.startswith("Sorry")
    assert {request["model"] for request in model.requests} == {"scripted"}


@pytest.mark.parametrize("first_back", ["scripted", "spare"])
async def test_if_it_is_down_too_work_waits_for_either(start, answers, first_back):
    bed = await start(settings=SETTINGS)
    answers["spare"] = DOWN
    [notice] = await bed.say("Hello") + await bed.advance(minutes=10)
    assert notice.text.startswith(WILL_ANSWER)
    answers[first_back] = "Back."
    assert texts(await bed.advance(minutes=5)) == ["Back."]


async def test_a_testbeds_model_takes_the_fallbacks_place_too(start):
    bed = await start(settings=SETTINGS, model=ScriptedModel("Hello."))
    assert bed.bot.settings.fallback_model is None
