"""What a watch waits on and what it has seen, as kept in its follow-up's row."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

from checkback_scheduler import FollowUp, Json

Outcome = Literal["appeared", "changed", "event", "broken"]


@dataclass(frozen=True)
class Watch:
    """A watch's own part of its row. Read it with `of`, and write back `stored`."""

    url: str | None = None
    check: str | None = None
    argument: str = ""
    words: Sequence[str] = ()
    """Any one of them ends the wait. Without them, any change or any event does."""
    every_minutes: int = 1

    first: Json = field(default_factory=dict)
    """The page or the answer when the watch was set: see `comparing.snapshot`."""
    failures: int = 0
    """In a row."""
    error: str = ""
    history: Sequence[Json] = ()
    """Its latest checks, for its story: see `history.remember`."""
    checks: int = 0

    since: str = ""
    """Events count from this time…"""
    after: int = 0
    """…and from after this position."""
    heard: int = 0
    last: int = 0
    """The position of the latest event that it heard."""

    outcome: Outcome | None = None
    """None while it waits, and at its deadline."""
    before: str = ""
    found: str = ""
    found_at: str = ""

    @classmethod
    def of(cls, follow_up: FollowUp) -> "Watch":
        # During a rolling upgrade, a newer replica may have stored keys unknown here.
        stored = follow_up.watch or {}
        return cls(**{f.name: stored[f.name] for f in fields(cls) if f.name in stored})

    @property
    def stored(self) -> Json:
        return asdict(self)
