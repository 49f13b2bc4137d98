"""A call approved in advance, with each kind of watch. Only a match lets it run."""

import json
from datetime import UTC, datetime

import pytest

from checkback import Bot, Check, Settings
from checkback.testing import Testbed
from checkback_channels.people import Reply
from checkback_channels.values import Unavailable
from tests.bot.approvals.ops import BOB, IN_ADVANCE, ROLL_BACK, fates, in_advance
from tests.support.fake_model import call, schedule

QUIET_PAST_THE_DEADLINE = {"quiet_hours": "12:30-15:00"}
HIGH = "@.rate > 5"
WATCHES = {
    "condition": {"check": "errors", "condition": HIGH},
    "event": {"event": "alert", "condition": HIGH},
    "doorbell": {"event": "alert", "check": "errors", "condition": HIGH},
    "reply": {"reply_from": "bob"},
}


@pytest.fixture
def world():
    return {"rate": 1}


@pytest.fixture
async def bed(ops, model, world):
    async def errors(_):
        return json.dumps({"rate": world["rate"]})

    events = [{"name": "alert", "description": "An alert.", "destinations": ["web"]}]
    settings = Settings(model="scripted", model_base_url=model.url, events=events)
    bot = Bot([ops.agent], checks=[Check("errors", "The error rate.", errors)], settings=settings)
    async with Testbed(bot, policy={"quiet_hours": "12:30-07:00"}, in_memory=True) as bed:
        await bed.say("Hello.", person=BOB, private=False)
        yield bed


async def approved(bed, model, approve=True, **watch):
    setting = call("watch", instruction="Roll back.", key="night", until="2h", **watch)
    item = await in_advance(bed, model, setting, approve)
    model.otherwise = lambda asked: (
        ROLL_BACK if "your follow-up" in asked.last and not asked.after_tool else "OK."
    )
    return item


async def happen(bed, world, kind):
    world["rate"] = 9
    if kind == "reply":
        await bed.send("Go ahead.", person=BOB, private=False)
    else:
        await bed.bot.emit("alert", '{"rate": 9}')


@pytest.mark.parametrize("kind", WATCHES)
async def test_a_match_runs_it_in_quiet_hours(bed, model, ops, world, kind):
    await approved(bed, model, **WATCHES[kind])
    shown = bed.posts[-2].text
    assert ("`bob`" if kind == "reply" else HIGH) in shown and "waits until" not in shown
    await bed.advance(hours=1)
    await happen(bed, world, kind)
    await bed.advance(minutes=5)
    assert ops.ran == ["api"] and not ops.contexts[0].human_initiated
    assert "urgent" not in model.requests[-1].prompt + str(model.requests[-1].tools)


@pytest.mark.parametrize("kind", WATCHES)
@pytest.mark.parametrize("ending", ["deadline", "too late", "unapproved"])
async def test_nothing_else_does(bed, model, ops, world, kind, ending):
    await bed.bot.policy.update(QUIET_PAST_THE_DEADLINE)
    item = await approved(bed, model, ending != "unapproved", **WATCHES[kind])
    if ending == "deadline":  # a doorbell's event is not its truth
        await bed.bot.emit("alert", '{"rate": 9}' if kind == "doorbell" else '{"rate": 2}')
        await bed.say("Go ahead.", person="web:eve", private=False)
    else:
        if ending == "too late":
            bed.clock.advance(1.1 * (item.due_at - item.created_at))
        await happen(bed, world, kind)
    await bed.advance(hours=4)
    assert ops.ran == [] and set(await fates(bed)) == {("cancelled", "unused"), "pending"}


@pytest.mark.parametrize("kind", ["condition", "doorbell", "reply"])
async def test_nor_does_a_source_that_cannot_be_read(bed, model, ops, world, kind):
    async def away(*_):
        raise Unavailable("away")

    await bed.bot.policy.update(QUIET_PAST_THE_DEADLINE)
    await approved(bed, model, **WATCHES[kind])
    bed.channel.read_replies = away
    world.clear()
    await bed.advance(hours=4)
    assert ops.ran == [] and set(await fates(bed)) == {("cancelled", "unused"), "pending"}


