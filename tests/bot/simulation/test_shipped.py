import json

import pytest
from typer.testing import CliRunner

from checkback.cli import app
from checkback.simulation.scenario import Scenario
from checkback.testing import simulate
from tests.support.shared import ROOT

SCENARIOS = sorted(ROOT.glob("scenarios/*/*.yml"))
EXAMPLES = sorted(ROOT.glob("examples/*/scenario.yml"))
REMINDER = ROOT / "scenarios/basics/plain-reminder.yml"


def command(*arguments):
    return CliRunner().invoke(app, ["simulate", *map(str, arguments)], catch_exceptions=False)


def test_thirty_scenarios_and_four_examples_are_found():
    assert (len(SCENARIOS) >= 30, len(EXAMPLES)) == (True, 4)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
async def test_a_scenario_can_be_met_by_the_rules_or_by_its_script(path):
    scenario = Scenario.load(path)
    report = await simulate(scenario, model="script" if scenario.script else "rules")
    assert report.expectations
    assert report.passed, str(report)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.parent.name)
def test_an_example_runs_as_it_is(path):
    result = command(path)
    assert result.exit_code == 0, result.output


def test_a_failed_expectation_exits_with_1_and_the_other_files_still_run(tmp_path):
    wrong = tmp_path / "wrong.yml"
    wrong.write_text(REMINDER.read_text().replace("at: 09:30", "at: 09:31"))
    result = command(wrong, REMINDER)
    assert result.exit_code == 1
    assert result.output.endswith(f"1 of 2 scenarios passed.\n  FAILED  {wrong}\n")
    lines = command(wrong, REMINDER, "--json").output.splitlines()
    assert [json.loads(line)["passed"] for line in lines] == [False, True]


def test_a_bad_file_exits_with_2_before_any_runs(tmp_path):
    result = command(REMINDER, tmp_path / "missing.yml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "missing.yml: There is no such file" in result.stderr


async def test_another_process_prints_the_same_with_an_app_and_a_config(processes, tmp_path):
    (tmp_path / "my_bot.py").write_text("from checkback import Bot\nbot = Bot()\n")
    (tmp_path / "my.toml").write_text('database_url = "sqlite:///real.db"\n')
    path = ROOT / "scenarios/basics/two-threads.yml"
    result = await processes.run("simulate", path, "--app", "my_bot:bot", "--config", "my.toml")
    assert result == (0, f"{await simulate(path)}\n\n")
    assert not (tmp_path / "real.db").exists()
