"""Logging that the API has shown someone what other people asked for in private."""

from collections.abc import Sequence
from typing import Literal

from checkback.http.endpoints import Call
from checkback_scheduler import Approval, FollowUp
from checkback_scheduler.reports import search


async def log_reveal(
    call: Call, kind: Literal["follow_ups", "approvals"], shown: Sequence[FollowUp | Approval]
) -> None:
    """One line for the whole request, with the ids under `kind`."""
    store, reader = call.runtime.store, call.caller.person
    if others := [each for each in shown if each.person != reader]:
        private = await search.confidential(store.database, {each.thread for each in others})
        if ids := [each.id for each in others if each.thread in private]:
            await store.log(reader, "reveal", ids[0] if len(ids) == 1 else "", **{kind: ids})
