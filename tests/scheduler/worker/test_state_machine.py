"""Random orders of schedule, cancel, move, claim, expire and finish, against a plain model."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from checkback_scheduler.mailbox.commits import TurnResult
from checkback_scheduler.model import progress
from checkback_scheduler.model.follow_up import FollowUp
from tests.scheduler.rig import A, B, Rig, reply

THREADS = st.sampled_from([A, B])
MINUTES = st.sampled_from([0, 0, 1, 5])


@dataclass
class Expected:
    item: FollowUp
    due: datetime
    status: str = "active"


class Scheduler(RuleBasedStateMachine):
    def __init__(self, rig, wait):
        super().__init__()
        self.rig, self.wait = rig, wait
        wait(rig.empty())
        self.follow_ups = {}
        self.claims = []
        """Every claim not handed in yet, whether or not it still holds its thread."""
        self.holder = {}
        self.expired, self.interrupted = set(), set()
        self.transcripts = {A: [], B: []}

    def active(self):
        return [each for each in self.follow_ups.values() if each.status == "active"]

    def due_in(self, thread):
        now = self.rig.clock.now()
        return {e.item.id for e in self.active() if e.item.thread == thread and e.due <= now}

    @rule(thread=THREADS, minutes=MINUTES)
    def schedule(self, thread, minutes):
        item = self.wait(self.rig.schedule(thread, str(len(self.follow_ups)), minutes))
        self.follow_ups[item.id] = Expected(item, item.due_at)

    @precondition(lambda self: self.follow_ups)
    @rule(which=st.integers(0, 9))
    def cancel(self, which):
        expected = pick(list(self.follow_ups.values()), which)
        cancelled = self.wait(self.rig.cancel(expected.item))
        assert len(cancelled) == (expected.status == "active")
        expected.status = "cancelled" if cancelled else expected.status
        self.interrupted.add(expected.item.thread)

    @precondition(lambda self: self.active())
    @rule(which=st.integers(0, 9), minutes=MINUTES)
    def move(self, which, minutes):
        expected = pick(self.active(), which)
        self.wait(self.rig.move(expected.item, minutes))
        expected.due = self.rig.clock.now() + timedelta(minutes=minutes)
        self.interrupted.add(expected.item.thread)

    @rule()
    def wait_a_minute(self):
        self.rig.clock.advance(timedelta(minutes=1))

    @precondition(lambda self: self.active())
    @rule()
    def claim(self):
        free = {t for t in (A, B) if t not in self.holder or t in self.expired}
        claims = sorted(self.wait(self.rig.claim_any()), key=lambda claim: claim.thread.id)
        assert [claim.thread.id for claim in claims] == sorted(filter(self.due_in, free))
        for claim in claims:
            thread = claim.thread.id
            assert claim.follow_ups
            assert {item.id for item in claim.follow_ups} <= self.due_in(thread)
            self.holder[thread] = claim
            self.expired.discard(thread)
            self.interrupted.discard(thread)
        self.claims += claims

    @precondition(lambda self: self.holder)
    @rule(claim_again=st.booleans())
    def expire(self, claim_again):
        self.wait(self.rig.expire())
        self.expired |= self.holder.keys()
        if claim_again:
            self.claim()

    @precondition(lambda self: self.claims)
    @rule(which=st.integers(0, 9), answered=st.sampled_from([True, True, False]))
    def finish(self, which, answered):
        claim = self.claims.pop(which % len(self.claims))
        thread, result = claim.thread.id, final_reply(claim) if answered else None
        verdict = self.wait(self.rig.store.finish_turn((claim, result)))
        if self.holder.get(thread) is not claim:
            assert verdict == "lost"
            return
        del self.holder[thread]
        assert verdict == ("committed" if answered and thread not in self.interrupted else "stale")
        if verdict == "committed":
            self.transcripts[thread].append(result.entries[0].text)
            for item in claim.follow_ups:
                assert self.follow_ups[item.id].status == "active"
                self.follow_ups[item.id].status = "done"

    @invariant()
    def the_store_agrees(self):
        stored = self.wait(self.rig.store.follow_ups())
        assert {f.id: ("active" if f.active else f.status, f.due_at) for f in stored} == {
            id: (each.status, each.due) for id, each in self.follow_ups.items()
        }

    def teardown(self):
        """Whatever happened, all that was not cancelled is answered, once."""
        for thread, texts in self.transcripts.items():
            assert self.wait(self.rig.transcript(thread)) == texts
        self.wait(self.rig.expire())
        self.rig.clock.advance(timedelta(minutes=5))
        while claims := self.wait(self.rig.claim_any()):
            for claim in claims:
                self.wait(self.rig.store.finish_turn((claim, final_reply(claim))))
        texts = self.wait(self.rig.transcript(A)) + self.wait(self.rig.transcript(B))
        assert sorted(name for text in texts for name in text.split("+")) == sorted(
            e.item.instruction for e in self.follow_ups.values() if e.status != "cancelled"
        )


def pick(items, which):
    return items[-1 - which % len(items)]


def final_reply(claim):
    """Done at the commit, since nothing is sent here."""
    done = [progress.ended(item, claim.now) for item in claim.follow_ups]
    return TurnResult(follow_ups=done, entries=reply(claim).entries)


def test_no_order_of_operations_loses_or_repeats_a_follow_up(reused_database_url):
    quick = settings(
        max_examples=15,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
    )
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        rig = Rig(reused_database_url)
        try:
            runner.run(rig.store.open())
            run_state_machine_as_test(seed(5)(lambda: Scheduler(rig, runner.run)), settings=quick)
        finally:
            runner.run(rig.close())
