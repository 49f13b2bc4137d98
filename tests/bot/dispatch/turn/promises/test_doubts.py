import asyncio

import pydantic_ai
import pytest

from checkback import Agent, Bot
from checkback.testing import ScriptedModel, simulate
from tests.support.fake_model import Fail, schedule, silent
from tests.support.steps import active, ask, texts

CLAIM = "Your reminder was created successfully."
PROMISE = "Let me look into that and get back to you."
LETTER = "Dear Mr Okafor,\n\nI'll get back to you by Friday.\n\nKind regards,\nMaria"


async def test_a_claim_to_have_scheduled_goes_back_to_the_model_which_can_make_it_true(bed, model):
    model.will(CLAIM, schedule(delay_minutes=10), "UNCHANGED")
    [post] = await bed.say("Remind me in ten")
    assert "nothing is scheduled" in model.requests[1].last
    assert (post.text, len(post.confirms), len(await active(bed))) == (CLAIM, 1, 1)


async def test_the_model_can_take_a_doubtful_reply_back(bed, model):
    model.will(CLAIM, "When should I remind you?")
    assert texts(await bed.say("Remind me")) == ["When should I remind you?"]


@pytest.mark.parametrize("answer", [CLAIM, "UNCHANGED", "**Unchanged.**", "", Fail(), Fail(400)])
async def test_a_doubtful_reply_is_posted_unchanged_unless_the_model_gives_another(
    bed, model, answer
):
    model.will(CLAIM)
    model.otherwise = answer
    assert texts(await bed.say("Remind me")) == [CLAIM]
    assert await bed.advance(hours=1) == []
    assert len(model.requests) == 2


@pytest.mark.parametrize("limit", ["model_timeout_seconds", "turn_timeout_seconds"])
async def test_a_doubtful_reply_outlives_a_second_request_that_hangs(start, model, limit):
    bed = await start(settings={limit: 2})
    model.will(CLAIM, lambda _: asyncio.Event().wait())
    assert texts(await bed.say("Remind me")) == [CLAIM]


@pytest.mark.parametrize("cap", ["max_requests_per_turn", "max_requests_per_day"])
async def test_a_doubtful_reply_is_posted_when_a_cap_forbids_asking_again(start, model, cap):
    bed = await start(policy={cap: 1})
    model.will(CLAIM)
    assert texts(await bed.say("Remind me")) == [CLAIM]
    assert len(model.requests) == 1


async def test_silence_does_not_lose_the_doubtful_answer_to_a_follow_up(bed, model):
    await ask(bed, model, delay_minutes=5)
    model.will("Still red. More to follow.", silent())
    assert texts(await bed.advance(minutes=5)) == ["Still red. More to follow."]
    assert "UNCHANGED" in model.requests[-1].last


async def test_nothing_is_doubted_while_a_follow_up_is_pending(bed, model):
    await ask(bed, model, delay_minutes=5)
    model.will(CLAIM)
    assert texts(await bed.say("Is it set?")) == [CLAIM]
    assert len(model.requests) == 3


@pytest.mark.parametrize("replies", [(PROMISE, PROMISE), (CLAIM, PROMISE), (PROMISE, CLAIM)])
async def test_a_sure_promise_that_is_not_taken_back_is_marked_after_one_more_request(
    bed, model, replies
):
    model.will(*replies)
    [post] = await bed.say("Look into it")
    assert post.text.startswith(replies[1]) and "nothing is scheduled" in post.text
    assert len(model.requests) == 2


async def test_a_drafted_letter_is_not_the_bots_promise(bed, model):
    model.will(LETTER)
    assert texts(await bed.say("Something for Mr Okafor, please")) == [LETTER]
    assert len(model.requests) == 1


async def test_a_bare_text_that_was_asked_for_is_at_most_doubtful(bed, model):
    model.otherwise = "I'll get back to you by Friday."
    assert texts(await bed.say("Translate: Ich melde mich bis Freitag")) == [model.otherwise]
    [post] = await bed.say("Remind me to translate the contract")
    assert "nothing is scheduled" in post.text


@pytest.mark.parametrize("own_agent", [False, True])
async def test_a_scripted_model_stands_by_a_doubtful_reply_without_using_a_step(testbed, own_agent):
    script = ScriptedModel(CLAIM, "The next step.")
    agent = Agent(run=pydantic_ai.Agent(script)) if own_agent else Agent(model=script)
    bed = await testbed(Bot([agent]))
    assert texts(await bed.say("Remind me")) == [CLAIM]
    assert len(script.prompts) == 1
    assert texts(await bed.say("And?")) == ["The next step."]


async def test_a_function_agent_is_run_again_for_a_sure_promise_only(testbed):
    runs = []

    async def echo(turn):
        runs.append(turn.text)
        return turn.text

    bed = await testbed(Bot([Agent(run=echo)]))
    assert texts(await bed.say(CLAIM)) == [CLAIM]
    await bed.say(PROMISE)
    assert runs == [CLAIM, PROMISE, PROMISE]


async def test_a_scenarios_script_stands_by_a_doubtful_reply_without_using_a_rule():
    report = await simulate(
        {
            "start": "2027-03-02 09:00",
            "person_messages": [{"at": "0m", "text": "One"}, {"at": "5m", "text": "Two"}],
            "script": [{"reply": CLAIM, "times": 1}, {"reply": "The next rule.", "times": 1}],
        }
    )
    assert [e.text for e in report.timeline if e.kind == "post"] == [CLAIM, "The next rule."]
