"""What one run consists of."""

import math
from dataclasses import dataclass

MESSAGES_A_THREAD = 4
FOLLOW_UPS_A_MESSAGE = 2
PROCESS_FAULTS = ("SIGKILL", "freeze", "SIGTERM")
POOLED_FAULTS = (*PROCESS_FAULTS, "database restart", "pooler restart")


@dataclass(frozen=True)
class Plan:
    name: str
    database: str = "postgresql"
    pooled: bool = False
    """Through PgBouncer in transaction mode."""
    replicas: int = 3
    faults: tuple[str, ...] = (*PROCESS_FAULTS, "database restart")
    threads: int = 250
    talk_seconds: float = 70
    """People's messages are spread over this time."""
    trouble: float = 0.06
    """The share of requests to the platforms and the model that go wrong."""
    lease_seconds: float = 6
    rest_seconds: float = 3
    """Between one fault's end and the next, on average."""
    rounds: float = math.inf
    """How often each fault comes at most. The bot rightly gives up on a turn that five cut off."""
    patience_seconds: float = 90
    """Longer than the longest wait between tries of a post."""
    clock_speed: float = 1
    """Short runs cannot wait a real minute for a follow-up. Leases and timeouts stay real."""
    outages: tuple[tuple[str, float], ...] = ()
    """Of the model, one after the other: a kind from `script.OUTAGES`, and seconds on the clock."""
    forked: bool = False
    """Replicas start with their imports done."""
    sabotage: str = ""
    seed: int = 1

    @property
    def send_timeout_seconds(self):
        return self.lease_seconds / 1.5

    @property
    def settings(self):
        return f"""
            model_timeout_seconds = {self.lease_seconds * 2}
            [worker]
            lease_seconds = {self.lease_seconds}
            send_timeout_seconds = {self.send_timeout_seconds}
            shutdown_seconds = {self.lease_seconds / 2}
        """


POLICY = {
    "enabled": True,
    "allowed_destinations": ["*"],
    "max_active_per_person": 10**6,
    "max_messages_per_minute": 10**6,
}
