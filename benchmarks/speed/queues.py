"""The scheduler against the job queues, and against itself with a million rows pending."""

import asyncio
from statistics import median

from benchmarks.speed import report, seeding
from benchmarks.speed.bench import DATABASES, POSTGRESQL, SQLITE, Bench, Runs, percentile_99

BURST = {"jobs": 10_000, "threads": 5_000}
STEADY = {"jobs": 150, "threads": 150, "per_second": 20}
BACKLOG = 1_000_000
_BURST_TARGETS = [
    (SQLITE, "DBOS", 10),
    (POSTGRESQL, "DBOS", 5),
    (POSTGRESQL, "procrastinate", 10),
    (POSTGRESQL, "pgqueuer", None),  # it keeps no order
]
_LATENESS_TARGETS_MS = {SQLITE: 50, POSTGRESQL: 100}
_FLAT_MEMORY = 1.1


def burst(bench: Bench) -> str:
    # The slow peers take most of a minute each, so they run once, between the others' rounds.
    for kind, peer, _ in _BURST_TARGETS[:3]:
        for ours in DATABASES:
            bench.run("committed", "with_checkback", ours, **BURST, deliver=False)
            bench.run("delivered", "with_checkback", ours, **BURST)
        bench.run("pgqueuer", "with_pgqueuer", POSTGRESQL, **BURST)
        bench.run(peer, f"with_{peer.lower()}", kind, **BURST)
    rows = []
    for until in ("committed", "delivered"):
        for kind, peer, target in _BURST_TARGETS:
            ours, theirs = (bench.results[n, kind].median("per_second") for n in (until, peer))
            figures = [f"{ours:,.0f}", f"{peer} {theirs:,.0f}"]
            ratio = ours / theirs
            judged = report.at_least(ratio, target) if target else [f"{ratio:.2f}×", "", ""]
            rows.append([until, kind, *figures, *judged])
    title = f"{bench.scaled(BURST['jobs']):,} follow-ups due at once, in follow-ups a second"
    header = ["Until the reply is", "Database", "Checkback", "Peer", "Ratio", "Target", "Result"]
    return report.table(title, header, rows)


def lateness(bench: Bench) -> str:
    for _ in range(2):
        bench.run("steady", "with_checkback", SQLITE, **STEADY)
        bench.run("steady pgqueuer", "with_pgqueuer", POSTGRESQL, **STEADY)
        bench.run("steady", "with_checkback", POSTGRESQL, **STEADY)
    theirs = bench.results["steady pgqueuer", POSTGRESQL].lateness_ms
    rows = [
        [
            "pgqueuer",
            POSTGRESQL,
            f"{median(theirs):.1f} ms",
            f"{percentile_99(theirs):.1f} ms",
            "",
            "",
        ]
    ]
    for kind in DATABASES:
        ours = bench.results["steady", kind].lateness_ms
        target = min(_LATENESS_TARGETS_MS[kind], percentile_99(theirs))
        judged = report.under(percentile_99(ours), target, " ms")
        rows.append(["Checkback", kind, f"{median(ours):.1f} ms", *judged])
    header = ["Queue", "Database", "Median", "p99", "Target", "Result"]
    return report.table("Lateness at 20 a second", header, rows)


def million(bench: Bench) -> str:
    rows = []
    for kind in DATABASES:
        url = bench.new_database(kind)
        asyncio.run(seeding.add_backlog(url, bench.scaled(BACKLOG)))
        for name, work, rounds in (("at once", BURST, 2), ("20 a second", STEADY, 1)):
            for _ in range(rounds):
                asyncio.run(seeding.make_tables(fresh := bench.new_database(kind)))
                bench.run(f"empty, {name}", "with_checkback", kind, **work, url=fresh)
                bench.run(f"full, {name}", "with_checkback", kind, **work, url=url)
            empty, full = (bench.results[f"{state}, {name}", kind] for state in ("empty", "full"))
            rows += [[kind, name, *row] for row in _compare(empty, full)]
        late = percentile_99(empty.lateness_ms), percentile_99(full.lateness_ms)
        judged = report.under(late[1], _LATENESS_TARGETS_MS[kind], " ms")
        rows.append([kind, name, "p99 lateness", f"{late[0]:.1f} ms", judged[0], "", *judged[1:]])
    header = ["Database", "Due", "Figure", "Empty", "Full", "Ratio", "Target", "Result"]
    return report.table(f"With {bench.scaled(BACKLOG):,} more pending", header, rows)


def _compare(empty: Runs, full: Runs) -> list[list[str]]:
    cpu = empty.all_cpu_ms, full.all_cpu_ms
    memory = empty.median("megabytes"), full.median("megabytes")
    return [
        ["CPU a follow-up", *(f"{ms:.2f} ms" for ms in cpu), *report.at_most(cpu[1] / cpu[0], 1.5)],
        [
            "memory",
            *(f"{mb:.0f} MB" for mb in memory),
            *report.at_most(memory[1] / memory[0], _FLAT_MEMORY),
        ],
    ]
