"""A short `make chaos`, and proof that its checker sees each kind of fault."""

import pytest

from benchmarks.chaos import approving, report
from benchmarks.chaos.plan import POOLED_FAULTS, Plan
from benchmarks.chaos.run import run
from benchmarks.chaos.verdict import Post, judge
from tests.support.postgresql import Cluster, Pooler

ONE = Post(1, "reply 1 after 0 answers t1m0.")
TWO = Post(1, "<@U1> reply 2 after 1 answers t1m1 t1m0f0.")
INPUTS = ["t1m0", "t1m1", "t1m0f0"]


@pytest.mark.skipif(Cluster.programs() is None, reason="PostgreSQL is not installed")
@pytest.mark.parametrize(
    "way", [{}, {"pooled": True, "faults": POOLED_FAULTS}], ids=["direct", "pooled"]
)
async def test_a_short_run_loses_nothing_and_posts_nothing_twice(tmp_path, way):
    if way and Pooler.program() is None:
        pytest.skip("PgBouncer is not installed")
    plan = Plan(
        "short",
        replicas=2,
        threads=12,
        talk_seconds=10,
        trouble=0.1,
        lease_seconds=2,
        clock_speed=20,
        rest_seconds=1,
        rounds=1,  # or a slow machine would pile them on one turn
        forked=True,
        **way,
    )
    outcome = await run(plan, tmp_path)
    assert report.complaints(outcome) == []
    assert outcome.suffered.keys() == set(plan.faults)
    assert "| Follow-ups | 96 |" in report.table([outcome])


@pytest.mark.parametrize(
    ("posts", "counts"),
    [
        ([ONE, TWO], {}),
        ([ONE, Post(1, "Sorry, I could not answer.")], {"Lost": 2}),
        ([Post(1, ONE.text, deleted=True), TWO], {"Lost": 1}),
        ([ONE, TWO, ONE], {"Posted twice": 1}),
        ([ONE, TWO, Post(1, "reply 3 after 2 answers t1m0f0.")], {"Posted twice": 1}),
        ([ONE, Post(2, TWO.text)], {"In another thread": 1}),
        ([ONE, Post(None, TWO.text)], {"In another thread": 1}),
        ([TWO, ONE], {"Out of order": 2}),
        ([ONE, Post(1, "reply 2 after 0 answers t1m1 t1m0f0.")], {"Overlapping commits": 1}),
    ],
)
def test_the_checker_names_each_fault(posts, counts):
    assert judge(INPUTS, posts).counts == counts


@pytest.mark.parametrize(
    ("at", "deleted", "excused"), [(101, True, True), (101, False, False), (200, True, False)]
)
def test_an_extra_post_is_excused_only_if_it_follows_a_thaw_and_is_deleted(at, deleted, excused):
    verdict = judge(INPUTS, [ONE, TWO, Post(1, ONE.text, at, deleted)], thaws=[100])
    assert verdict.frozen_extras == excused
    assert verdict.counts == ({} if excused else {"Posted twice": 1})


def test_an_apology_is_counted_and_a_notice_of_delay_is_not():
    posts = [Post(1, "My model is slow or out of reach."), Post(1, "Sorry, I could not answer.")]
    assert judge([], posts).apologies == [posts[1].text]


async def test_a_short_run_makes_no_call_twice_and_none_unapproved(tmp_path):
    short = {
        "threads": 15,
        "talk_seconds": 6,
        "lease_seconds": 2,
        "clock_speed": 10,
        "forked": True,
    }
    plan = Plan("short", "sqlite", replicas=1, faults=("SIGKILL",), rest_seconds=4, **short)
    outcome = await approving.run(plan, tmp_path)
    assert outcome.complaints == [] and outcome.runs and outcome.suffered["SIGKILL"]


@pytest.mark.parametrize(
    ("runs", "acknowledged", "posts", "faults"),
    [
        ([("api", 11)], "approve", "it ran", []),
        ([], "approve", "its outcome is unknown", []),
        ([("api", 11), ("api", 12)], "approve", "it ran", ["Run twice"]),
        ([("api", 9)], "approve", "it ran", ["Run unapproved"]),
        ([("api", 11)], "deny", "it ran", ["Run unapproved"]),
        ([("db", 11)], "deny", "", ["Run unapproved"]),
        ([], "approve", "it ran", [approving.FAULTS[2]]),
        ([("api", 11)], "", "", [approving.FAULTS[2]]),
    ],
)
def test_the_checker_names_each_wrong_call(runs, acknowledged, posts, faults):
    case = approving.Case("api", False, [], "", 10, acknowledged, posts)
    assert [name for name, found in approving.judge([case], runs).items() if found] == faults
