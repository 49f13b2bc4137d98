"""Whether a follow-up may join those that exist: the allowlist, its key and the limits."""

from collections.abc import Awaitable, Callable, Sequence

from checkback.core.context import AddResult, Refusal
from checkback.policy.policy import Policy
from checkback_channels.values import Destination
from checkback_scheduler import FollowUp

CountArmed = Callable[[str, str, int], Awaitable[int]]
"""Counts by a column's value, up to a number."""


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
    return await find_place(new, armed_here, count_armed, policy)


async def find_place(
    item: FollowUp, armed_here: Sequence[FollowUp], count_armed: CountArmed, policy: Policy
) -> AddResult:
    """For a new follow-up, and for one that has given up its place and wants it back."""
    if holder := item.key_holder(armed_here):
        return AddResult("exists", holder)
    if len(armed_here) >= policy.max_active_per_thread:
        return refused("too_many_for_thread")
    most = policy.max_active_per_person
    if item.person and await count_armed("person", item.person, most) >= most:
        return refused("too_many_for_person")
    most = policy.max_active_per_agent
    if item.agent and await count_armed("agent", item.agent, most) >= most:
        return refused("too_many_for_agent")
    return AddResult("scheduled", item)
