"""Which inputs share a turn, and what a turn's commit does."""

import asyncio
from datetime import timedelta

import asyncpg
import pytest

from checkback_scheduler.db import tables
from checkback_scheduler.mailbox import claims
from checkback_scheduler.model.values import TranscriptEntry
from tests.scheduler.rig import START, A, B, C, Pause, follow_up, reply


async def test_a_follow_up_runs_when_due_and_once_only(rig):
    item = await rig.schedule(A, "deploy", minutes=2)
    assert await rig.worker.next_due() == START + timedelta(minutes=2)
    await rig.run(minutes=1)
    assert rig.turns == []
    await rig.run(minutes=1)
    rig.worker = rig.new_worker()
    await rig.run(minutes=30)
    assert rig.platform.texts(A) == await rig.transcript(A) == ["deploy"]
    assert await rig.status(item) == "done"
    assert await rig.worker.next_due() is None


async def test_claims_come_in_batches_soonest_first(rig):
    for thread, minutes in [(A, -1), (B, -3), (C, -2), ("chat:later", 1)]:
        await rig.schedule(thread, "x", minutes)
    assert [claim.thread.id for claim in await rig.claim(limit=2)] == [B, C]
    [last] = await rig.claim(limit=2)
    assert (last.thread.id, last.follow_ups[0].due_at) == (A, START - timedelta(minutes=1))
    assert await rig.claim() == []


async def test_four_workers_run_200_due_rows_once_each(rig):
    threads = [f"chat:{number}" for number in range(100)]
    for thread in threads:
        async with rig.store.edit(thread) as edit:
            await edit.add(follow_up(thread, "a", START))
            await edit.add(follow_up(thread, "b", START))
    await asyncio.gather(*(rig.new_worker().run_until_idle() for _ in range(4)))
    await rig.run()
    assert len(rig.turns) == 100
    assert all(rig.platform.texts(thread) == ["a+b"] for thread in threads)
    assert len(await rig.store.follow_ups(status="done")) == 200


async def test_people_come_first_and_never_share_a_turn_with_a_timer_or_an_event(rig):
    await rig.schedule(A, "timer", minutes=-5)
    await rig.say(A, "event", kind="notification")
    for text in ("one", "two", "one"):  # the last is a webhook's retry
        await rig.say(A, text)
    await rig.run()
    assert rig.platform.texts(A) == ["one+two", "event+timer"]
    assert [turn.human_initiated for turn in rig.turns] == [True, False]


async def test_what_comes_due_during_a_persons_turn_runs_afterwards(rig):
    await rig.say(A, "hello")
    [claim] = await rig.claim_any()
    await rig.schedule(A, "timer")
    assert await rig.claim_any() == []
    assert await rig.finish(claim) == "committed"
    await rig.run()
    assert rig.platform.texts(A) == ["hello", "timer"]


async def test_a_wake_gives_way_to_a_person_once_only(rig):
    await rig.schedule(A, "timer")
    for text, verdict in [("never mind", "yielded"), ("hello?", "committed")]:
        [wake] = await rig.claim_any()
        await rig.say(A, text)
        assert await rig.finish(wake) == verdict
        [person] = await rig.claim_any()
        await rig.finish(person)
    assert await rig.transcript(A) == ["never mind", "timer", "hello?"]


async def test_a_wake_schedules_again_under_its_own_key(rig):
    first = await rig.schedule(A, "first", key="deploy")
    second = follow_up(A, "second", START + timedelta(minutes=5), key="deploy")
    [claim] = await rig.claim()
    assert await rig.finish(claim, added=[second]) == "committed"
    await rig.run()
    assert (await rig.status(first), await rig.status(second)) == ("done", "pending")
    await rig.run(minutes=5)
    assert rig.platform.texts(A) == ["first", "second"]


async def test_a_turn_commits_nothing_if_code_took_its_key_meanwhile(rig):
    await rig.say(A, "remind me")
    [claim] = await rig.claim_any()
    theirs = await rig.schedule(A, "by code", minutes=5, key="deploy")
    assert await rig.finish(claim, added=[follow_up(A, "ours", START, key="deploy")]) == "stale"
    assert await rig.store.follow_ups(key="deploy") == [theirs]


