"""What a tool knows about the turn that calls it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from checkback.core.records import Records
from checkback_scheduler import FollowUp

Refusal = Literal[
    "too_many_for_thread",
    "too_many_for_person",
    "too_many_for_agent",
    "unknown_thread",
    "unknown_person",
    "destination_not_allowed",
]


@dataclass(frozen=True)
class AddResult:
    """The answer to adding a follow-up: the new one, the one that has its key, or a refusal."""

    status: Literal["scheduled", "exists", "refused"]
    follow_up: FollowUp | None = None
    reason: Refusal | None = None


class ThreadFollowUps(Protocol):
    """The follow-ups of a tool's own thread. What it adds counts as set by code."""

    async def add(
        self,
        instruction: str,
        *,
        delay_minutes: float | None = None,
        run_at: datetime | str | None = None,
        key: str | None = None,
        respect_quiet_hours: bool = True,
    ) -> AddResult:
        """Raises ValueError for an empty or long instruction, or a time out of range."""

    async def cancel(self, id: str) -> bool:
        """False if the thread has no such pending follow-up."""

    async def cancel_key(self, key: str) -> int:
        """In this thread it commits with the turn. In others it acts at once, to stop a post."""

    async def list(self) -> Sequence[FollowUp]:
        """The pending ones as they will be after the commit, soonest first."""


@dataclass(frozen=True)
class ToolContext:
    """Annotate a tool's parameter with this, and the bot fills it in. The model never sees it."""

    thread: str
    person: str | None
    now: datetime
    """The bot's clock, in the person's zone."""
    human_initiated: bool
    key: str
    """The same if this call is replayed after a crash. Use it as an idempotency key."""
    records: Records
    follow_ups: ThreadFollowUps
    """Changes here and to `records` commit with the turn or not at all.

    In an approved call, which is never replayed, they act at once.
    """
