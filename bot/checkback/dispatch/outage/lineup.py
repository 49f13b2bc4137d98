"""Which model each agent asks now: its own, the fallback, or none."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from checkback.core.agent import Agent
from checkback.core.outage import OnModel
from checkback.core.turn import AgentFunction
from checkback.dispatch.outage.health import ModelHealth, Watchers
from checkback.settings import Settings
from checkback_scheduler import ModelState


@dataclass(frozen=True)
class Choice:
    """An agent on one model."""

    run: OnModel
    health: ModelHealth


class Lineup:
    """A bot's agent functions, and the health of the models behind them."""

    def __init__(
        self,
        agents: Mapping[str, Agent],
        function_of: Callable[[Agent], AgentFunction],
        settings: Settings,
        watchers: Watchers,
    ) -> None:
        self.functions: dict[str, AgentFunction] = {}
        self.models: dict[str, ModelHealth] = {}
        self._choices: dict[str, list[Choice]] = {}
        self._ids_of_objects: dict[int, str] = {}
        self._settings = settings
        self._watchers = watchers
        for name, agent in agents.items():
            function = self.functions[name] = function_of(agent)
            choices = self._choices[name] = []
            if isinstance(function, OnModel):
                given = agent.model or getattr(agent.run, "model", None) or settings.model
                choices.append(self._choice(name, function, given))
                if (fallback := settings.fallback_model) and fallback != given:
                    spare = cast(OnModel, function_of(replace(agent, model=fallback)))
                    choices.append(self._choice(name, spare, fallback))

    async def choose(self, agent: str) -> Choice | ModelState | None:
        """The outage, if all its models are down. None for an agent without one.

        An outage that this process has not heard of stops the turn at its first request.
        """
        choices = self._choices[agent]
        for choice in choices:
            if not (choice.health.last_seen.down and (await choice.health.read()).down):
                return choice
        return choices[0].health.last_seen if choices else None

    async def probe_now(self, agent: str) -> None:
        """Each of its models, unless that has asked to be left alone."""
        for choice in self._choices[agent]:
            state = choice.health.last_seen
            if not state.seconds_to_wait(self._watchers.store.clock.now()):
                await choice.health.probe_now(state, state.cause)

    async def look_after(self, id: str) -> None:
        """What the worker calls when a model's probe is due."""
        if id in self.models:
            await self.models[id].look_after()
        else:  # the settings have changed, so its work now goes to another model
            await self._watchers.store.models.release_work()
            await self._watchers.store.models.change(id, lambda _: ModelState(id))

    def _choice(self, agent: str, function: OnModel, given: Any) -> Choice:
        """Two model objects with one name may have different servers or keys."""
        name = given
        if not isinstance(given, str):
            name = self._ids_of_objects.setdefault(id(given), f"{function.model_name} of {agent}")
        if name not in self.models:
            seconds = self._settings.model_timeout_seconds
            self.models[name] = ModelHealth(name, function, self._watchers, seconds)
        return Choice(function, self.models[name])
