"""Whether a new follow-up may join those that exist: the allowlist, its key and the limits."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from checkback.policy.policy import Policy
from checkback_channels.values import Destination
from checkback_scheduler import FollowUp

Refusal = Literal[
    "too_many_for_thread",
    "too_many_for_person",
    "too_many_for_agent",
    "unknown_thread",
    "unknown_person",
    "destination_not_allowed",
]
CountArmed = Callable[[str, str, int], Awaitable[int]]
"""Counts by a column's value, up to a number."""


@dataclass(frozen=True)
class AddResult:
    status: Literal["scheduled", "exists", "refused"]
    follow_up: FollowUp | None = None
    reason: Refusal | None = None


def refused(reason: Refusal) -> AddResult:
    return AddResult("refused", reason=reason)


async def admit(
    new: FollowUp,
    armed_here: Sequence[FollowUp],
    count_armed: CountArmed,
    policy: Policy,
    destination: Destination,
) -> AddResult:
    if not policy.allows_destination(destination):
        return refused("destination_not_allowed")
    for existing in armed_here:
        if new.key and existing.key == new.key:
            return AddResult("exists", existing)
    if len(armed_here) >= policy.max_active_per_thread:
        return refused("too_many_for_thread")
    most = policy.max_active_per_person
    if new.person and await count_armed("person", new.person, most) >= most:
        return refused("too_many_for_person")
    most = policy.max_active_per_agent
    if new.agent and await count_armed("agent", new.agent, most) >= most:
        return refused("too_many_for_agent")
    return AddResult("scheduled", new)
