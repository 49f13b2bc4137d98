"""Which agent answers where."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from checkback.core.agent import Agent
from checkback.settings import Settings
from checkback.text import suggest
from checkback_channels.values import Destination, matches
from checkback_scheduler import channel_name

Route = Callable[[str, str], str | None]
"""Takes a destination and a thread. Gives an agent's id, or None to leave it to the settings."""


class Router:
    """Picks a thread's agent: by the route function, then the routes, then the default."""

    def __init__(
        self, agents: Mapping[str, Agent], default: str, settings: Settings, route: Route | None
    ) -> None:
        self.agents = agents
        self._default = default
        self._routes = settings.routes
        self._route = route
        named = {f"routes[{i}].agent": route.agent for i, route in enumerate(settings.routes)}
        for key, id in {"default_agent": default, **named}.items():
            if id not in agents:
                raise settings.error(key, f"there is no agent {id!r}. {suggest(id, agents)}")

    @property
    def default(self) -> Agent:
        return self.agents[self._default]

    def agent_for(self, destination: Destination, thread: str) -> Agent:
        try:
            chosen = self._route(destination.name, thread) if self._route else None
        except LookupError as error:  # which callers would take for a thread that is gone
            raise RuntimeError("the route function failed") from error
        routed = (r.agent for r in self._routes if _covers(r.destination, destination))
        id = chosen or next(routed, self._default)
        if id not in self.agents:
            raise ValueError(
                f"the route function named no agent: {id!r}. {suggest(id, self.agents)}"
            )
        return self.agents[id]


def _covers(pattern: str, destination: Destination) -> bool:
    """A route may also go by what people call the place: `#eng`, with or without its channel."""
    name = pattern.removeprefix(f"{channel_name(destination.name)}:").casefold()
    by_label = replace(destination, name=(destination.label or "").casefold())
    is_named = name.startswith("#") and matches([name], by_label)
    return is_named or matches([pattern], destination)
