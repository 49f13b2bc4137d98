"""The statuses, and most of the stored rows as plain values. A field's name is its column's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from checkback_scheduler.model.ids import new_id

Json = Mapping[str, Any]
Status = Literal[
    "pending",  # waiting for its time, or for its next attempt
    "running",  # a worker has it; for a follow-up, also while its post is on its way
    "held",  # waiting for the policy, a cap, a model or a reply window: see `held_under`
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
