"""A copy of a bot that can reach nothing but the simulated world, and its model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from checkback.apps.isolation import isolated_copy
from checkback.bot import Bot
from checkback.settings import Settings, WorkerSettings
from checkback.settings.declared import EventSettings
from checkback.simulation.agents import SimulatedAgents
from checkback.simulation.scenario import ModelChoice, Scenario
from checkback.simulation.timeline import label_of
from checkback.simulation.world import World, WorldFetcher
from checkback.watches.checks.check import Check
from checkback_channels.files import File
from checkback_channels.posts import Absent, Delivered, Post
from checkback_channels.protocol import Channel
from checkback_channels.values import Destination, Profile
from checkback_channels.windows import Template
from checkback_scheduler import Clock, channel_name, new_id
from checkback_scheduler.testing import ScratchDatabase

# One job at a time keeps the order the same. Nobody renews leases, and nobody else takes them.
_ONE_AT_A_TIME = WorkerSettings(
    people_slots=1, unprompted_slots=1, send_slots=1, check_slots=1, lease_seconds=86_400
)


class SimulatedChannel(Channel):
    """Stands in for a platform. It hands each post to the timeline."""

    def __init__(
        self, name: str, scenario: Scenario, clock: Clock, on_post: Callable[[Post], None]
    ) -> None:
        self.name = name
        self._clock = clock
        self._leavers = scenario.leavers
        self._files: dict[str, bytes] = {}
        self.open_to_anyone = name in scenario.open_to_anyone
        self._destinations = scenario.destinations
        self._windows = {label: each.window for label, each in scenario.reply_windows.items()}
        self._on_post = on_post

    async def destination(self, thread: str) -> Destination:
        return Destination(self._destinations.get(label_of(thread), self.name))

    async def profile(self, person: str) -> Profile:
        leaves = self._leavers.get(label_of(person))
        return Profile(active=leaves is None or self._clock.now() < leaves)

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        return self._files[file.source]

    def upload(self, name: str, text: str) -> File:
        source = new_id()
        self._files[source] = text.encode()
        return File(name, source, size=len(self._files[source]))

    def closes_at(self, thread: str, wrote_at: datetime | None) -> datetime | None:
        window = self._windows.get(label_of(thread))
        return window.closes_at(wrote_at) if window else None

    async def templates(self, thread: str) -> Sequence[Template]:
        return self._windows[label_of(thread)].templates

    async def send(self, post: Post) -> Delivered:
        self._on_post(post)
        return Delivered(post.id)

    async def reconcile(self, post: Post) -> Absent:
        return Absent()


def staged_copy(
    bot: Bot,
    scenario: Scenario,
    choice: ModelChoice,
    world: World,
    clock: Clock,
    on_post: Callable[[Post], None],
) -> Bot:
    settings = bot.settings or Settings()
    agents = SimulatedAgents(scenario, choice, world, settings)
    destinations = scenario.destinations
    names = dict.fromkeys(["web", *map(channel_name, destinations.values())])
    channels = [SimulatedChannel(name, scenario, clock, on_post) for name in names]
    changed = _changed_settings(settings, scenario, choice)
    copy = isolated_copy(bot, channels, clock, agents.staged, **changed)
    agents.check_real_tools()
    runtime = copy._assemble(database=ScratchDatabase(), fetcher=WorldFetcher(world))
    _stand_in_for_checks(runtime.checks.checks, scenario, world)
    return copy


def _stand_in_for_checks(checks: dict[str, Check], scenario: Scenario, world: World) -> None:
    for name, check in checks.items():
        checks[name] = replace(check, run=world.check(name))
    for name, description in scenario.checks.items():
        checks.setdefault(name, Check(name, description, world.check(name)))


def _events(settings: Settings, scenario: Scenario) -> list[EventSettings]:
    """The settings' own keep their destinations. The scenario's may be watched anywhere."""
    declared = {event.name for event in settings.events}
    emitted = {trigger.emit: "" for trigger in scenario.triggers if trigger.emit}
    return settings.events + [
        EventSettings(name=name, description=description, destinations=["*"])
        for name, description in (emitted | scenario.events).items()
        if name not in declared
    ]


def _changed_settings(
    settings: Settings, scenario: Scenario, choice: ModelChoice
) -> dict[str, Any]:
    changes: dict[str, Any] = {
        "timezone": scenario.timezone,
        "alerts_thread": None,
        "events": _events(settings, scenario),
        "mcp_servers": [],
        "worker": _ONE_AT_A_TIME,
    }
    if choice != "configured":
        changes |= {"model": None, "fallback_model": None, "model_base_url": None}
    if scenario.script_price:
        changes["prices"] = settings.prices | {"script": scenario.script_price}
    return changes
