"""`checkback forget`."""

import asyncio
from typing import Annotated

import typer

from checkback.cli.loading import ACTOR, App, Config, Dev, opened
from checkback.settings import SettingsError
from checkback.settings.built_in_channels import EXAMPLE_PERSON, as_person_id


def forget(
    person: Annotated[str, typer.Argument(help=f"As <channel>:<id>, such as {EXAMPLE_PERSON}.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dev: Dev = False,
    app: App = None,
    config: Config = None,
) -> None:
    """Show what is stored about a person, then delete it."""
    if ":" not in person:
        raise SettingsError(f"a person starts with their channel, as in {as_person_id(person)}")

    async def run(dry_run: bool) -> dict[str, int]:
        async with opened(app, config, dev) as bot:
            counts = await bot.forget(person, dry_run=dry_run)
            if not dry_run:
                await bot.runtime.store.log(ACTOR, "forget", person)
            return counts

    typer.echo(f"Stored about {person}:")
    for name, count in asyncio.run(run(dry_run=True)).items():
        typer.echo(f"  {count:>6} {name.replace('_', ' ')}")
    if not yes:
        typer.confirm("Delete all of it? This cannot be undone.", abort=True)
    typer.echo(f"Deleted {sum(asyncio.run(run(dry_run=False)).values())} rows.")
