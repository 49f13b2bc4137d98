"""A named event, and the record of its arrival."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from checkback_scheduler.model.ids import new_id

BURST = timedelta(seconds=2)
"""The first of a burst is acted on at once. The others wait this long, and are taken together."""


@dataclass(frozen=True)
class Event:
    """What was sent. Positions rise in the order of commits."""

    name: str
    text: str
    created_at: datetime
    kind: str | None = None
    """Its sender's word for what happened, such as `pull_request`."""
    position: int = 0


@dataclass(frozen=True)
class Arrival:
    """What became of one delivery of an event: stored and matched, or turned away."""

    name: str
    created_at: datetime
    id: str = field(default_factory=new_id)
    position: int | None = None
    """Of its event, if one was stored."""
    kind: str | None = None
    refusal: str | None = None
    match_at: datetime | None = None
    """Set until it has been matched against the watches."""
    woke: int = 0
    rang: int = 0
    """The watches that it sent to look at their page or check."""
