"""`keep` and `adopt` in a thread. They are commands only where a follow-up can take them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from checkback.inbound.command_words import Command
from checkback.policy.horizon import RAN_OUT
from checkback_scheduler import FollowUp

KEEPING = ("keep", "adopt")
_JUST_RAN_OUT = timedelta(days=7)


def takers(command: Command, follow_ups: Sequence[FollowUp], now: datetime) -> list[FollowUp]:
    """Those of a thread that it can mean. One that is named gets an answer whatever its state."""
    if command.id:
        return [item for item in follow_ups if item.id == command.id]
    repeats = [item for item in follow_ups if item.repeats]
    if command.name == "adopt":
        return [item for item in repeats if item.adopt_by and item.active]
    return [
        item
        for item in repeats
        if (item.armed and not item.standing)
        or (item.reason in RAN_OUT and now - (item.finished_at or now) < _JUST_RAN_OUT)
    ]