async def test_cancelling_one_of_two_that_share_a_turn_leaves_the_other_its_answer(rig):
    gone, kept = await rig.schedule(A, "gone"), await rig.schedule(A, "kept")
    [claim] = await rig.claim()
    await rig.cancel(gone)
    assert await rig.finish(claim) == "stale"
    await rig.run()
    assert rig.platform.texts(A) == ["kept"]
    assert (await rig.status(gone), await rig.status(kept)) == ("cancelled", "done")


async def test_a_follow_up_moved_during_its_turn_runs_at_the_new_time_only(rig):
    item = await rig.schedule(A, "timer")
    [claim] = await rig.claim()
    await rig.move(item, minutes=10)
    assert await rig.finish(claim) == "stale"
    await rig.run(minutes=9)
    assert rig.platform.texts(A) == []
    await rig.run(minutes=1)
    assert rig.platform.texts(A) == ["timer"]


async def test_stop_calls_off_even_a_persons_turn(rig):
    await rig.say(A, "hello")
    [claim] = await rig.claim_any()
    async with rig.store.edit(A) as edit:
        await edit.stop_turns("stopped")
    assert await rig.finish(claim, added=[follow_up(A, "again", START)]) == "stale"
    await rig.run()
    assert (rig.turns, await rig.transcript(A)) == ([], [])


async def test_one_bad_result_in_a_group_commit_hurts_only_itself(rig):
    for thread in (A, B, C):
        await rig.schedule(thread, thread)
    batch = {claim.thread.id: claim for claim in await rig.claim()}
    verdicts = await asyncio.gather(
        rig.finish(batch[A]),
        rig.finish(batch[B], entries=[TranscriptEntry("agent", None, START)]),
        rig.finish(batch[C]),
        return_exceptions=True,
    )
    assert verdicts[0] == verdicts[2] == "committed"
    assert isinstance(verdicts[1], Exception)
    assert await rig.column(tables.outbox, "text") == [A, C]
    assert await rig.finish(batch[B]) == "committed"


async def test_a_value_that_cannot_be_stored_is_not_mistaken_for_an_outage(rig):
    """An outage is waited out, so the turn would hold its thread for ever."""
    await rig.schedule(A, "timer")
    [claim] = await rig.claim()
    with pytest.raises((OverflowError, asyncpg.DataError)):
        await rig.finish(claim, entries=[TranscriptEntry("agent", "x", START, times=2**70)])


async def test_a_turn_handed_in_twice_in_one_group_commits_once(rig):
    """Shutdown gives a turn back while its result is already waiting to be written."""
    await rig.say(A, "one")
    [claim] = await rig.claim_any()
    await asyncio.gather(rig.finish(claim), rig.store.finish_turn((claim, None)))
    await rig.say(A, "two")
    await rig.run()
    assert rig.platform.texts(A) == await rig.transcript(A) == ["one", "two"]


async def test_a_backlog_of_follow_ups_leaves_people_their_slots(rig):
    backlog, answered = Pause(), asyncio.Event()

    async def think(claim):
        await (asyncio.sleep(0) if claim.human_initiated else backlog())
        return reply(claim)

    async def accept(delivery):
        answered.set()
        return rig.platform.accept(delivery)

    rig.think, rig.worker = think, rig.new_worker(unprompted_slots=2)
    rig.platform.sends.append(accept)
    for number in range(5):
        await rig.schedule(f"chat:{number}", "timer")
    await rig.run_until(backlog.reached)
    await rig.say(A, "hello")
    await rig.run_until(answered)
    assert (rig.platform.texts(A), len(rig.turns)) == (["hello"], 3)
    backlog.over.set()


async def test_scheduling_while_the_thread_is_released_loses_no_wake_up(rig):
    other = rig.replica()
    threads = [f"chat:{number}" for number in range(12)]
    for thread in threads:
        await rig.say(thread, "hello")

    async def schedule(thread, steps):
        async with other.edit(thread) as edit:
            await edit.add(follow_up(thread, "timer", START))
            await asyncio.sleep(steps / 1000)  # to overlap the commit at different points

    for steps, claim in enumerate(await rig.claim(claims.PEOPLE)):
        await asyncio.gather(schedule(claim.thread.id, steps), rig.finish(claim))
    assert {claim.thread.id for claim in await rig.claim()} == set(threads)


async def test_nul_and_lone_surrogates_break_neither_database(rig):
    await rig.say(A, "a\x00b\ud800c")
    await rig.run()
    assert rig.platform.texts(A) == ["a\ufffdb\ufffdc"]
