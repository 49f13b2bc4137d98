"""The clock of the bots under test."""

import os
from datetime import UTC, datetime

from checkback_scheduler.model.clock import Clock


class FastClock(Clock):
    """Replicas share its start, so they agree on the time."""

    start = datetime.fromtimestamp(float(os.environ["CHAOS_START"]), UTC)
    speed = float(os.environ["CHAOS_CLOCK_SPEED"])

    def _base(self):
        return self.start + (datetime.now(UTC) - self.start) * self.speed
