"""What a tool knows about the turn that calls it."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checkback.core.records import Records
    from checkback.proactivity.staging import TurnFollowUps


@dataclass(frozen=True)
class ToolContext:
    thread: str
    person: str | None
    now: datetime
    """The bot's clock, in the person's zone."""
    human_initiated: bool
    key: str
    """The same if this call is replayed after a crash. Use it as an idempotency key."""
    records: "Records"
    follow_ups: "TurnFollowUps"
    """With `records`, changes commit with the turn or not at all."""
