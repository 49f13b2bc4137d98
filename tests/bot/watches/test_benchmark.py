import subprocess
import sys

from tests.support.shared import ROOT


def test_half_an_hour_costs_a_watch_one_turn_and_a_repeat_thirty():
    small = ["--days", str(30 / 1440), "--watches", "3", "--seconds", "0.1"]
    command = [sys.executable, "-m", "benchmarks.watches", *small]
    table = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "| `watch` | 30 | 1 | 1 |" in table
    assert "| `schedule_follow_up` | 30 | 30 | 1 |" in table


def test_a_stream_of_webhooks_wakes_only_the_watches_that_it_merges():
    small = ["--watches", "20", "--rate", "25", "--seconds", "1", "--only", "sqlite"]
    command = [sys.executable, "-m", "benchmarks.events", *small]
    names, _, row = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    found = dict(zip(names.split(" | "), row.split(" | "), strict=True))
    assert (found["Webhooks"], found["Merges"], found["Other turns"]) == ("25", "5", "0")
