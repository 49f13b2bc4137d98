"""An outage holds work, however long it lasts, and the work runs when the model is back."""

from itertools import pairwise

import pytest
from pydantic_ai import Agent as PydanticAgent
from pydantic_ai.capabilities import ProcessEventStream
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from checkback import Agent, Bot, Settings
from checkback.testing import ScriptedModel, Testbed
from checkback_scheduler.reports import usage
from checkback_scheduler.testing import Stepper
from tests.support.fake_model import Fail, FakeModel, call
from tests.support.outages import DOWN, due_in_threads, hang, is_down, real_requests, timed
from tests.support.steps import ask, state, texts


@pytest.mark.parametrize("status", [500, 503, 529, 429, 401, 402, 403, 408])
async def test_a_follow_up_runs_when_the_model_is_back(bed, model, status):
    row = await ask(bed, model, delay_minutes=5)
    model.otherwise = Fail(status, "secret_detail")
    assert await bed.advance(minutes=7) == []
    assert (await state(bed, row))[0] == "held"
    assert (await bed.bot.follow_ups.get(row.id)).attempts == 0
    model.otherwise = "It passed."
    assert texts(await bed.advance(minutes=2)) == ["It passed."]
    assert await state(bed, row) == ("done", None)
    assert await is_down(bed) == []


async def test_a_refused_connection_holds_work():
    async with FakeModel() as gone:
        settings = Settings(model="scripted", model_base_url=gone.url)
    async with Testbed(Bot(settings=settings)) as bed:
        [row] = await due_in_threads(bed, 1)
        await bed.advance(minutes=10)
        assert await state(bed, row) == ("held", "model_unavailable")


async def test_hours_of_outage_cost_one_request_and_small_probes_five_minutes_apart(bed, model):
    await due_in_threads(bed, 5, minutes=lambda number: 1 + 20 * number)
    model.otherwise, seconds = timed(bed, DOWN)
    await bed.advance(hours=3)
    gaps = [later - earlier for earlier, later in pairwise(seconds)]
    assert max(gaps) == gaps[-1] == 300
    assert len(real_requests(model)) == 1
    assert len({str(request) for request in model.requests[1:]}) == 1
    assert len(str(model.requests[-1])) < 200


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("wait", [2, 30, 300])
async def test_nothing_is_sent_before_retry_after(bed, model, status, wait):
    await due_in_threads(bed, 2, minutes=lambda number: 1 + number / 60)
    model.otherwise, seconds = timed(bed, Fail(status, "slow_down", retry_after=wait))
    await bed.advance(seconds=60 + 3 * wait)
    assert len(seconds) >= 3 and seconds[1] == 60 + wait
    assert min(later - earlier for earlier, later in pairwise(sorted(set(seconds)))) >= wait
    model.otherwise = "Done."
    assert texts(await bed.advance(minutes=20)) == ["Done."] * 2


@pytest.mark.parametrize("fault", [Fail(429, retry_after=1800), Fail(503, retry_after=10**12)])
async def test_a_longer_retry_after_is_probed_every_five_minutes(bed, model, fault):
    await due_in_threads(bed, 1)
    model.otherwise, seconds = timed(bed, fault)
    await bed.advance(minutes=16)
    assert seconds == [300, 600, 900] and len(real_requests(model)) == 1
    model.otherwise = "Back."
    assert texts(await bed.advance(minutes=4)) == ["Back."]


async def test_credit_that_covers_only_a_tiny_answer_is_spent(bed, model):
    [row] = await due_in_threads(bed, 1)
    too_dear = Fail(402, "You requested up to 4096 tokens, but can only afford 222.")
    model.otherwise = lambda request: too_dear if request["max_tokens"] > 222 else "OK"
    await bed.advance(minutes=20)
    assert await state(bed, row) == ("held", "model_quota")
    model.otherwise = "Back."
    assert texts(await bed.advance(minutes=5)) == ["Back."]


async def test_a_hang_with_160_follow_ups_due_leaves_the_days_budget(start, model):
    prices = {"scripted": {"input": 3, "output": 15}}
    settings = {"model_timeout_seconds": 1, "prices": prices}
    bed = await start(settings=settings)
    await due_in_threads(bed, 160)
    model.otherwise = hang
    await bed.advance(minutes=5, seconds=3)
    day = "day/2027-03-02"
    booked = (await usage.balances(bed.bot.runtime.store.database, day, f"{day}z"))[day]
    assert len(real_requests(model)) <= 20
    assert 1 < booked.microdollars / 1e6 < 1.5  # those that timed out stay counted
    model.otherwise = "Done."
    assert texts(await bed.advance(minutes=5)) == ["Done."] * 160


