"""The tables in docs/guarantees.md, and what makes `make chaos` fail."""

from benchmarks.chaos.plan import POOLED_FAULTS
from benchmarks.chaos.verdict import FAULTS

_REPEATED = {"Posted twice", "Overlapping commits"}
_SIGNS_OF_SABOTAGE = {"fencing": _REPEATED, "reconciling": _REPEATED, "holding": {"Apologies"}}


def table(outcomes, columns=None):
    columns = columns or [_column(outcome) for outcome in outcomes]
    rows = [
        ["", *(outcome.plan.name for outcome in outcomes)],
        ["---", *["---:"] * len(outcomes)],
        *([label, *(f"{column[label]:,}" for column in columns)] for label in columns[0]),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def complaints(outcome):
    """An intact run must be clean, and a sabotaged one must be caught."""
    found = {name: cases for name, cases in outcome.verdict.faults.items() if cases}
    if outcome.verdict.apologies:
        found["Apologies"] = outcome.verdict.apologies
    if outcome.plan.sabotage:
        caught = found.keys() & _SIGNS_OF_SABOTAGE[outcome.plan.sabotage]
        return [] if caught else ["the checker did not notice the sabotage"]
    return [*(f"{name}: {cases[:10]}" for name, cases in found.items()), *outcome.bad_exits]


def _column(outcome):
    return {
        "Processes": outcome.plan.replicas,
        "People's messages": outcome.messages,
        "Follow-ups": outcome.follow_ups,
        **{f"Faults: {kind}": outcome.suffered[kind] for kind in POOLED_FAULTS},
        "Faults: platform and model requests": outcome.troubles.total(),
        "Faults: model outages": len(outcome.plan.outages),
        "Seconds": round(outcome.seconds),
        **{f"**{name}**": len(outcome.verdict.faults[name]) for name in FAULTS},
        "**Apologies**": len(outcome.verdict.apologies),
        "Extra posts from a frozen process, deleted": outcome.verdict.frozen_extras,
    }
