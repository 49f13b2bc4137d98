"""The ways in which an input can leave a turn. Each returns the row as it should be stored."""

from datetime import datetime
from typing import TypeVar

from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import InboxItem, OutboxPost, Status

Work = TypeVar("Work", InboxItem, FollowUp, OutboxPost)


def ended(item: Work, now: datetime, status: Status = "done", reason: str | None = None) -> Work:
    if isinstance(item, FollowUp) and item.check_at:
        item = replace(item, check_at=None)  # type: ignore[call-arg]
    return replace(
        item, status=status, reason=reason, finished_at=now, next_at=None, held_under=None
    )


def retried(item: Work, at: datetime, reason: str) -> Work:
    """Try again; this attempt counts."""
    return replace(item, status="pending", reason=reason, next_at=at, held_under=None)


def postponed(item: Work, at: datetime, reason: str | None) -> Work:
    """Try again; it was not this row's fault."""
    return replace(_refunded(item), status="pending", reason=reason, next_at=at, held_under=None)


def held(item: Work, reason: str, policy_version: int, at: datetime | None = None) -> Work:
    """Wait for the policy to change, or for `at`."""
    return replace(
        _refunded(item), status="held", reason=reason, held_under=policy_version, next_at=at
    )


def delivering(item: FollowUp, reason: str | None = None) -> FollowUp:
    """Becomes `done` once its turn's posts are delivered."""
    return replace(item, status="running", reason=reason, next_at=None, check_at=None)


def rescheduled(
    item: FollowUp, slot_at: datetime, due_at: datetime, reason: str | None = None
) -> FollowUp:
    return replace(
        item,
        status="pending",
        reason=reason,
        slot_at=slot_at,
        due_at=due_at,
        next_at=due_at,
        attempts=0,
        held_under=None,
        finished_at=None,
    )


def _refunded(item: Work) -> Work:
    return replace(item, attempts=max(item.attempts - 1, 0))
