"""The cards beside a thread: one for each follow-up that is ahead, or was just cancelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from checkback.policy.policy import Policy
from checkback.proactivity import describe
from checkback.watches.wording import is_waiting
from checkback_scheduler import FollowUp, Reason, Thread

UNDO_WITHIN = timedelta(minutes=2)


@dataclass(frozen=True)
class Card:
    """A follow-up, with what its card says besides its row."""

    item: FollowUp
    timing: str
    watching: bool
    """Running it now would end a watch that has found nothing yet."""
    muted: str | None
    """Why it will post nothing at its time, if so."""
    offers: Sequence[str] = ()
    """The buttons that keep a repeat going."""


def for_thread(
    thread: Thread | None,
    items: Sequence[FollowUp],
    policy: Policy,
    zone: str | None,
    now: datetime,
    may_keep: bool = False,
) -> list[Card]:
    """The soonest first. `zone` is the one that the reader has chosen, if any."""
    shown = [item for item in items if item.active or _can_be_undone(item, now)]
    return [
        Card(
            item,
            describe.timing(_read_in(zone, item), policy),
            is_waiting(item),
            why_muted(thread, max(item.expected_at, now)) if thread else None,
            _offers(item, may_keep),
        )
        for item in sorted(shown, key=lambda item: (item.expected_at, item.id))
    ]


def changing_at(thread: Thread | None, finished: Sequence[FollowUp]) -> list[datetime]:
    """The moments at which the cards may change though nothing is written."""
    undo_ends = [item.finished_at + UNDO_WITHIN for item in finished if item.finished_at]
    return [*undo_ends, *([thread.paused_until] if thread and thread.paused_until else [])]


def why_muted(thread: Thread, at: datetime) -> str | None:
    return "paused" if thread.is_paused(at) else "stopped" if thread.stopped else None


def _offers(item: FollowUp, may_keep: bool) -> list[str]:
    can_stand = may_keep and item.repeats and item.armed and not item.standing
    return ["renew"] * ("renew" in describe.offers(item)) + ["keep"] * can_stand


def _can_be_undone(item: FollowUp, now: datetime) -> bool:
    recent = item.finished_at is not None and now - item.finished_at < UNDO_WITHIN
    return recent and item.reason == Reason.CANCELLED_BY_PERSON


def _read_in(zone: str | None, item: FollowUp) -> FollowUp:
    """A repeat that goes by the calendar keeps its own zone, which its card names."""
    by_calendar = item.cron or item.keeps_local_hour
    return item if by_calendar or not zone else replace(item, timezone=zone)
