"""Leases, fencing, retries and shutdown."""

import asyncio
from datetime import timedelta

from checkback_scheduler.db import tables
from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.mailbox import claims
from checkback_scheduler.worker.check_lane import Checked
from tests.scheduler.rig import START, A, B, C, Pause, follow_up, reply


def pause_turns(rig):
    pause = Pause()

    async def think(claim):
        await pause()
        return reply(claim)

    rig.think = think
    return pause


async def test_another_worker_finishes_what_a_dead_one_claimed(rig):
    item = await rig.schedule(A, "timer")
    await rig.claim()
    await rig.run(days=1)  # moving the clock ends no lease
    assert rig.turns == []
    await rig.expire()
    await rig.run()
    assert (rig.platform.texts(A), await rig.status(item)) == (["timer"], "done")


async def test_a_lease_runs_out_in_real_time(rig):
    await rig.schedule(A, "timer")
    await rig.store.claim_turns(claims.UNPROMPTED, 1, 0.05)
    pause = pause_turns(rig)
    await rig.run_until(pause.reached)
    pause.over.set()
    assert rig.turns[0].attempts == 2


async def test_a_worker_that_lost_its_lease_commits_nothing(rig):
    await rig.say(A, "hello")
    [old] = await rig.claim_any()
    await rig.expire()
    [new] = await rig.claim_any()
    assert await rig.finish(old, added=[follow_up(A, "stale", START)]) == "lost"
    assert await rig.claim_any() == []  # nor does it release its successor's lease
    assert await rig.finish(new) == "committed"
    assert await rig.finish(old) == await rig.finish(new) == "lost"
    await rig.run()
    assert rig.platform.texts(A) == await rig.transcript(A) == ["hello"]


async def test_a_turn_replayed_50_times_leaves_one_follow_up(rig):
    await rig.say(A, "remind me")
    replays = []
    for _ in range(50):
        await rig.expire()
        replays += await rig.claim_any()
    verdicts = await asyncio.gather(
        *(rig.finish(claim, added=[follow_up(A, "timer", START)]) for claim in replays)
    )
    assert verdicts == ["lost"] * 49 + ["committed"]
    assert len(await rig.store.follow_ups()) == 1


async def test_a_turn_that_lasts_three_lease_periods_is_not_overlapped(rig):
    pause = pause_turns(rig)
    await rig.say(A, "one")
    rig.new_worker(lease_seconds=0.9, poll_seconds=60).start()
    await pause.reached.wait()
    await rig.say(A, "two")
    [first] = await rig.column(tables.threads, "turn_until")
    while (await rig.column(tables.threads, "turn_until"))[0] < first + 1800:
        await asyncio.sleep(0.05)
    assert await rig.claim_any() == []
    assert len(rig.turns) == 1
    pause.over.set()


async def test_a_turn_whose_lease_was_taken_is_interrupted(rig):
    started, interrupted = asyncio.Event(), asyncio.Event()

    async def think(claim):
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            interrupted.set()

    rig.think = think
    await rig.say(A, "hello")
    store = rig.replica()
    rig.new_worker(store, poll_seconds=60, people_slots=1).start()
    await started.wait()
    await rig.expire()
    [successor] = await rig.claim_any()
    store.database.signals.emit("stop")  # renews now
    await interrupted.wait()
    assert await rig.finish(successor) == "committed"


async def test_a_failing_turn_backs_off_ends_as_failed_and_frees_its_thread(rig):
    async def think(claim):
        if not claim.human_initiated:
            raise RuntimeError("broken")
        return reply(claim)

    rig.think = think
    item, waits = await rig.schedule(A, "timer"), []
    await rig.run()
    while due := await rig.worker.next_due():
        waits.append((due - rig.clock.now()).total_seconds())
        await rig.run(seconds=waits[-1])
    assert waits == [1, 4, 16, 64, 256, 300]
    assert [turn.exhausted for turn in rig.turns] == [False] * 5 + [True] * 2
    assert (await rig.status(item), (await rig.stored(item)).reason) == ("failed", "kept_failing")
    await rig.say(A, "hello")
    await rig.run()
    assert rig.platform.texts(A) == ["hello"]


