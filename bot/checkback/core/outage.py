"""What an agent on a model and the handling of outages know of each other."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from checkback.core.turn import Reply, Turn, Usage


@dataclass(frozen=True)
class Fault:
    """A failed request that may be the model's fault and not the input's."""

    kind: Literal["unavailable", "rate_limit", "quota"]
    cause: str
    """For admins. It has nothing that the provider wrote, which can quote a prompt or a key."""
    retry_after: float = 0


TOO_LITTLE_CREDIT = "its credit does not cover a whole answer"
"""A cause. A probe must then ask for the usual output limit, or the last cent would let it pass."""


class RequestGuard(Protocol):
    """Stands between one turn and its model."""

    def request(self) -> AbstractAsyncContextManager[None]:
        """Make each request inside this. Entering raises if the model may not be asked now."""

    def failed(self, fault: Fault) -> None:
        """Call inside `request`."""

    async def try_again(self) -> bool:
        """After a failed request: whether to send it again, rather than end the turn."""


@runtime_checkable
class OnModel(Protocol):
    """An agent function that asks a model."""

    @property
    def model_name(self) -> str: ...

    @property
    def ping_estimate(self) -> Usage:
        """What a probe is booked at if its answer is not waited for."""

    async def __call__(self, turn: Turn, guard: RequestGuard | None = None) -> Reply: ...

    async def ping(self, seconds: float, usual_limit: bool = False) -> tuple[Fault | None, Usage]:
        """Send the model a tiny fixed request. Returns what went wrong, and what it cost."""
