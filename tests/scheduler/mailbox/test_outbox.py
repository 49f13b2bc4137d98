"""Posts go out in order, once, and a send's trouble never runs the turn again."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from checkback_scheduler.db import tables
from checkback_scheduler.mailbox.outbox import End, Hold, RetryLater, Unknown
from checkback_scheduler.model.progress import rescheduled
from checkback_scheduler.model.values import OutboxPost
from tests.scheduler.rig import A, B, Pause, reply
from tests.support.process import eventually


async def post(rig, thread, *texts):
    async with rig.store.edit(thread) as edit:
        await edit.post([OutboxPost(thread, text, edit.now, edit.now) for text in texts])


async def commit_in_parts(rig, *texts):
    item = await rig.schedule(A, "timer")
    [claim] = await rig.claim()
    result = reply(claim)
    result.posts = [replace(result.posts[0], id=text, text=text) for text in texts]
    await rig.store.finish_turn((claim, result))
    return item


def stall(rig, accept_first):
    pause = Pause()

    async def send(delivery):
        sent = accept_first and rig.platform.accept(delivery)
        await pause()
        return sent or rig.platform.accept(delivery)

    rig.platform.sends.append(send)
    return pause


async def test_a_post_that_must_wait_keeps_only_its_own_thread_waiting(rig):
    rig.platform.sends.append(RetryLater("rate_limited", 30))
    await post(rig, A, "one", "two", "three")
    await rig.run()
    await post(rig, B, "elsewhere")
    await rig.run(seconds=29)
    assert (rig.platform.texts(A), rig.platform.texts(B)) == ([], ["elsewhere"])
    await rig.run(seconds=1)
    assert rig.platform.texts(A) == ["one", "two", "three"]


async def test_a_platform_outage_retries_the_send_for_ever_and_never_the_turn(rig):
    rig.platform.sends.extend([RetryLater("down")] * 12)
    item = await rig.schedule(A, "timer")
    for _ in range(12):
        await rig.run(minutes=1)
        assert await rig.status(item) == "running"
    await rig.run(minutes=1)
    assert (rig.platform.texts(A), len(rig.turns), await rig.status(item)) == (["timer"], 1, "done")


async def test_a_follow_up_is_done_only_when_its_last_part_is_delivered(rig):
    item = await commit_in_parts(rig, "one", "two")
    rig.platform.obstacle = lambda post: RetryLater("wait", 1) if post.text == "two" else None
    await rig.run()
    assert await rig.status(item) == "running"
    rig.platform.obstacle = lambda post: None
    await rig.run(seconds=1)
    assert (rig.platform.texts(A), await rig.status(item)) == (["one", "two"], "done")


async def test_a_refused_post_fails_its_follow_up_with_the_reason(rig):
    item = await commit_in_parts(rig, "one", "two")
    rig.platform.sends.append(End("failed", "not_in_channel"))
    await post(rig, A, "next")
    await rig.run()
    assert (await rig.status(item), (await rig.stored(item)).reason) == ("failed", "not_in_channel")
    assert rig.platform.texts(A) == ["next"]
    assert await rig.column(tables.transcript, "source") == ["unsent"]


async def test_a_held_post_steps_aside_for_a_person_and_goes_once_allowed(rig):
    rig.platform.obstacle = lambda post: None if post.human_initiated else Hold("paused", 1)
    item = await rig.schedule(A, "timer")
    await rig.run()
    await rig.say(A, "hello")
    await rig.store.release_holds(1)
    await rig.run()
    assert (rig.platform.texts(A), await rig.status(item)) == (["hello"], "held")
    rig.platform.obstacle = lambda post: None
    await rig.store.release_holds(2)
    await rig.run()
    assert (rig.platform.texts(A), await rig.status(item)) == (["hello", "timer"], "done")


async def test_the_parts_of_a_held_post_keep_their_order(rig):
    """The policy changes back just after the gate has held the first part."""
    verdicts = [Hold("paused", 1)]
    rig.platform.obstacle = lambda post: verdicts.pop() if verdicts else None
    await commit_in_parts(rig, "one", "two")
    await rig.run()
    await rig.store.release_holds(2)
    await rig.run()
    assert rig.platform.texts(A) == ["one", "two"]


async def test_an_unknown_send_is_reconciled_after_its_timeout_and_not_sent_again(rig):
    async def accept_then_hang(delivery):
        rig.platform.accept(delivery)
        raise TimeoutError

    rig.platform.sends.append(accept_then_hang)
    await post(rig, A, "one", "two")
    await rig.run()
    await rig.run(hours=1)  # the request may still land, in real time
    assert await rig.column(tables.outbox, "status") == ["running", "pending"]
    rig.platform.reconciles.append(RetryLater("cannot_read", 5))
    await rig.expire()
    await rig.run()
    await rig.run(seconds=5)
    assert rig.platform.texts(A) == ["one", "two"]
    assert await rig.column(tables.outbox, "receipt") == ["found", "receipt of two"]


async def test_an_unknown_send_that_left_nothing_is_sent_again(rig):
    rig.platform.sends.append(Unknown("connection_lost"))
    await post(rig, A, "one", "two")
    await rig.run()
    await rig.expire()
    await rig.run()
    assert rig.platform.texts(A) == ["one", "two"]


async def test_the_successor_of_a_dead_sender_reconciles_first(rig):
    pause = stall(rig, accept_first=True)
    await post(rig, A, "one", "two")
    await rig.run_until(pause.reached, rig.new_worker())
    await rig.expire()
    await rig.run()
    assert rig.platform.texts(A) == ["one", "two"]
    pause.over.set()


async def test_the_lease_is_checked_again_just_before_sending(rig):
    pause, gate, frozen = Pause(), rig.platform.gate, rig.new_worker()
    rig.platform.gate = lambda delivery: pause()
    await post(rig, A, "one")
    await rig.run_until(pause.reached, frozen)
    rig.platform.gate = gate
    await rig.expire()
    await rig.run()
    pause.over.set()
    await frozen.run_until_idle()
    assert (rig.platform.texts(A), rig.platform.cleanups) == (["one"], [])


async def test_a_sender_that_stalls_during_that_check_does_not_send(rig, monkeypatch):
    write, stalled = rig.store.database.write, Pause()

    @asynccontextmanager
    async def stall_after_the_commit(*topics):
        monkeypatch.undo()
        async with write(*topics) as connection:
            yield connection
        await stalled()

    frozen = rig.new_worker(rig.store, lease_seconds=0.3, send_timeout_seconds=0.2)
    rig.platform.obstacle = lambda post: monkeypatch.setattr(
        rig.store.database, "write", stall_after_the_commit
    )
    await post(rig, A, "one")
    await frozen.run_once()
    await stalled.reached.wait()
    rig.platform.obstacle, successor = (lambda post: None), rig.new_worker()
    await eventually(lambda: successor.run_until_idle() if not rig.platform.posts[A] else True)
    stalled.over.set()
    await frozen.run_until_idle()
    assert rig.platform.texts(A) == ["one"]


async def test_a_sender_frozen_after_that_check_has_its_extra_post_removed(rig):
    pause, frozen = stall(rig, accept_first=False), rig.new_worker()
    await post(rig, A, "one")
    await rig.run_until(pause.reached, frozen)
    await rig.expire()
    await rig.run()
    pause.over.set()
    await frozen.run_until_idle()
    assert rig.platform.cleanups == [rig.platform.posts[A][0].id]


async def test_a_send_cut_short_by_shutdown_is_reconciled(rig):
    pause, worker = stall(rig, accept_first=True), rig.new_worker(shutdown_seconds=0)
    await post(rig, A, "one")
    await rig.run_until(pause.reached, worker)
    await worker.stop()
    await rig.expire()
    await rig.run()
    assert rig.platform.texts(A) == ["one"]
    assert await rig.column(tables.outbox, "status") == ["done"]


async def test_cancelling_a_follow_up_drops_its_unsent_post(rig):
    item = await commit_in_parts(rig, "one", "two")
    await rig.cancel(item)
    await rig.run()
    assert (rig.platform.texts(A), await rig.status(item)) == ([], "cancelled")


async def test_cancelling_a_repeat_drops_the_unsent_posts_of_all_its_runs(rig):
    item = await rig.schedule(A, "repeat", every_minutes=1)
    for _ in range(2):
        [claim] = await rig.claim()
        result, at = reply(claim), claim.now + timedelta(minutes=1)
        result.follow_ups = [rescheduled(result.follow_ups[0], at, at)]
        await rig.store.finish_turn((claim, result))
        rig.clock.advance(timedelta(minutes=1))
    await rig.cancel(item)
    await rig.run()
    assert rig.platform.texts(A) == []


@pytest.mark.parametrize("other", ["follow-up", "notification"])
async def test_cancelling_keeps_a_post_that_also_answers_something_else(rig, other):
    item = await rig.schedule(A, "cancelled")
    await (rig.say(A, "kept", other) if other == "notification" else rig.schedule(A, "kept"))
    [claim] = await rig.claim()
    await rig.finish(claim)
    await rig.cancel(item)
    await rig.run()
    assert "kept" in "".join(rig.platform.texts(A))


async def test_a_post_that_keeps_raising_fails_and_frees_its_thread(rig):
    async def broken(delivery):
        raise RuntimeError("a bug")

    rig.platform.sends.extend([broken] * 5)
    await post(rig, A, "bad", "good")
    for _ in range(6):
        await rig.expire()
        await rig.run()
    assert await rig.column(tables.outbox, "status") == ["failed", "done"]


async def test_a_stalled_platform_stalls_no_other(rig):
    pause, delivered = stall(rig, accept_first=False), asyncio.Event()

    async def accept(delivery):
        delivered.set()
        return rig.platform.accept(delivery)

    rig.worker = rig.new_worker(send_slots=1)
    await post(rig, A, "stalls")
    await post(rig, B, "waits for the slot")
    await rig.run_until(pause.reached)
    rig.platform.sends.append(accept)
    await post(rig, "other:a", "goes")
    await rig.run_until(delivered)
    assert [thread for thread, posts in rig.platform.posts.items() if posts] == ["other:a"]
    pause.over.set()
