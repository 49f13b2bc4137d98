"""Fresh databases, and a process of its own for every run."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.speed.workload import Workload
from tests.support.postgresql import Cluster

DATABASES = SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
ROOT = Path(__file__).parents[2]
_LONGEST_RUN_SECONDS = 600


def clean_environment() -> dict[str, str]:
    """Without the operator's own settings, so that no run reaches a real service.

    Bytecode is cached, as it is for an installed package.
    """
    own = ("CHECKBACK_", "SLACK_", "LINEAR_", "WHATSAPP_", "DBOS", "PG", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    path = os.pathsep.join(filter(None, [kept.get("PYTHONPATH"), str(ROOT)]))
    return kept | {
        "PYTHONPATH": path,
        "PYDANTIC_AI_NO_BANNER": "1",
        "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    }


def percentile_99(values: list[float]) -> float:
    return quantiles(values, n=100, method="inclusive")[-1]


class Runs(list[dict[str, Any]]):
    """The results of one contender on one workload."""

    def median(self, *figures: str) -> float:
        return median(sum(run[figure] for figure in figures) for run in self)

    @property
    def all_cpu_ms(self) -> float:
        return self.median("cpu_ms", "server_cpu_ms")

    @property
    def lateness_ms(self) -> list[float]:
        return [late for run in self for late in run["lateness_ms"]]


class Bench:
    def __init__(self, folder: Path, cluster: Cluster, scale: float) -> None:
        self.folder = folder
        self.results: dict[tuple[str, ...], Runs] = defaultdict(Runs)
        self.environment = clean_environment()
        """For servers."""
        self._cluster = cluster
        self._scale = scale
        self._numbers = itertools.count()
        self._server_pid = int((cluster.folder / "data/postmaster.pid").read_text().split()[0])

    def on_release(self, commit: str, share: float) -> "Bench":
        """For a share of the work. Its servers run that commit with today's libraries."""
        other = Bench(Path(tempfile.mkdtemp(dir=self.folder)), self._cluster, self._scale * share)
        folders = ["bot", "channels", "scheduler"]
        packed = subprocess.check_output(["git", "archive", commit, *folders], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=packed, cwd=other.folder, check=True)
        path = [*(str(other.folder / name) for name in folders), self.environment["PYTHONPATH"]]
        other.environment["PYTHONPATH"] = os.pathsep.join(path)
        return other

    def scaled(self, count: int) -> int:
        return max(round(count * self._scale), 4)

    def new_database(self, kind: str) -> str:
        if kind == POSTGRESQL:
            return self._cluster.new_database()
        return f"sqlite:///{self.folder}/{next(self._numbers)}.db"

    def run(
        self,
        name: str,
        contender: str,
        kind: str,
        jobs: int,
        threads: int,
        per_second: float | None = None,
        url: str | None = None,
        **options: Any,
    ) -> None:
        """Adds to `results[name, kind]`."""
        print(f"{name} on {kind}", file=sys.stderr, flush=True)
        server = self._server_pid if kind == POSTGRESQL else None
        sizes = self.scaled(jobs), self.scaled(threads)
        workload = Workload(url or self.new_database(kind), *sizes, per_second, server, options)
        module = f"benchmarks.speed.contenders.{contender}"
        result = self.folder / "result.json"
        subprocess.check_call(
            [sys.executable, "-m", module, json.dumps(asdict(workload)), result],
            cwd=self.folder,
            env=clean_environment(),
            timeout=_LONGEST_RUN_SECONDS,
        )
        self.results[name, kind].append(json.loads(result.read_text()))
        if kind == POSTGRESQL and url is None:  # or its vacuum would run during the next one
            address = ["-h", "127.0.0.1", "-p", str(self._cluster.port), "-U", "postgres"]
            self._cluster.run("dropdb", *address, "--force", workload.url.rpartition("/")[2])
