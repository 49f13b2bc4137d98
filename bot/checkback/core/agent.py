"""An agent, as users describe one."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from checkback.core.tool import Tool
from checkback.settings import DEFAULT_AGENT


@dataclass(frozen=True)
class Agent:
    """Who answers: a prompt, a model and tools, or your own function. Give it to a `Bot`."""

    id: str = DEFAULT_AGENT
    _: KW_ONLY
    instructions: str = ""
    model: Any = None
    """A model's name or a pydantic-ai model. None takes the settings' model, else the rules."""
    tools: Sequence[Tool | Callable[..., Any] | str] = ("fetch_url",)
    """Functions, or the names of built-in tools. The follow-up tools are never listed here."""
    people_only_tools: Sequence[str] = ()
    """Names of tools that unprompted turns do not get."""
    run: Any = None
    """An async function of a `Turn`, or a pydantic-ai agent, to use in place of `model`."""
    deps: Any = None
    """Passed to the pydantic-ai agent in `run`."""
    approval_tools: Sequence[str] = ()
    """Names of tools that run only once a person has approved the call, those of `run` too."""

    def __post_init__(self) -> None:
        if self.id.split() != [self.id]:
            raise ValueError("an agent's id is one word; its prompt goes in instructions=")
        for name in ("tools", "people_only_tools", "approval_tools"):
            if isinstance(given := getattr(self, name), str | Tool) or callable(given):
                raise TypeError(f"{name} is a list; put even a single one in [brackets]")
        if isinstance(self.run, str):
            raise TypeError("run takes a function or an agent; a model's name goes in model=")
