"""`checkback follow-ups list|show|cancel|keep`."""

import asyncio
import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

import typer

from checkback.bot import Bot
from checkback.cli.follow_ups import text
from checkback.cli.loading import ACTOR, App, Config, Dev, opened
from checkback.monitoring import privacy, views
from checkback.proactivity.requester import Requester
from checkback.settings import SettingsError
from checkback.settings.built_in_channels import EXAMPLE_PERSON
from checkback.text import printable
from checkback_scheduler import storable
from checkback_scheduler.reports.search import Filter, Listed, search
from checkback_scheduler.reports.story import Story, story

commands = typer.Typer(help="List, inspect and change follow-ups.", no_args_is_help=True)

Status = Literal[
    "active", "all", "pending", "running", "held", "done", "cancelled", "blocked", "failed"
]
Id = Annotated[str, typer.Argument(help="The follow-up's id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Reveal = Annotated[
    bool, typer.Option("--reveal", help="Show private text, as from DMs. This is logged.")
]


@commands.command("list")
def list_(
    status: Annotated[Status, typer.Option(help="active is pending, running or held.")] = "active",
    thread: Annotated[str, typer.Option(help="Only this thread's.")] = "",
    person: Annotated[str, typer.Option(help=f"Only this person's, as {EXAMPLE_PERSON}.")] = "",
    agent: Annotated[str, typer.Option(help="Only this agent's.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="The most to print.")] = 50,
    reveal: Reveal = False,
    as_json: AsJson = False,
    dev: Dev = False,
    app: App = None,
    config: Config = None,
) -> None:
    """Active follow-ups, soonest first. With a finished status or `all`, latest first."""
    wanted = Filter(
        "" if status == "all" else status,
        agent=storable(agent),
        person=storable(person),
        thread=storable(thread),
    )

    async def run() -> None:
        async with opened(app, config, dev) as bot:
            found = await search(bot.runtime.store.database, wanted, limit + 1)
            rows, more = found[:limit], len(found) > limit
            if reveal:
                await _log_reveals(bot, rows)
            else:
                rows = privacy.screen_list(rows)
            page = {"items": [views.summary(r.follow_up, r.thread) for r in rows], "more": more}
            _print(page, as_json, text.table(rows, more, bot.runtime.zone))

    asyncio.run(run())


@commands.command()
def show(
    id: Id,
    reveal: Reveal = False,
    as_json: AsJson = False,
    dev: Dev = False,
    app: App = None,
    config: Config = None,
) -> None:
    """One follow-up's story: who asked, its turns and posts, and what it cost."""

    async def run() -> None:
        async with opened(app, config, dev) as bot:
            found = await _find(bot, id)
            if reveal:
                await _log_reveals(bot, [found])
            else:
                found = privacy.screen_story(found)
            link = bot.runtime.channels.link(found.thread.id)
            link = link if link and "://" in link else None  # the web chat's is relative to a page
            _print(views.whole(found, link), as_json, text.story(found, link, bot.runtime.zone))

    asyncio.run(run())


@commands.command()
def cancel(
    id: Id, as_json: AsJson = False, dev: Dev = False, app: App = None, config: Config = None
) -> None:
    """Cancel a follow-up, with any post of its own that is not sent yet."""

    async def run() -> None:
        async with opened(app, config, dev) as bot:
            item = (await _find(bot, id)).follow_up
            cancelled = await bot.runtime.follow_ups(Requester(ACTOR, "admin")).cancel(item.id)
            after = privacy.screen_story(await _find(bot, id))
            if after.follow_up.status != "cancelled":
                raise SettingsError(f"{item.id} has already ended: {after.follow_up.status}.")
            said = f"Cancelled {item.id}." if cancelled else f"{item.id} was already cancelled."
            _print(views.summary(after.follow_up, after.thread), as_json, [said])

    asyncio.run(run())


@commands.command()
def keep(id: Id, dev: Dev = False, app: App = None, config: Config = None) -> None:
    """Make a repeat standing, so that it has no horizon."""

    async def run() -> None:
        async with opened(app, config, dev) as bot:
            item = (await _find(bot, id)).follow_up
            try:
                await bot.runtime.follow_ups(Requester(ACTOR, "admin")).keep(item.id)
            except ValueError as error:
                raise SettingsError(str(error)) from None
            typer.echo(f"{item.id} is standing.")

    asyncio.run(run())


async def _find(bot: Bot, id: str) -> Story:
    if found := await story(bot.runtime.store.database, storable(id).strip().lower()):
        return found
    hint = "" if bot.runtime.dev else " For those of `checkback dev`, add --dev."
    raise SettingsError(f"there is no follow-up {id[:60]!r}.{hint}")


async def _log_reveals(bot: Bot, shown: Iterable[Listed | Story]) -> None:
    """Before printing, so that nothing is revealed unlogged."""
    for row in shown:
        if row.thread.confidential:
            await bot.runtime.store.log(ACTOR, "reveal", row.follow_up.id)


def _print(document: Mapping[str, Any], as_json: bool, lines: Iterable[str]) -> None:
    if as_json:
        typer.echo(json.dumps(document, indent=2, default=_rfc3339))
    else:
        typer.echo("\n".join(map(printable, lines)))


def _rfc3339(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
