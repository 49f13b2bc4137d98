"""From settings to agents and channels. Each platform is imported only if it is configured."""

import logging
from collections.abc import Sequence

from checkback.app_threads.setup import app_channel
from checkback.core.agent import Agent
from checkback.core.wake import OnDue
from checkback.fetch.guard import is_on_loopback
from checkback.messaging.running_channels import RunningChannels
from checkback.settings import DEFAULT_AGENT, Settings, SettingsError
from checkback_channels.protocol import Channel
from checkback_channels.web import WebChannel
from checkback_scheduler import Clock

log = logging.getLogger("checkback")


def collect_agents(given: Sequence[Agent], settings: Settings) -> tuple[dict[str, Agent], str]:
    """Every agent by id, and the default one's id."""
    agents: dict[str, Agent] = {}
    for agent in [*given, *(Agent(**described.model_dump()) for described in settings.agents)]:
        if agent.id in agents:
            raise settings.error("agents", f"two agents have the id {agent.id!r}. Rename one.")
        agents[agent.id] = agent
    default = settings.default_agent
    if default == DEFAULT_AGENT and default not in agents:
        if given:
            return agents, given[0].id
        agents = {DEFAULT_AGENT: Agent(), **agents}
    return agents, default


def collect_channels(given: Sequence[Channel], settings: Settings, live: bool) -> RunningChannels:
    """Unless `live`, only platforms on loopback start, so a laptop takes no real events."""
    channels = RunningChannels({channel.name: channel for channel in [WebChannel(), *given]})
    for section in settings.channel_settings:
        name = section.channel_name
        if not section.has_credentials or name in channels:
            continue
        if not _may_start(name, section.remote_url, live):
            continue
        try:
            channels[name] = _beside(section.build(), given if section.name_was_free else ())
        except ValueError as error:
            if not (section.name_was_free and given):
                raise SettingsError(f"{name}: {error}") from None
            # Its variables may be meant for one of the program's own channels.
            log.warning("the built-in %s channel is not started: %s", name, str(error))
    return channels


def _beside(built_in: Channel, others: Sequence[Channel]) -> Channel:
    for other in others:
        if taken := other.webhooks().keys() & built_in.webhooks().keys():
            raise ValueError(f"the channel {other.name} takes {', '.join(taken)}.")
    return built_in


def add_app_channel(
    channels: RunningChannels, on_due: OnDue | None, settings: Settings, clock: Clock, live: bool
) -> None:
    if (channel := app_channel(on_due, settings, clock)) is None:
        return
    if channel.name in channels:
        raise SettingsError(
            f"on_due and callback.url take the threads named {channel.name}:…, and the bot has a "
            "channel of its own with that name. Rename it."
        )
    if on_due or _may_start("the callback", settings.callback.url, live):
        channels[channel.name] = channel


def _may_start(name: str, url: str | None, live: bool) -> bool:
    if not (allowed := live or is_on_loopback(url)):
        log.warning("%s is configured, but `dev` starts it only with --live", name)
    return allowed