async def test_an_input_that_kills_every_worker_fails_and_those_beside_it_finish(rig):
    poison = await rig.schedule(A, "poison", minutes=-1)
    beside = [await rig.schedule(thread, "fine") for thread in (A, B, C)]
    for _ in range(20):  # each round is a process, which dies with all that it claimed
        held = [*await rig.claim(), *await rig.claim(claims.SUSPECTS, limit=1)]
        if any(c.follow_ups[0].id == poison.id and c.attempts > 7 for c in held):
            break
        if not any(item.id == poison.id for claim in held for item in claim.follow_ups):
            await asyncio.gather(*map(rig.finish, held))
        await rig.expire()
    await rig.expire()
    await rig.run()
    assert await rig.status(poison) == "failed"
    assert [await rig.status(item) for item in beside] == ["done"] * 3
    assert not any(turn.exhausted for turn in rig.turns)


async def test_an_outage_uses_up_no_attempts(rig):
    async def think(claim):
        if len(rig.turns) < 12:
            raise DatabaseUnavailable("away")
        return reply(claim)

    rig.think = think
    await rig.schedule(A, "timer")
    await rig.run()
    assert ({turn.attempts for turn in rig.turns}, rig.platform.texts(A)) == ({1}, ["timer"])


async def test_stopping_lets_a_running_turn_finish_and_claims_no_more(rig):
    pause = pause_turns(rig)
    await rig.say(A, "running")
    worker = rig.new_worker()
    worker.start()
    await pause.reached.wait()
    stopping = asyncio.create_task(worker.stop())
    await rig.say(B, "waiting")
    pause.over.set()
    await stopping
    assert (await rig.transcript(A), len(rig.turns)) == (["running"], 1)
    await rig.run()  # the saved answer goes out at the next start
    assert (rig.platform.texts(A), len(rig.turns)) == (["running"], 2)


async def test_stopping_releases_a_turn_that_takes_too_long(rig):
    pause = pause_turns(rig)
    await rig.schedule(A, "timer")
    worker = rig.new_worker(shutdown_seconds=0)
    worker.start()
    await pause.reached.wait()
    await worker.stop()
    [claim] = await rig.claim()
    assert (claim.attempts, claim.thread.crashes) == (1, 0)


async def test_stopping_uses_no_attempt_though_the_turn_takes_the_cancel_back(rig):
    pause = Pause()

    async def think(claim):
        try:
            await pause()
        finally:
            asyncio.current_task().uncancel()  # as anyio's cancel scopes do

    rig.think = think
    await rig.schedule(A, "timer")
    worker = rig.new_worker(shutdown_seconds=0)
    worker.start()
    await pause.reached.wait()
    await worker.stop()
    assert [claim.attempts for claim in await rig.claim()] == [1]


async def test_a_sleeping_worker_wakes_for_new_work_without_polling(rig):
    pause = pause_turns(rig)
    store = rig.store if rig.store.database.is_sqlite else rig.replica()
    listening = asyncio.create_task(store.database.listen())
    with store.database.signals.watch("work") as heard:
        while not heard.is_set():
            await rig.schedule(B, "later", minutes=600)
    rig.new_worker(store, poll_seconds=3600).start()
    await asyncio.sleep(0.05)
    await rig.say(A, "hello")
    await pause.reached.wait()
    pause.over.set()
    listening.cancel()
    await asyncio.wait([listening])
    assert rig.turns[0].thread.id == A


async def test_a_check_wakes_its_watch_unless_that_was_cancelled_meanwhile(rig):
    async def check(watch):
        if watch.thread == B:
            await rig.cancel(watch)
        return Checked({"seen": True}, None, wake_at=rig.clock.now())

    rig.worker = rig.new_worker(run_check=check)
    at = START + timedelta(minutes=1)
    watches = [await rig.schedule(t, "watch", 60, watch={}, check_at=at) for t in (A, B)]
    await rig.run(minutes=1)
    assert [await rig.status(watch) for watch in watches] == ["done", "cancelled"]
    assert (rig.platform.texts(A), rig.platform.texts(B)) == (["watch"], [])
