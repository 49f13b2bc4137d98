"""The request that set a follow-up, for a turn whose history no longer reaches back to it."""

from collections.abc import Sequence
from dataclasses import replace

from checkback.dispatch.turn.inputs import by_agent
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.text import shorten
from checkback_scheduler import FollowUp, Store, TranscriptEntry
from checkback_scheduler.reports import requests

_LEAD_UP_CHARS = 2_000


def with_origin(builder: ResultBuilder, added: Sequence[FollowUp]) -> list[FollowUp]:
    """What a follow-up's turn sets goes back to the same request, however long the chain."""
    parents = list(filter(by_agent, builder.open_follow_ups))

    def origin(item: FollowUp) -> str | None:
        theirs = [parent for parent in parents if parent.person == item.person] or parents
        return theirs[0].asked_in if theirs else builder.id

    return [replace(item, asked_in=origin(item)) for item in added]


async def out_of_sight(
    store: Store, builder: ResultBuilder, in_sight: Sequence[TranscriptEntry]
) -> list[TranscriptEntry]:
    """Each request with the few entries that led up to it, such as a question that it answered."""
    oldest = next((entry.number for entry in in_sight if entry.number), None)
    if oldest == 1 or not builder.context.claim.thread.last_entry:
        return []
    found: dict[int, TranscriptEntry] = {}
    for item in filter(by_agent, builder.open_follow_ups):
        lead_up, asked = await requests.behind(store.database, item)
        for entry in lead_up:
            found.setdefault(entry.number, replace(entry, text=shorten(entry.text, _LEAD_UP_CHARS)))
        for entry in asked:
            found[entry.number] = replace(entry, note=f"the request behind follow-up {item.id}")
    return [found[number] for number in sorted(found) if oldest is None or number < oldest]
