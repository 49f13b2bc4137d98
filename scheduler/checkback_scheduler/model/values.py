"""The stored rows, as plain values. A field's name is its column's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from checkback_scheduler.model.ids import new_follow_up_id, new_id

Json = Mapping[str, Any]
Status = Literal[
    "pending",  # waiting for its time, or for its next attempt
    "running",  # a worker has it; for a follow-up, also while its post is on its way
    "held",  # waiting for the policy to change, or for a cap to lift
    "done",
    "cancelled",  # someone called it off
    "blocked",  # the policy does not allow its destination
    "failed",
]
ACTIVE: tuple[Status, ...] = ("pending", "running", "held")
FINAL: tuple[Status, ...] = ("done", "cancelled", "blocked", "failed")
UNTIL_THEY_WRITE = 2**31 - 2
"""The `held_under` of a post whose reply window is closed. No version of the policy releases it."""

REFRESH: Json = {"refresh": True}
"""The `data` of a cleanup that brings a confirmation up to date. Others remove extra copies."""

NOT_A_TURN = ("stepped", "capped", "called")
"""The `TurnRecord.outcome`s that are left out where turns are counted."""


@dataclass(frozen=True)
class Thread:
    """One conversation. Its id is `<channel>:<rest>`, and only that channel reads the rest."""

    id: str
    channel: str
    created_at: datetime
    destination: str | None = None
    """As last seen. The gate asks the channel."""
    confidential: bool = True
    owner: str | None = None
    """The one person in a private thread."""
    title: str = ""
    timezone: str | None = None
    version: int = 0
    """Bumped by every control; an unprompted turn that started before it commits nothing."""
    stops: int = 0
    """Bumped by `stop`; no turn that started before it commits."""
    crashes: int = 0
    """Turns in a row whose lease ran out."""
    yielded: bool = False
    """Whether the last unprompted turn gave way to a person's message."""
    last_entry: int = 0
    person_wrote_at: datetime | None = None
    unprompted_turns: int = 0
    """Since a person last wrote."""
    notified_at: datetime | None = None
    """When its latest notification was, or will be, let through."""
    stopped: bool = False
    """Muted until a person writes again."""
    paused_at: datetime | None = None
    paused_until: datetime | None = None
    last_notice: str | None = None
    """The trouble that the thread was last told of, so that it is told once."""
    channel_state: Json = field(default_factory=dict)
    titled_at: datetime | None = None
    """When the title was written, so that it is pruned with its message."""
    destination_label: str | None = None
    """What people call its destination, as last seen."""
    heard_at: datetime | None = None
    """When its newest message was written, by the platform's time. A reply window runs from it."""
    opted_out: bool | None = None
    """Its person wants no more. Unlike `stopped`, it lets nothing at all be posted."""
    opted_out_at: datetime | None = None
    """When they last said so, by the platform's time."""
    templates: int | None = None
    """How many have been written for it since its person last wrote."""

    def is_paused(self, now: datetime) -> bool:
        return self.paused_at is not None and (self.paused_until is None or now < self.paused_until)

    def is_muted(self, now: datetime) -> bool:
        return self.stopped or bool(self.opted_out) or self.is_paused(now)


@dataclass(frozen=True)
class InboxItem:
    """An inbox row: a person's message, a notification, a pause's end or an approval's news."""

    thread: str
    kind: Literal["message", "notification", "pause_end", "approval"]
    text: str
    created_at: datetime
    next_at: datetime | None
    id: str = field(default_factory=new_id)
    person: str | None = None
    name: str = ""
    ref: str | None = None
    """The channel's id for it, or the approval's."""
    data: Json = field(default_factory=dict)
    status: Status = "pending"
    reason: str | None = None
    attempts: int = 0
    held_under: int | None = None
    turn: str | None = None
    finished_at: datetime | None = None
    files: Sequence[Json] | None = None
    """Where its attachments are. The scheduler does not read it."""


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


@dataclass(frozen=True)
class TranscriptEntry:
    """A transcript row. The commit gives it its thread and its number."""

    source: str
    text: str
    created_at: datetime
    person: str | None = None
    name: str = ""
    note: str = ""
    data: str = ""
    turn: str | None = None
    times: int = 1
    """How many silent turns it stands for."""
    number: int = 0
    files: Sequence[Json] | None = None
    calls: Sequence[Json] | None = None
    """On a reply or a silence, a digest of its turn's tool calls."""


@dataclass(frozen=True)
class OutboxPost:
    """An outbox row."""

    thread: str
    text: str
    created_at: datetime
    next_at: datetime | None
    id: str = field(default_factory=new_id)
    role: Literal["agent", "notice", "cleanup"] = "agent"
    """A cleanup is no post. It tidies the one whose id is its text: see `REFRESH`."""
    human_initiated: bool = True
    turn: str | None = None
    person: str | None = None
    data: Json = field(default_factory=dict)
    status: Status = "pending"
    """`running` from just before a send until its outcome is known."""
    reason: str | None = None
    attempts: int = 0
    faults: int = 0
    """Attempts that raised an error of our own, as opposed to the platform's."""
    held_under: int | None = None
    first_sent_at: datetime | None = None
    receipt: str | None = None
    finished_at: datetime | None = None
    reports: int = 0
    """How often its platform's later word has changed it. That word outranks a sender's."""

    @property
    def is_template(self) -> bool:
        return "template" in self.data

    @property
    def waits_for_person(self) -> bool:
        return self.held_under == UNTIL_THEY_WRITE


@dataclass(frozen=True)
class TurnRecord:
    """What one turn did and what it cost, for stories and metrics."""

    id: str
    thread: str
    created_at: datetime
    human_initiated: bool
    outcome: str
    """`replied`, `silent`, `silent_unchecked`, `sent_template`, `muted`, `reminded`, `error`,
    `capped`, `stepped` (towards a far date), `called` (an approved call) or `woke` (a host).

    It is `interrupted` from its first charge until it commits, which it may never do.
    """
    agent: str | None = None
    person: str | None = None
    detail: str = ""
    inputs: list[str] = field(default_factory=list)
    calls: list[Json] = field(default_factory=list)
    late_seconds: float | None = None
    dollars: float = 0.0
    tokens: int = 0
    requests: int = 0
    model: str | None = None
    """The model that was asked: the agent's own, or the fallback."""
    erased_at: datetime | None = None
    """When its text was deleted, because someone who shared it was forgotten."""
    cache_read_tokens: int = 0
    """Of its tokens, those that the provider read from its cache."""
    cache_write_tokens: int = 0


@dataclass(frozen=True)
class Person:
    """Someone's preferences. Their id is `<channel>:<rest>`."""

    id: str
    timezone: str | None = None
    """Their own choice, which wins over their profile's."""
    quiet_hours: str | None = None
    """`22:00-07:00`, `off`, or None for the policy's default."""
    private_thread: str | None = None
    forgotten_at: datetime | None = None


@dataclass(frozen=True)
class Record:
    """A small JSON document that a tool or the application keeps."""

    collection: str
    id: str
    value: Json | None
    """None deletes it."""
    owner: str | None = None


@dataclass(frozen=True)
class WebMessage:
    """A message on the web channel, whose platform is this database."""

    thread: str
    id: str
    role: str
    text: str
    human_initiated: bool
    created_at: datetime
    person: str | None = None
    files: Sequence[Json] | None = None


@dataclass(frozen=True)
class AuditEntry:
    """A line of the audit log."""

    created_at: datetime
    actor: str
    action: str
    subject: str = ""
    detail: Json = field(default_factory=dict)
