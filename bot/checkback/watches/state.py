"""What a watch waits on and what it has seen, as kept in its follow-up's row."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

from checkback_scheduler import FollowUp, Json

Outcome = Literal["appeared", "changed", "event", "replied", "broken", "unknown", "left"]


@dataclass(frozen=True)
class Watch:
    """A watch's own part of its row. Read it with `of`, and write back `stored`."""

    url: str | None = None
    check: str | None = None
    argument: str = ""
    words: Sequence[str] = ()
    """Any one of them ends the wait. With no words and no condition, any change or event does."""
    whole_words: bool = False
    """Whether they must start a word and not be negated. The first release's are substrings."""
    condition: str = ""
    every_minutes: int = 1
    quiet_hours: str = ""
    """Its asker's, if news could fall in them."""

    first: Json = field(default_factory=dict)
    """The page or the answer when the watch was set: see `comparing.snapshot`."""
    failures: int = 0
    """In a row."""
    confirming: bool = False
    """It has seen an error status, and looks again soon to learn whether that lasts."""
    error: str = ""
    history: Sequence[Json] = ()
    """Its latest checks, for its story: see `history.remember`."""
    checks: int = 0
    looked_at: str = ""
    ring: int = 0
    """The row's `ring` that its latest look answered."""
    rung_at: str = ""
    rung_looks: int = 0
    """How many looks its event has caused since it was last quiet for a while."""

    caught_up: bool = False
    """Whether it has read the events, or the thread, from before it was stored."""
    since: str = ""
    """Events and replies count from this time…"""
    after: int = 0
    """…and from after this position."""
    heard: int = 0
    last: int = 0
    """The position of the latest event that it heard."""

    reply_from: Literal["", "person", "anyone"] = ""
    people: Mapping[str, Json] = field(default_factory=dict)
    """By id, who is awaited or has replied: their `name`, their `state` and what they `said`."""
    platform_since: str = ""
    """`since`, by the platform's clock."""
    known: Sequence[str] = ()
    """The ids of earlier messages and reactions, where their time does not set them apart."""
    unread_since: str = ""
    """When its deadline began to wait for a complete read."""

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
    def looks(self) -> bool:
        """Whether a page or a check is its truth. An event is then only its doorbell."""
        return bool(self.url or self.check)

    @property
    def waits_for_a_change(self) -> bool:
        return not (self.words or self.condition)

    @property
    def nobody_to_nudge(self) -> bool:
        """The awaited person may have answered, or no longer can."""
        return self.outcome in ("unknown", "left")

    @property
    def stored(self) -> Json:
        return asdict(self)
