"""A backlog of follow-ups: how many run at once, and what does not wait behind it."""

import asyncio
from dataclasses import replace

import pytest

from checkback_scheduler.worker import rotation, unprompted_lane
from tests.scheduler.rig import A, Pause, reply


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not count as a lagging loop."""
    monkeypatch.setattr(unprompted_lane, "LAGGING_SECONDS", 60)
    monkeypatch.setattr(rotation, "SECONDS_BETWEEN_SURVEYS", 0)


async def backlog(rig, count, destination="chat:ops", minutes=-5):
    for number in range(count):
        await rig.schedule(thread := f"{destination}-{number}", "check", minutes)
        async with rig.store.edit(thread) as edit:
            edit.change(destination=destination)


async def waves(rig):
    """How many turns each round of the worker starts, when all end together."""
    sizes = []
    while True:
        before = len(rig.turns)
        await rig.worker.run_once()
        if not (jobs := rig.worker._jobs()):
            return sizes
        await asyncio.wait(jobs)
        sizes += filter(None, [len(rig.turns) - before])


async def test_slots_grow_with_a_backlog_up_to_their_limit_and_start_small_again(rig):
    rig.worker = rig.new_worker(unprompted_slots=2, most_unprompted_slots=10)
    await backlog(rig, 22)
    assert await waves(rig) == [2, 10, 10]
    await backlog(rig, 3)
    assert await waves(rig) == [2, 1]


async def test_a_number_of_slots_that_was_set_is_a_hard_limit(rig):
    rig.worker = rig.new_worker(unprompted_slots=2)
    await backlog(rig, 6)
    assert await waves(rig) == [2, 2, 2]


@pytest.mark.parametrize("trouble", ["errors", "crowded", "lagging"])
async def test_slots_do_not_grow_in_trouble(rig, trouble, monkeypatch):
    async def fail(claim):
        result = reply(claim)
        return replace(result, record=replace(result.record, outcome="error"))

    rig.worker = rig.new_worker(
        unprompted_slots=2, most_unprompted_slots=10, crowded=lambda: trouble == "crowded"
    )
    if trouble == "errors":
        rig.think = fail
    if trouble == "lagging":
        monkeypatch.setattr(unprompted_lane, "LAGGING_SECONDS", -1)
    await backlog(rig, 6)
    assert await waves(rig) == [2, 2, 2]


async def test_slots_fall_once_the_process_is_crowded(rig):
    rig.worker = rig.new_worker(
        unprompted_slots=2, most_unprompted_slots=10, crowded=lambda: len(rig.turns) > 2
    )
    await backlog(rig, 16)
    assert await waves(rig) == [2, 10, 2, 2]


async def test_a_plain_reminder_waits_behind_no_backlog_and_takes_no_check_along(rig):
    stuck, posted = Pause(), asyncio.Event()

    async def think(claim):
        if not all(item.post_as_is for item in claim.follow_ups):
            await stuck()
        return reply(claim)

    async def accept(delivery):
        posted.set()
        return rig.platform.accept(delivery)

    rig.think, rig.worker = think, rig.new_worker(unprompted_slots=2)
    rig.platform.sends.append(accept)
    await backlog(rig, 5)
    await rig.schedule(A, "check", minutes=-1)
    await rig.schedule(A, "stretch", post_as_is=True)
    await rig.schedule(A, "drink", minutes=1, post_as_is=True)
    await rig.run_until(posted)
    assert rig.platform.texts(A) == ["stretch"]
    stuck.over.set()
    await rig.run(minutes=0)
    await rig.run(minutes=1)
    assert rig.platform.texts(A) == ["stretch", "check", "drink"]


@pytest.mark.parametrize("slots", [1, 4])
async def test_one_destinations_backlog_does_not_hold_up_anothers(rig, slots):
    rig.worker = rig.new_worker(unprompted_slots=slots)
    await backlog(rig, 20)
    await backlog(rig, 1, "chat:sales", minutes=0)
    await rig.run()
    order = [claim.thread.destination for claim in rig.turns]
    assert len(order) == 21 and order.index("chat:sales") < 2 * slots


async def test_a_thread_of_no_known_destination_is_not_starved(rig):
    rig.worker = rig.new_worker(unprompted_slots=1)
    await backlog(rig, 2, minutes=-9)
    await rig.schedule(A, "check", minutes=-7)
    await backlog(rig, 12, "chat:sales")
    await rig.run()
    assert [claim.thread.id for claim in rig.turns].index(A) < 8


async def test_replicas_share_an_allowance(rig):
    stores = rig.store, rig.replica()
    waits = await asyncio.gather(*(s.paces.take_one_of("reads", 3, 600) for s in stores * 3))
    assert sorted(wait > 500 for wait in waits) == [False] * 3 + [True] * 3
    assert await rig.store.paces.take_one_of("reads", 4, 600) == 0
