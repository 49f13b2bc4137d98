"""A short run of `make chaos` on WhatsApp, and proof that its checker sees each kind of fault."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from benchmarks.chaos import whatsapp
from benchmarks.chaos.plan import Plan
from benchmarks.chaos.whatsapp.verdict import AFTER_STOP, MISPLACED, MISSING, TWICE, Accepted, judge
from tests.support.postgresql import Cluster

ONE = Accepted(1, "reply 1 after 0 answers t1m0.", "a", at=10)
TWO = Accepted(1, "reply 2 after 1 answers t1m0f0.", "b", at=20)
TEMPLATE = Accepted(1, "There is news on t1m0f0 for you.", "c", at=21)
FAILED = replace(TWO, arrived=False)


def shown_as(reason):
    return {"shown": [SimpleNamespace(id="b", text=TWO.text, reason=reason)]}


@pytest.mark.skipif(Cluster.programs() is None, reason="PostgreSQL is not installed")
async def test_a_short_run_sends_nothing_twice_and_hides_nothing(tmp_path):
    short = {"threads": 12, "talk_seconds": 10, "lease_seconds": 3, "clock_speed": 10}
    plan = Plan("short", replicas=2, trouble=0.15, rest_seconds=1, rounds=1, forked=True, **short)
    outcome = await whatsapp.run(plan, tmp_path)
    assert outcome.complaints == [] and outcome.suffered.keys() == set(plan.faults)
    assert outcome.counts["Of those, templates"] and outcome.counts["People who said STOP"] == 3


@pytest.mark.parametrize(
    ("accepted", "more", "faults"),
    [
        ([ONE, TWO, TEMPLATE], {}, []),
        ([ONE, FAILED, TWO], {}, []),
        ([ONE, TWO, replace(TWO, post="d")], {}, [TWICE]),
        ([ONE, TWO, TEMPLATE, TEMPLATE], {}, [TWICE]),
        ([ONE, TWO, replace(TEMPLATE, thread=2)], {}, [MISPLACED]),
        ([ONE, TEMPLATE], {}, [MISSING]),
        ([ONE, FAILED], {}, [MISSING]),
        ([ONE], shown_as("unconfirmed"), []),
        ([ONE], shown_as("a failure that Meta never reported"), [MISSING]),
        ([ONE, FAILED], shown_as("code 131026"), []),
        ([ONE], {"stops": {1: 15}}, []),
        ([ONE, TWO], {"stops": {1: 15}}, [AFTER_STOP]),
        ([ONE, TWO], {"stops": {1: 19}}, []),
        ([ONE, TWO, TEMPLATE], {"stops": {1: 19}}, [AFTER_STOP]),
    ],
)
def test_the_checker_names_each_fault(accepted, more, faults):
    found = judge(["t1m0", "t1m0f0"], accepted, in_flight=4, **more)
    assert [name for name, cases in found.items() if cases] == faults
