"""What a whole turn costs beside the pydantic-ai run inside it."""

from benchmarks.speed import report
from benchmarks.speed.bench import DATABASES, SQLITE, Bench

_PACES = {
    "in a burst": ({"jobs": 400, "threads": 400}, 1.5),
    "alone": ({"jobs": 60, "threads": 60, "per_second": 15}, 2.5),
}
_IN_LONG_THREADS = {"jobs": 200, "threads": 200}
_THE_SAME = 1.1


def turns(bench: Bench) -> str:
    rows = []
    for pace, (work, target) in _PACES.items():
        for _ in range(2):
            bench.run(f"bare run {pace}", "bare_runs", SQLITE, **work)
            for kind in DATABASES:
                bench.run(f"turn {pace}", "whole_turns", kind, **work)
        bare = bench.results[f"bare run {pace}", SQLITE].median("cpu_ms")
        rows += [_row(bench, f"turn {pace}", kind, "bare run", bare, target) for kind in DATABASES]
    for kind in DATABASES:
        for history in (500, 5000) * 2:
            name = f"turn after {history:,} messages"
            bench.run(name, "whole_turns", kind, **_IN_LONG_THREADS, history=bench.scaled(history))
        short = bench.results["turn after 500 messages", kind].median("cpu_ms")
        rows.append(_row(bench, name, kind, "after 500", short, _THE_SAME))
    header = ["Work", "Database", "Server", "Process", "Compared with", "Ratio", "Target", "Result"]
    return report.table("CPU of a whole turn with a scripted model", header, rows)


def _row(bench: Bench, name: str, kind: str, other: str, theirs: float, most: float) -> list[str]:
    runs = bench.results[name, kind]
    ours = runs.median("cpu_ms")
    server = "" if kind == SQLITE else f"{runs.median('server_cpu_ms'):.1f} ms"
    figures = [server, f"{ours:.1f} ms", f"{other} {theirs:.1f} ms"]
    return [name, kind, *figures, *report.at_most(ours / theirs, most)]
