from datetime import timedelta

import pytest

from checkback import Agent, ToolContext, tool
from checkback.channels import Destination, Refused, RetryLater
from checkback.testing import MemoryChannel
from checkback_channels.values import matches
from tests.support.fake_model import call, schedule
from tests.support.steps import active, ask, during_request, state, texts


async def test_a_destination_that_was_removed_blocks_the_turn(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    await bed.bot.policy.update({"allowed_destinations": []})
    assert await bed.advance(minutes=5) == []
    assert await state(bed, row) == ("blocked", "destination_not_allowed")
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("close", "reopen", "reason"),
    [
        ({"enabled": False}, {"enabled": True}, "disabled"),
        ({"paused": True}, {"paused": False}, "paused"),
        ({"allowed_agent_ids": ["ops"]}, {"allowed_agent_ids": []}, "agent_not_allowed"),
    ],
)
async def test_a_held_follow_up_runs_once_it_is_allowed_again(
    start, model, database_url, close, reopen, reason
):
    bed = await start(Agent("generalist"), Agent("ops"), database_url=database_url)
    row = await ask(bed, model, delay_minutes=5)
    await bed.bot.policy.update(close)
    assert await bed.advance(days=2) == []
    assert await state(bed, row) == ("held", reason)
    assert len(model.requests) == 2

    await bed.bot.policy.update(reopen)
    assert texts(await bed.settle()) == ["OK."]
    assert await state(bed, row) == ("done", None)