async def test_the_backlog_drains_oldest_first(start, model, database_url):
    one_slot = {"worker": {"unprompted_slots": 1}}
    bed = await start(settings=one_slot, database_url=database_url)
    await due_in_threads(bed, 6, minutes=lambda number: 10 - number)
    model.otherwise = DOWN
    await bed.advance(minutes=11)
    await bed.bot.policy.update({"max_turns_per_thread": 99})
    model.otherwise = "Done."
    posts = await bed.advance(minutes=5)
    assert [post.thread for post in posts] == [f"web:t{number}" for number in range(5, -1, -1)]


async def test_a_repeat_runs_once_for_the_runs_that_it_missed(bed, model):
    row = await ask(bed, model, every_minutes=30)
    model.otherwise = DOWN
    assert await bed.advance(minutes=100) == []
    model.otherwise = "Back."
    assert texts(await bed.advance(minutes=10)) == ["Back."]
    assert "2 more missed runs" in model.requests[-1].last
    assert await state(bed, row) == ("pending", None)


async def test_a_notification_waits_for_the_model(bed, model):
    await bed.say("Hello")
    model.otherwise = DOWN
    await bed.bot.notify("web:test", "The build broke.")
    assert await bed.advance(hours=2) == []
    model.otherwise = "It broke."
    assert texts(await bed.advance(minutes=5)) == ["It broke."]


async def test_a_watch_wakes_in_an_outage_and_its_finding_is_kept(start, model):
    deploy = {"name": "deploy", "description": "A deploy ended.", "destinations": ["*"]}
    bed = await start(settings={"events": [deploy]})
    model.will(call("watch", instruction="Tell them.", event="deploy", until="2h"), "Watching.")
    await bed.say("Tell me about the deploy")
    model.otherwise = DOWN
    assert await bed.bot.emit("deploy", "api: FAILED") == 1
    assert await bed.advance(minutes=10) == []
    model.otherwise = "It failed."
    assert texts(await bed.advance(minutes=5)) == ["It failed."]
    assert "api: FAILED" in model.requests[-1].last


async def test_what_is_cancelled_in_an_outage_stays_cancelled(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    model.otherwise = DOWN
    await bed.advance(minutes=6)
    assert len(await bed.say(f"cancel {row.id}")) == 1
    model.otherwise = "Too late."
    assert await bed.advance(minutes=30) == []


def own_model(server):
    provider = OpenAIProvider(server.url, "key")
    provider.client.max_retries = 0
    return OpenAIChatModel("same-name", provider=provider)


async def ignore(_, events):
    async for _ in events:
        pass


@pytest.mark.parametrize(
    "build",
    [
        lambda model: Agent(model=model),
        lambda model: Agent(model=FallbackModel(model, model)),
        lambda model: Agent(run=PydanticAgent(model)),
        lambda model: Agent(run=PydanticAgent(model, capabilities=[ProcessEventStream(ignore)])),
    ],
    ids=["a model", "its own fallbacks", "an agent", "an agent that streams"],
)
async def test_an_applications_own_model_object_is_held_too(start, model, build):
    bed = await start(build(own_model(model)))
    [row] = await due_in_threads(bed, 1)
    model.otherwise = DOWN
    await bed.advance(minutes=10)
    assert await state(bed, row) == ("held", "model_unavailable")


async def test_two_model_objects_with_one_name_do_not_share_an_outage(model):
    async with FakeModel() as other:
        agents = [Agent("a", model=own_model(model)), Agent("b", model=own_model(other))]
        bot = Bot(agents, route=lambda _, thread: thread[-1], settings=Settings())
        async with Testbed(bot) as bed:
            model.otherwise = DOWN
            await bed.say("Hello", thread="web:a")
            assert texts(await bed.say("Hello", thread="web:b")) == ["OK."]
            assert await is_down(bed) == ["same-name of a"]


async def test_a_simulation_that_runs_one_job_at_a_time_gets_through_an_outage():
    down = True

    def answer(_):
        if down:
            raise ModelHTTPError(503, "script")
        return "Back."

    async with Testbed(model=ScriptedModel(otherwise=answer), in_memory=True, strict=True) as bed:
        stepper = Stepper(bed.worker)
        await bed.send("Hello")
        while await stepper.run_next():
            pass
        down = False
        bed.clock.advance(stepper.next_due - bed.clock.now())
        while await stepper.run_next():
            pass
        assert texts(bed.posts)[1:] == ["Back."]
