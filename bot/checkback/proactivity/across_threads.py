"""Cancelling follow-ups in whichever threads they are."""

from typing import Any

from checkback.policy.policy import Policy
from checkback.proactivity.changes import REVIVABLE, Changes
from checkback.proactivity.requester import Requester
from checkback_scheduler import FollowUp, Store


async def active_or_revivable(store: Store, **filters: Any) -> list[FollowUp]:
    found = await store.follow_ups(active=True, **filters)
    for status in REVIVABLE:
        found += await store.follow_ups(status=status, **filters)
    return found


async def cancel_key(
    store: Store, key: str, requester: Requester, policy: Policy, except_in: str | None = None
) -> int:
    """In every thread, with a transaction for each. Returns how many were cancelled."""
    count = 0
    for thread in {item.thread for item in await active_or_revivable(store, key=key)}:
        if thread != except_in:
            async with store.edit(thread) as edit:
                changes, keyed = Changes(edit, requester, policy), await edit.follow_ups(key=key)
                count += len(await changes.cancel_for_good(*keyed))
    return count
