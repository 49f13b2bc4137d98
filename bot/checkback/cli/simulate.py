"""`checkback simulate`."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from checkback.cli.loading import App, Config, load_bot, with_settings
from checkback.settings import SettingsError
from checkback.settings.files import FileError

_CANNOT_RUN = 2


def simulate(
    scenarios: Annotated[list[Path], typer.Argument(help="Scenario files, in YAML.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each scenario.")
    ] = False,
    model: Annotated[
        Literal["configured", "rules", "script"] | None,
        typer.Option(help="Who answers, in place of the scenario's choice."),
    ] = None,
    app: App = None,
    config: Config = None,
) -> None:
    """Live through scenarios on a frozen clock. Exits with 1 if an expectation fails."""
    from checkback.simulation import simulator
    from checkback.simulation.scenario import Scenario

    async def failures() -> list[Path]:
        failed = []
        # A mistake in the last file should show before the first has spent any money.
        for scenario in [Scenario.load(path) for path in scenarios]:
            bot = (
                load_bot(app, config) if app else with_settings(simulator.bot_of(scenario), config)
            )
            report = await simulator.simulate(scenario, bot, model=model)
            line = {"file": str(scenario.file), **report.as_json()}
            typer.echo(json.dumps(line) if as_json else f"{report}\n")
            failed += [] if report.passed else [scenario.file]
        return failed

    try:
        failed = asyncio.run(failures())
    except (FileError, SettingsError) as error:
        typer.echo(f"checkback: {error}", err=True)
        raise typer.Exit(_CANNOT_RUN) from None
    if len(scenarios) > 1 and not as_json:
        typer.echo(f"{len(scenarios) - len(failed)} of {len(scenarios)} scenarios passed.")
        for path in failed:
            typer.echo(f"  FAILED  {path}")
    raise typer.Exit(1 if failed else 0)
