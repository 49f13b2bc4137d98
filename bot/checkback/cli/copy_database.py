"""`checkback copy-database`."""

import asyncio
import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from checkback.cli.loading import App, Config, Dev, load_bot
from checkback.settings import SettingsError
from checkback.text import counted
from checkback_scheduler import Database, DatabaseRefused, DatabaseUnavailable, copying
from checkback_scheduler.reports import checkup

_SECONDS_BETWEEN_LINES = 1
_AGAIN = "The source is unchanged. Run this again to start over."


def copy_database(
    url: Annotated[str, typer.Argument(help="An empty PostgreSQL database.")],
    dev: Dev = False,
    app: App = None,
    config: Config = None,
) -> None:
    """Copy a stopped bot's SQLite database into an empty PostgreSQL one, and compare the two."""
    source = load_bot(app, config)._assemble(dev=dev).store.database
    try:
        asyncio.run(_copy(source, Database(url, pool_size=1)))
    except DatabaseUnavailable as error:
        raise DatabaseRefused(f"cannot reach the target ({error}). {_AGAIN}") from None
    except (KeyboardInterrupt, asyncio.CancelledError):
        raise DatabaseRefused(f"the copy was interrupted. {_AGAIN}") from None


async def _copy(source: Database, target: Database) -> None:
    if (file := checkup.sqlite_file(source)) is None:
        raise SettingsError(
            "the bot's database is PostgreSQL already. Let CHECKBACK_DATABASE_URL name the "
            "SQLite file until it has been copied."
        )
    if target.is_sqlite:
        raise SettingsError("the target must be PostgreSQL, as in postgresql://user@host/name.")
    if not file.is_file():
        raise SettingsError(f"there is no {file}. Run this in the bot's folder, or see --dev.")
    typer.echo(f"Copying {file} to {checkup.location(target)}")
    if task := asyncio.current_task():
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        copied = await copying.copy_database(file, target, _Lines().report)
    finally:
        await target.close()
    if copied.left_behind:
        typer.echo(f"Not Checkback's, and not copied: {', '.join(copied.left_behind)}.")
    typer.echo(
        f"Copied {counted(copied.rows, 'row')}, and compared each with its source: they match.\n"
        "Set CHECKBACK_DATABASE_URL to the new database before you start the bot. "
        "A bot on the old one would post every follow-up too."
    )


class _Lines:
    """A line as each table is done, and one a second during a long one."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def report(self, step: str, table: str, done: int, total: int) -> None:
        finished = step == "compared" and done == total
        if finished or time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            what = "copied and compared" if finished else f"of {total:,} {step}"
            typer.echo(f"  {table:<24}{done:>11,} {what}")