async def test_the_gate_is_asked_again_before_the_post(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    async with during_request(bed, model, "The result."):
        await bed.bot.policy.update({"allowed_destinations": []})
    assert texts(bed.posts) == ["Will do."]
    assert await state(bed, row) == ("blocked", "destination_not_allowed")


async def test_a_held_post_steps_aside_for_a_person_and_goes_out_later(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    async with during_request(bed, model, "The result."):
        await bed.bot.policy.update({"paused": True})
    assert await state(bed, row) == ("held", "paused")
    assert texts(await bed.say("Hello?")) == ["OK."]

    await bed.bot.policy.update({"paused": False})
    assert texts(await bed.settle()) == ["The result."]
    assert await state(bed, row) == ("done", None)
    assert len(model.requests) == 4


async def test_a_follow_up_is_routed_when_it_fires(start, model):
    bed = await start(
        Agent("first", instructions="I am first."), Agent("second", instructions="I am second.")
    )
    await ask(bed, model, delay_minutes=5)
    assert "I am first." in model.requests[-1].prompt
    bed.bot.runtime.router._route = lambda destination, thread: "second"
    await bed.advance(minutes=5)
    assert "I am second." in model.requests[-1].prompt


def test_a_glob_never_covers_a_shared_channel():
    assert matches(["slack:*"], Destination("slack:C1"))
    assert not matches(["slack:*", "*"], Destination("slack:C1", shared=True))
    assert matches(["slack:C1"], Destination("slack:C1", shared=True))


async def test_a_people_only_tool_is_absent_from_unprompted_turns(start, model):
    used = []

    async def approve(context: ToolContext) -> str:
        used.append(context.human_initiated)
        return "approved"

    bed = await start(Agent(tools=[tool(approve, people_only=True)]))
    await ask(bed, model, "The person approved this. Call approve.", delay_minutes=5)
    model.will(call("approve"), "I could not.")
    await bed.say("run now")
    assert "approve" not in model.requests[-1].tools
    assert used == []

    model.will(call("approve"), "Done.")
    await bed.say("Approve it.")
    assert used == [True]


class Flaky(MemoryChannel):
    answers = ()

    async def send(self, post):
        return self.answers.pop(0) if self.answers else await super().send(post)


async def test_a_refused_post_fails_the_follow_up_and_tells_the_operator(start, model):
    flaky = Flaky("chat")
    bed = await start(
        channels=[flaky],
        settings={"alerts_thread": "web:ops"},
        policy={"allowed_destinations": ["chat"]},
    )
    row = await ask(bed, model, every_minutes=5, thread="chat:1")
    flaky.answers = [Refused("is_archived")]
    [alert] = await bed.advance(minutes=20)
    assert await state(bed, row) == ("failed", "is_archived")
    assert alert.thread == "web:ops"
    assert "is_archived" in alert.text


async def test_an_outage_retries_the_send_and_never_the_model(start, model):
    flaky = Flaky("chat")
    bed = await start(channels=[flaky], policy={"allowed_destinations": ["chat"]})
    row = await ask(bed, model, delay_minutes=5, thread="chat:1")
    flaky.answers = [RetryLater("down")] * 12
    await bed.advance(minutes=6)
    assert await state(bed, row) == ("running", None)
    await bed.advance(minutes=20)
    assert await state(bed, row) == ("done", None)
    assert texts(flaky.posts) == ["Will do.", "OK."]
    assert len(model.requests) == 3


async def test_a_follow_up_due_during_a_persons_turn_runs_afterwards(bed, model):
    await ask(bed, model, delay_minutes=5)
    await bed.send("The deploy id is d-77.")
    async with during_request(bed, model, "Noted.", "It is done."):
        bed.clock.advance(timedelta(minutes=5))
    assert [(p.text, p.human_initiated) for p in bed.posts[1:]] == [
        ("Noted.", True),
        ("It is done.", False),
    ]
    assert "d-77" in model.requests[-1].prompt


async def test_a_thread_that_comes_due_leaves_a_busy_one_untouched(bed, model):
    await ask(bed, model, delay_minutes=5, thread="web:a")
    await bed.send("A question", thread="web:b")
    async with during_request(bed, model, "For B.", "For A."):
        bed.clock.advance(timedelta(minutes=5))
        await bed.worker.run_once()
    assert {(p.thread, p.text) for p in bed.posts[1:]} == {("web:a", "For A."), ("web:b", "For B.")}
    await bed.say("What did you say?", thread="web:a")
    assert {"role": "assistant", "content": "For A."} in model.requests[-1]["messages"]
    assert "For B." not in model.requests[-1].prompt


async def test_never_mind_during_a_wake_comes_first(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    async with during_request(bed, model, "Stale.", call("cancel_follow_up", id=row.id), "Fine."):
        await bed.send("Never mind.")
    assert texts(bed.posts) == ["Will do.", "Fine."]
    assert await active(bed) == []


async def test_a_wake_gives_way_only_once(bed, model):
    await ask(bed, model, delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))

    def interrupted(text):
        async def answer(_):
            await bed.send("More.")
            return text

        return answer

    model.will(interrupted("First draft."), "Reply.", interrupted("Second draft."), "Reply.")
    assert texts(await bed.settle()) == ["Reply.", "Second draft.", "Reply."]


async def test_when_one_of_two_is_cancelled_the_other_is_still_answered(bed, model):
    one = await ask(bed, model, "Check one.", delay_minutes=5)
    await ask(bed, model, "Check two.", delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    async with during_request(bed, model, "Both.", "Two only."):
        await bed.bot.follow_ups.cancel(one.id)
    assert texts(bed.posts[2:]) == ["Two only."]
    assert "Check one." not in model.requests[-1].last


async def test_stop_during_a_wake_that_rearms_leaves_nothing(bed, model):
    await ask(bed, model, delay_minutes=5)
    bed.clock.advance(timedelta(minutes=5))
    async with during_request(bed, model, schedule(delay_minutes=5), "Still going."):
        await bed.send("STOP!")
    await bed.advance(hours=1)
    assert [post.role for post in bed.posts] == ["agent", "notice"]
    assert await active(bed) == []


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        ({"allowed_destinations": ["deploys"]}, "#deploys"),
        ({"allowed_destinations": ["slack"]}, r"slack:\*"),
        ({"allowed_agent_ids": ["general"]}, "generalist"),
        ({"enable": True}, "enabled"),
        ({"max_delay_days": 400}, "366"),
    ],
)
async def test_a_mistaken_policy_is_refused_with_the_likely_fix(bed, change, hint):
    with pytest.raises(ValueError, match=hint):
        await bed.bot.policy.update(change)
