"""Measure Checkback's speed, and print the tables of docs/performance.md."""

import argparse
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.speed import caching, pages, queues, rush, serving, turns
from benchmarks.speed.bench import ROOT, Bench, clean_environment
from tests.support.postgresql import Cluster


def script(name: str, *arguments: str) -> Callable[[Bench], str]:
    """A benchmark that stands alone, and prints its own figures."""

    def run(_: Bench) -> str:
        # By way of a shell, since a child's peak memory starts at its parent's.
        shell = ["sh", "-c", '"$@"; exit $?', "sh"]
        command = [*shell, sys.executable, "-m", f"benchmarks.{name}", *arguments]
        done = subprocess.run(
            command, cwd=ROOT, env=clean_environment(), stdout=subprocess.PIPE, text=True
        )
        output = done.stdout.strip("\n")
        output = output if "|---" in output else f"```\n{output}\n```"
        if done.returncode:
            raise RuntimeError(f"it exited with {done.returncode}, after:\n{output}")
        return f"### {name.capitalize()}\n\n{output}\n"

    return run


PARTS = {
    "burst": queues.burst,
    "lateness": queues.lateness,
    "million": queues.million,
    "turns": turns.turns,
    "webhooks": serving.webhooks,
    "idle": serving.idle,
    "rush": rush.rush,
    "limited": rush.limited,
    "fairness": rush.fairness,
    "replicas": rush.replicas,
    "growth": rush.growth,
    "pages": pages.pages,
    "more-pages": pages.ten_times_the_pages,
    "caching": caching.caching,
    "watches": script("watches", "--seconds", "60", "--days", "1"),
    "events": script("events", "--watches", "1000", "--seconds", "20"),
    "simulator": script("simulator", "--rounds", "5"),
    "console": script("console"),
}
# `growth` takes most of an hour, so it runs only when named.
USUAL_PARTS = [name for name in PARTS if name != "growth"]
# The share of its size at which a part also runs on a release, which may be ten times slower.
ON_A_RELEASE = {"rush": 0.1, "limited": 0.1, "fairness": 0.1, "replicas": 0.2}
ON_A_RELEASE |= {"pages": 1, "caching": 0.2}


def machine() -> str:
    server = subprocess.check_output([Cluster.programs() / "postgres", "-V"], text=True).split()[2]
    peers = ", ".join(f"{name} {version(name)}" for name in ("dbos", "procrastinate", "pgqueuer"))
    return (
        f"{os.cpu_count()} cores ({processor()}), {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, PostgreSQL {server}; {peers}.\n"
    )


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    choices = f"some of: {', '.join(PARTS)} (default: all but growth)"
    parser.add_argument("parts", nargs="*", help=choices)
    parser.add_argument("--scale", type=float, default=1, help="0.1 makes the work a tenth")
    parser.add_argument(
        "--release", metavar="COMMIT", help=f"also run on it: {', '.join(ON_A_RELEASE)}"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if not 0 < arguments.scale <= 1:
        parser.error("--scale must be above 0 and at most 1")
    if Cluster.programs() is None:
        parser.error("PostgreSQL's server programs are not installed (initdb is missing)")
    return arguments


def main() -> None:
    arguments, failed = parse_arguments(), []
    print(machine(), flush=True)
    with tempfile.TemporaryDirectory() as folder, Cluster(durable=True) as cluster:
        bench = Bench(Path(folder), cluster, arguments.scale)
        for name in arguments.parts or USUAL_PARTS:
            start = time.perf_counter()
            try:
                print(PARTS[name](bench), flush=True)
                if arguments.release and name in ON_A_RELEASE:
                    older = bench.on_release(arguments.release, ON_A_RELEASE[name])
                    print(f"With {arguments.release}:\n\n{PARTS[name](older)}", flush=True)
            except (subprocess.SubprocessError, RuntimeError) as error:
                failed.append(f"{name} failed: {error}")
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    sys.exit("\n".join(failed) or None)


if __name__ == "__main__":
    main()
