"""`checkback policy`."""

import asyncio
import json
from typing import Annotated, Any

import typer

from checkback.bot import Bot
from checkback.cli.loading import ACTOR, App, Config, Dev, opened
from checkback.policy.policy import Policy
from checkback.policy.store import MistakenDestination, PolicyError, ticked_agents
from checkback.settings.built_in_channels import EXAMPLE_SPELLINGS

Names = list[str] | None


def policy(
    enable: Annotated[
        bool | None, typer.Option("--enable/--disable", help="The master switch.")
    ] = None,
    pause: Annotated[
        bool | None, typer.Option("--pause/--resume", help="Hold every unprompted turn.")
    ] = None,
    allow: Annotated[
        Names, typer.Option(help=f"Add a destination, such as {EXAMPLE_SPELLINGS[0]!r}.")
    ] = None,
    disallow: Annotated[Names, typer.Option(help="Remove a destination.")] = None,
    allow_agent: Annotated[Names, typer.Option(help="Add an agent to the allowed ones.")] = None,
    disallow_agent: Annotated[Names, typer.Option(help="Remove an agent.")] = None,
    set_: Annotated[Names, typer.Option("--set", help="Any key, as key=value.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    dev: Dev = False,
    app: App = None,
    config: Config = None,
) -> None:
    """Show the policy, or change it. Running bots follow within two seconds."""
    direct = dict(map(_key_and_value, set_ or ()))
    direct |= {k: v for k, v in (("enabled", enable), ("paused", pause)) if v is not None}

    async def run() -> Policy:
        async with opened(app, config, dev) as bot:
            changes = direct | await _destinations(bot, allow or [], disallow or [])
            changes |= _agents(bot, allow_agent or [], disallow_agent or [])
            if changes:
                version = bot.policy.version
                await bot.policy.update(changes, actor=ACTOR, if_version=version, warn=False)
            for doubt in bot.policy.doubts:
                typer.echo(f"Warning: {doubt}", err=True)
            return bot.policy.current

    try:
        values = asyncio.run(run()).model_dump()
    except MistakenDestination as error:
        hint = "" if app else " If it is on a channel of your own, pass --app."
        raise PolicyError(f"{error}{hint}") from None
    lines = (f"{key} = {json.dumps(value)}" for key, value in values.items())
    typer.echo(json.dumps(values, indent=2) if as_json else "\n".join(lines))


def _key_and_value(setting: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise PolicyError(f"--set takes key=value, as in --set {key}=…")
    try:
        return key, json.loads(text)
    except ValueError:
        if key == "allowedAgentIds" or isinstance(getattr(Policy(), key, None), list):
            return key, [item.strip() for item in text.split(",") if item.strip()]
        return key, text or None


async def _destinations(bot: Bot, allow: list[str], disallow: list[str]) -> dict[str, Any]:
    if not (allow or disallow):
        return {}
    current = bot.policy.current.allowed_destinations
    added = [await bot.policy.resolve(name) for name in allow]
    removed = [await bot.policy.resolve_listed(name) for name in disallow]
    for name in set(removed) - set(current):
        raise PolicyError(f"{name} is not in allowed_destinations: {', '.join(current)}")
    return {"allowed_destinations": [n for n in dict.fromkeys(current + added) if n not in removed]}


def _agents(bot: Bot, allow: list[str], disallow: list[str]) -> dict[str, Any]:
    if not (allow or disallow):
        return {}
    current = bot.policy.current.allowed_agent_ids
    ids = (current or list(bot.runtime.router.agents)) if disallow else current
    for id in set(disallow) - set(ids):
        raise PolicyError(f"{id} is not among the allowed agents: {', '.join(ids)}")
    return dict(ticked_agents([id for id in dict.fromkeys(ids + allow) if id not in disallow]))
