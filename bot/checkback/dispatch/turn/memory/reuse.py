"""Whether a turn's prompt is likely to be sent again while a provider's cache would hold it."""

from collections.abc import Sequence
from itertools import pairwise

from checkback.core.turn import CACHE_LIFETIME
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback_scheduler import TranscriptEntry

_WAKES = ("follow_up", "notification", "approval")


def is_likely(builder: ResultBuilder) -> bool:
    """People write again. A wake is expected to go as the thread's last one did."""
    if builder.context.claim.human_initiated:
        return True
    last = _end_of_last_wake(builder.context.snapshot.history)
    if last and (last.calls or builder.now - last.created_at < CACHE_LIFETIME):
        return True
    running = {item.id for item in builder.open_follow_ups}
    coming = (
        builder.next_slot(item) if item.id in running else item.due_at
        for item in builder.context.snapshot.active
        if item.watch is None and not builder.needs_no_model(item)
    )
    return any(at and at - builder.now < CACHE_LIFETIME for at in coming)


def _end_of_last_wake(history: Sequence[TranscriptEntry]) -> TranscriptEntry | None:
    for entry, before in pairwise([*reversed(history), None]):
        if entry and (entry.source == "silence" or (before and before.source in _WAKES)):
            return entry
    return None
