"""A copy of a bot that can reach nothing but the simulated world, and its model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from checkback.agent import Agent
from checkback.assembly import collect_agents
from checkback.bot import Bot
from checkback.settings import LinearSettings, Settings, SlackSettings, WorkerSettings
from checkback.simulation.scenario import ModelChoice, Scenario
from checkback.simulation.script import scripted_model
from checkback.simulation.timeline import label_of
from checkback.simulation.world import World, WorldFetcher
from checkback.text import suggest
from checkback.tools.tool import Tool, tool
from checkback_channels.protocol import Channel
from checkback_channels.values import Absent, Delivered, Destination, Post
from checkback_scheduler.clock import Clock
from checkback_scheduler.scratch import ScratchDatabase

# One job at a time keeps the order the same. Nobody renews leases, and nobody else takes them.
_ONE_AT_A_TIME = WorkerSettings(
    people_slots=1, unprompted_slots=1, send_slots=1, check_slots=1, lease_seconds=86_400
)


class SimulatedChannel(Channel):
    def __init__(
        self, name: str, destinations: Mapping[str, str], on_post: Callable[[Post], None]
    ) -> None:
        self.name = name
        self._destinations = destinations
        self._on_post = on_post

    async def destination(self, thread: str) -> Destination:
        return Destination(self._destinations.get(label_of(thread), self.name))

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
    agents, default = collect_agents(bot.agents, settings)
    cast = _Cast(scenario, choice, world)
    staged = [cast.staged(agent) for agent in agents.values()]
    cast.check_real_tools()
    destinations = scenario.destinations
    names = dict.fromkeys(["web", *(name.partition(":")[0] for name in destinations.values())])
    copy = Bot(
        staged,
        channels=[SimulatedChannel(name, destinations, on_post) for name in names],
        route=bot.route,
        settings=_isolated(settings, scenario, choice, default),
        clock=clock,
    )
    copy._assemble(database=ScratchDatabase()).fetcher = WorldFetcher(world)
    return copy


def _isolated(
    settings: Settings, scenario: Scenario, choice: ModelChoice, default_agent: str
) -> Settings:
    changes: dict[str, Any] = {
        "timezone": scenario.timezone,
        "default_agent": default_agent,
        "agents": [],
        "alerts_thread": None,
        "slack": SlackSettings(),
        "linear": LinearSettings(),
        "worker": _ONE_AT_A_TIME,
    }
    if choice != "configured":
        changes |= {"model": None, "model_base_url": None}
    if scenario.script_price:
        changes["prices"] = settings.prices | {"script": scenario.script_price}
    return settings.model_copy(update=changes)


class _Cast:
    """Gives each agent the chosen model, and stand-ins for its tools."""

    def __init__(self, scenario: Scenario, choice: ModelChoice, world: World) -> None:
        if choice == "script" and not scenario.script:
            raise scenario.error("script", "There is none. Add one, or choose another model.")
        self._scenario = scenario
        self._choice = choice
        self._world = world
        self._script = scripted_model(scenario.script) if choice == "script" else None
        self._own_tools: set[str] = set()

    def staged(self, agent: Agent) -> Agent:
        own = [t if isinstance(t, Tool | str) else tool(t) for t in agent.tools]
        tools = {_name(item): self._safe(item) for item in own}
        if agent.run is not None and not callable(agent.run):
            agent, specs = self._confined(agent)
            tools |= {spec.name: self._world.stand_in(spec) for spec in specs}
        tools |= {item.name: self._world.described(item) for item in self._scenario.tools}
        agent = replace(agent, tools=list(tools.values()))
        if self._choice == "rules":
            return replace(agent, model=None, run=None)
        if self._choice == "script":
            return replace(
                agent, model=self._script, run=None if callable(agent.run) else agent.run
            )
        return agent

    def check_real_tools(self) -> None:
        for name in self._scenario.real_tools:
            if name not in self._own_tools:
                hint = suggest(name, self._own_tools)
                raise self._scenario.error("real_tools", f"The bot has no tool {name!r}. {hint}")

    def _safe(self, item: Tool | str) -> Tool | str:
        if isinstance(item, str):  # built in, and reads through the world's fetcher
            return item
        self._own_tools.add(item.name)
        return item if item.name in self._scenario.real_tools else self._world.in_place_of(item)

    def _confined(self, agent: Agent) -> tuple[Agent, list[Any]]:
        from checkback.agents.confined import ConfinedAgent

        confined = ConfinedAgent(agent.run, keep=self._scenario.real_tools)
        self._own_tools |= confined.tool_names
        return replace(agent, run=confined), confined.withheld


def _name(item: Tool | str) -> str:
    return item if isinstance(item, str) else item.name
