"""`checkback manifest`."""

import sys

import typer


def manifest(
    url: str | None = typer.Option(None, help="The bot's public origin, for HTTP delivery."),
    agent: bool = typer.Option(
        False, "--agent", help="Declare the app an agent, for a status and a stop button."
    ),
) -> None:
    """Print the Slack app's manifest. Without --url it uses Socket Mode."""
    from checkback_channels.slack.manifest import manifest_yaml

    try:
        typer.echo(manifest_yaml(url, agent), nl=False)
    except ValueError as error:
        sys.exit(f"checkback: --url: {error}")
