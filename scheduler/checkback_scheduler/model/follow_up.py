"""A follow-up's row, as a plain value, and what can be told from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from checkback_scheduler.model.ids import new_follow_up_id
from checkback_scheduler.model.values import ACTIVE, Json, Status


@dataclass(frozen=True)
class FollowUp:
    """A later turn in a thread: a one-off, a repeat or a watch."""

    thread: str
    instruction: str
    created_at: datetime
    slot_at: datetime
    """When it would run without quiet hours. For a watch, the deadline."""
    due_at: datetime
    """When it runs next, after any quiet hours."""
    next_at: datetime | None
    """When a worker next takes it: later than `due_at` in a backoff, None if it is not waiting."""
    id: str = field(default_factory=new_follow_up_id)
    key: str | None = None
    set_by: Literal["agent", "code"] = "agent"
    agent: str | None = None
    person: str | None = None
    timezone: str = "UTC"
    asked_at: datetime | None = None
    """When a person last asked for it, or for the follow-up that it succeeds."""
    asked_for: datetime | None = None
    """The time first asked for, if the ceiling brought it forward."""
    every_minutes: int | None = None
    cron: str | None = None
    starts_at: datetime | None = None
    """A repeat's first slot, from which `every_minutes` counts."""
    until: datetime | None = None
    only_if_news: bool = False
    post_as_is: bool = False
    respect_quiet_hours: bool = True
    watch: Json | None = None
    """What a watch waits on, and what it has seen. The scheduler does not read it."""
    event: str | None = None
    check_at: datetime | None = None
    status: Status = "pending"
    reason: str | None = None
    """A `Reason`, or a platform's own words for refusing its post."""
    attempts: int = 0
    held_under: int | None = None
    """The policy version that held it. Any later version releases it."""
    turn: str | None = None
    """Its latest turn."""
    finished_at: datetime | None = None
    keeps_local_hour: bool | None = None
    """Whether `every_minutes` counts days on the calendar of `timezone`, and not elapsed time."""
    steps_alone: bool | None = None
    """Whether it takes its steps towards a far date without waking the agent."""
    has_approvals: bool | None = None
    """Whether an approval was ever tied to it. Others need not look for one."""
    approved: bool | None = None
    """Whether a call is approved for it now. Quiet hours then do not hold it."""
    standing: bool | None = None
    """Whether it is a repeat with no horizon."""
    own_until: datetime | None = None
    """The end that was asked for. `until` is this or the horizon, whichever is first."""
    warned: bool | None = None
    """Whether its thread has been told that the horizon is near."""
    adopt_by: datetime | None = None
    """Its asker was deactivated, and it ends at this time unless someone takes it over."""
    last_run: Json | None = None
    """What a repeat last found and said. The scheduler reads only which turns it names."""
    source: str | None = None
    """What a watch's looks go to. The watches of one source get a share of the slots."""
    ring: int | None = None
    """Rises whenever something asks a watch to look before its time."""
    event_paths: str | None = None
    event_values: str | None = None
    """A watch can want only an event that has these values at these paths. Both are opaque."""
    asked_in: str | None = None
    """The turn whose input led to it, or to the follow-up that it succeeds."""

    @property
    def urgent(self) -> bool:
        """Its asker wants to be told in their quiet hours too."""
        return self.set_by == "agent" and not self.respect_quiet_hours

    @property
    def far_date(self) -> datetime | None:
        """The time that it is reaching in steps. A watch takes none: it ends early."""
        in_steps = self.asked_for and self.asked_for >= self.slot_at and self.watch is None
        return self.asked_for if in_steps else None

    @property
    def expected_at(self) -> datetime:
        """When people are told that it runs: the far date, if `due_at` is only a step."""
        far_date = None if self.status == "done" else self.far_date
        return max(self.due_at, far_date or self.due_at)

    @property
    def repeats(self) -> bool:
        return self.every_minutes is not None or self.cron is not None

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def delivering(self) -> bool:
        """Its last turn is committed, and only the post is outstanding."""
        return self.active and self.next_at is None and self.held_under is None

    @property
    def armed(self) -> bool:
        """Whether it takes up its key and a place in the limits. A one-off that fired does not."""
        return self.active and not self.delivering and (self.repeats or self.status != "running")

    def key_holder(self, others: Iterable["FollowUp"]) -> "FollowUp | None":
        """The one that has this one's key. Among a thread's armed follow-ups, a key is unique."""
        rivals = (item for item in others if item.armed and item.id != self.id)
        return next((item for item in rivals if item.key == self.key), None) if self.key else None
