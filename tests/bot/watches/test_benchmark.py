import os

from tests.support.forking import fork
from tests.support.shared import ROOT


async def printed_by(benchmark, *options):
    process = await fork(options, ROOT, dict(os.environ), module=f"benchmarks.{benchmark}")
    try:
        output, _ = await process.communicate(b"")
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0, output
    return output.decode()


async def test_half_an_hour_costs_a_watch_one_turn_and_a_repeat_thirty():
    small = ["--days", str(30 / 1440), "--watches", "3", "--seconds", "0.1"]
    table = await printed_by("watches", *small)
    assert "| `watch` | 30 | 1 | 1 |" in table
    assert "| `schedule_follow_up` | 30 | 30 | 1 |" in table


async def test_a_stream_of_webhooks_wakes_only_the_watches_that_it_merges():
    small = ["--watches", "20", "--rate", "25", "--seconds", "1", "--only", "sqlite"]
    table = await printed_by("events", *small)
    names, row = [line for line in table.splitlines() if line.startswith("| ")]
    found = dict(zip(names.split(" | "), row.split(" | "), strict=True))
    assert (found["Webhooks"], found["Merges"], found["Other turns"]) == ("25", "5", "0")
