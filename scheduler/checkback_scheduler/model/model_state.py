"""What all replicas know of one model."""

from dataclasses import dataclass
from datetime import datetime

UNTIL_A_MODEL_IS_BACK = 2**31 - 1
"""The `held_under` of work that an outage holds. No version of the policy releases it."""


@dataclass(frozen=True)
class ModelState:
    """A row of `models`. A model that has never failed has none, and these defaults."""

    id: str
    down_at: datetime | None = None
    """When its latest outage began."""
    back_at: datetime | None = None
    """When that one ended."""
    reason: str | None = None
    cause: str = ""
    """The latest fault in words, with nothing that the provider wrote."""
    probe_at: datetime | None = None
    """When a worker next looks after it."""
    not_before: datetime | None = None
    """From `Retry-After`."""
    limited_at: datetime | None = None
    """The first 429 since the last answer."""
    failures: int = 0
    """How often it was found to be down."""
    passes: int = 0
    """How many probes it has answered."""
    probe_seconds: float = 0.0
    """How long the latest of those took."""

    @property
    def down(self) -> bool:
        return self.down_at is not None and self.back_at is None

    def seconds_to_wait(self, now: datetime) -> float:
        return max((self.not_before - now).total_seconds(), 0) if self.not_before else 0