async def test_it_ends_with_a_watch_that_is_blocked_between_looks(bed, model):
    await approved(bed, model, **WATCHES["condition"])
    await bed.bot.policy.update({"allowed_destinations": []})
    await bed.advance(minutes=10)
    assert await fates(bed) == [("cancelled", "unused")]


async def test_the_approver_sees_all_of_a_long_condition(bed, model):
    await approved(bed, model, False, check="errors", contains="aa|bb|cc|dd|ee|anything")
    assert '"anything"' in bed.posts[-1].text


async def test_quiet_hours_hold_the_follow_up_again_once_it_is_withdrawn(bed, model):
    await in_advance(bed, model, schedule(delay_minutes=60, key="night"))
    [asked] = await bed.approvals()
    await bed.say(f"cancel {asked.id}")
    [post] = await bed.advance(days=1)
    assert post.created_at.hour == 7


@pytest.mark.parametrize("text", ["approve", "Yes, approve it, thanks!"])
async def test_a_typed_approve_is_not_the_reply_that_it_waits_for(bed, model, ops, text):
    async def as_a_platform_shows_it(*_):
        return [Reply("1", BOB, "bob", f"@checkback {text}", datetime.now(UTC))]

    await approved(bed, model, False, reply_from="anyone")
    await bed.say(text, person=BOB, private=False, admin=True)
    bed.channel.read_replies = as_a_platform_shows_it
    await bed.advance(hours=1)
    assert ops.ran == [] and ("cancelled", "unused") in await fates(bed)


async def test_a_request_shows_that_it_ends_with_its_follow_up(bed, model):
    await in_advance(bed, model, schedule(delay_minutes=20, key="night"), approve=False)
    assert "It expires Tue 2027-03-02 12:20 UTC" in bed.posts[-1].text


async def test_quiet_hours_hold_one_that_is_brought_back_after_its_call(bed, model, ops):
    await in_advance(bed, model, schedule(delay_minutes=60, key="night"))
    model.will(ROLL_BACK, "Done.")
    await bed.advance(hours=1)
    [answer] = await bed.say("snooze 1d")
    assert ops.ran == ["api"] and "Thu 2027-03-04 07:00" in answer.text


async def test_quiet_hours_hold_it_again_once_the_requests_asker_is_forgotten(bed, model):
    model.will(schedule(delay_minutes=60, key="night"), "Will do.", IN_ADVANCE, "Asked.")
    await bed.say("Look in an hour.", private=False)
    await bed.say("And roll back then.", person=BOB, private=False)
    await bed.approve(person="web:root", admin=True)
    await bed.bot.forget(BOB)
    assert await bed.advance(hours=2) == [] and await bed.advance(days=1)


async def test_the_asker_is_told_when_the_approver_is_forgotten(bed, model, ops, world):
    await approved(bed, model, approve=False, **WATCHES["event"])
    await bed.approve(person="web:root", admin=True)
    await bed.bot.forget("web:root")
    [told] = await bed.advance(minutes=1)
    assert "Withdrawn: someone behind it was forgotten" in told.text
    await happen(bed, world, "event")
    await bed.advance(minutes=5)
    assert ops.ran == []


async def test_a_request_can_be_decided_after_the_awaited_person_is_forgotten(bed, model):
    await approved(bed, model, approve=False, **WATCHES["reply"])
    await bed.bot.forget(BOB)
    answer, *_ = await bed.say("deny")
    assert "denied" in answer.text and await fates(bed) == ["denied"]


async def test_a_muted_thread_still_hears_of_a_call_that_it_approved(bed, model, ops, world):
    await approved(bed, model, **WATCHES["event"])
    await bed.say("pause")
    await happen(bed, world, "event")
    await bed.advance(minutes=5)
    assert ops.ran == ["api"] and bed.posts[-1].text.endswith("Approved, and it ran.")
