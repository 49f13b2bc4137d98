"""Finding the bot that a command is about."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from checkback.apps.importing import NoSuchBot, import_bot
from checkback.bot import Bot
from checkback.runtime import Runtime
from checkback.settings import DEFAULT_FILE, ENVIRONMENT, Settings, SettingsError, variables_beside

ACTOR = "command line"
"""Who the audit log says did it."""

Config = Annotated[
    Path | None, typer.Option(help="The settings file.", show_default="checkback.toml")
]
App = Annotated[str | None, typer.Option(help="Your own Bot, as module:name.")]
Dev = Annotated[bool, typer.Option("--dev", help="Use the database of `checkback dev`.")]


def load_bot(target: str | None, config: Path | None) -> Bot:
    _export_other_variables(config or DEFAULT_FILE)
    return with_settings(_import_bot(target) if target else Bot(), config)


def with_settings(bot: Bot, config: Path | None) -> Bot:
    if config or bot.settings is None:
        bot.settings = Settings.load(config)
    return bot


@asynccontextmanager
async def opened(target: str | None, config: Path | None, dev: bool) -> AsyncIterator[Bot]:
    """A bot with its database open, that takes no events and runs no turns."""
    bot = load_bot(target, config)
    runtime = bot._assemble(dev=dev)
    point_to_dev(runtime)
    try:
        await runtime.store.open()
        await runtime.housekeeping.follow_shared_state()
        async with _as_one_request(runtime):
            yield bot
    finally:
        await bot.stop()


def point_to_dev(runtime: Runtime) -> None:
    if not (runtime.dev or runtime.settings.database_url) and Path("checkback-dev.db").exists():
        typer.echo("Using the database of `serve`. For that of `dev`, see --dev.", err=True)


@asynccontextmanager
async def _as_one_request(runtime: Runtime) -> AsyncIterator[None]:
    """A change asks for a tick at once: a command has no worker to tell when work is next due."""

    async def now() -> datetime:
        return runtime.clock.now()

    if runtime.requests:
        runtime.requests.begin(now)
    async with runtime.requests.one() if runtime.requests else nullcontext():
        yield


def _export_other_variables(config: Path) -> None:
    """Providers' keys, and the `${NAME}`s of checks, are looked up in the environment itself."""
    for name, value in variables_beside(config).items():
        if name not in ENVIRONMENT and "=" not in name and not os.environ.get(name):
            os.environ[name] = value


def _import_bot(target: str) -> Bot:
    try:
        return import_bot(target, Path())
    except NoSuchBot as error:
        raise SettingsError(str(error)) from None
