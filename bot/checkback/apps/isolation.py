"""A copy of a bot for a test or a simulation, which reaches none of the original's platforms."""

from collections.abc import Callable, Sequence
from typing import Any

from checkback.bot import Bot
from checkback.core.agent import Agent
from checkback.fetch.guard import is_on_loopback
from checkback.settings import Settings
from checkback.settings.built_in_channels import ChannelSections
from checkback.settings.declared import CallbackSettings
from checkback.startup.assembly import collect_agents
from checkback_channels.protocol import Channel
from checkback_scheduler import Clock


def isolated_copy(
    bot: Bot,
    channels: Sequence[Channel],
    clock: Clock,
    adapt: Callable[[Agent], Agent],
    **changed_settings: Any,
) -> Bot:
    """It has only these channels, and each agent, from code or settings, as `adapt` returns it."""
    settings = bot.settings or Settings()
    agents, default = collect_agents(bot.agents, settings)
    isolated = {**dict(ChannelSections()), "agents": [], "default_agent": default}
    if not is_on_loopback(settings.callback.url):
        isolated["callback"] = CallbackSettings()
    return Bot(
        [adapt(agent) for agent in agents.values()],
        channels=channels,
        checks=bot.checks,
        route=bot.route,
        settings=settings.model_copy(update=isolated | changed_settings),
        clock=clock,
        on_due=bot.on_due,
    )
