import os

from tests.support.forking import fork
from tests.support.shared import ROOT


async def printed_by(benchmark, options, log):
    process = await fork(options, ROOT, dict(os.environ), log, f"benchmarks.{benchmark}")
    try:
        output, _ = await process.communicate(b"")
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0, log.read_text()
    return output.decode()


async def test_half_an_hour_costs_a_watch_one_turn_and_a_repeat_thirty(tmp_path):
    small = ["--days", str(30 / 1440), "--watches", "3", "--seconds", "0.1"]
    table = await printed_by("watches", small, tmp_path / "errors")
    assert "| `watch` | 30 | 1 | 1 |" in table
    assert "| `schedule_follow_up` | 30 | 30 | 1 |" in table


async def test_a_stream_of_webhooks_wakes_only_the_watches_that_it_merges(tmp_path):
    small = ["--watches", "20", "--rate", "25", "--seconds", "1", "--only", "sqlite"]
    table = await printed_by("events", small, tmp_path / "errors")
    names, _, row = table.splitlines()
    found = dict(zip(names.split(" | "), row.split(" | "), strict=True))
    assert (found["Webhooks"], found["Merges"], found["Other turns"]) == ("25", "5", "0")
