"""A tool call that needs a person's approval, as a plain value."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.ids import new_approval_id
from checkback_scheduler.model.values import Json

ApprovalStatus = Literal[
    "pending",  # nobody has decided
    "approved",  # its call is yet to run or, once `started_at` is set, is running
    "denied",
    "expired",  # nobody decided in time, or the call could not start in time
    "cancelled",  # it was withdrawn, or refused at its start: see `reason`
    "done",
    "failed",  # the tool ran, and reported an error
    "unknown",  # the call was started, and may or may not have had its effect
]


@dataclass(frozen=True)
class Approval:
    """One exact call: who asked for it, who decided, and what came of it."""

    thread: str
    tool: str
    arguments: Json
    agent: str
    created_at: datetime
    expires_at: datetime
    """For the decision and, after that, for the start of a call that waits for no follow-up."""
    id: str = field(default_factory=new_approval_id)
    person: str | None = None
    """The asker. A notification has none."""
    timezone: str = "UTC"
    human_initiated: bool = False
    turn: str | None = None
    """The turn that asked."""
    follow_up: str | None = None
    """In advance: the follow-up whose turn may make the call."""
    due_at: datetime | None = None
    """That follow-up's time or deadline, as the approver is shown it."""
    status: ApprovalStatus = "pending"
    reason: str | None = None
    decided_by: str | None = None
    decided_as: str | None = None
    """`admin`, `member` or `guest`, as their platform said then."""
    decided_at: datetime | None = None
    started_at: datetime | None = None
    result: str | None = None
    finished_at: datetime | None = None

    @property
    def waiting(self) -> bool:
        """For a decision, or for its start. Only such a one can be withdrawn."""
        return self.finished_at is None and self.started_at is None

    @property
    def running(self) -> bool:
        return self.finished_at is None and self.started_at is not None

    def is_undecided(self, now: datetime) -> bool:
        """A row says `expired` only once a worker has come to it."""
        return self.status == "pending" and now < self.expires_at

    def ended(self, now: datetime, status: ApprovalStatus, reason: str | None = None) -> "Approval":
        return replace(self, status=status, reason=reason, finished_at=now)
