"""What the bot hands a channel to send, and the channel's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from checkback_channels.markdown import as_markdown
from checkback_channels.values import Json
from checkback_channels.windows import Closed, FilledTemplate

TWO_LINES_ON_A_PHONE = 90
"""In characters: the room that a confirmation has."""


@dataclass(frozen=True)
class FollowUpCard:
    """A stored follow-up, as people see it."""

    id: str
    thread: str
    instruction: str
    due_at: datetime
    status: str
    summary: str
    """Its timing in words and in the asker's zone, such as "Tue 2 Mar 18:00 CET, every hour"."""
    person: str | None = None
    timing: str = ""
    """To show beside `due_at`, in few words: how it repeats and ends, or what it waits for."""
    condition: str = ""
    """Set if it may stay silent: "only if there is news"."""
    brief: str = ""
    """All of `summary`, in words that fit two lines on a phone. Empty if `summary` does."""
    watching: bool = False
    """It is a watch that has found nothing yet, so running it now would end it."""
    offers: Sequence[Literal["renew", "keep", "adopt"]] = ()
    """What would keep a repeat going that is about to end. Show a button for each."""


@dataclass(frozen=True)
class ApprovalCard:
    """A call that needs approval, as people see it."""

    id: str
    thread: str
    call: str
    """The tool and its exact arguments. Show all of it, as plain text, or offer no buttons."""
    undecided: bool
    state: str
    """In words: until when it can be decided, or what has become of it."""
    terms: str = ""
    """For an approval in advance, in Markdown: when the call may run."""
    approvers: Sequence[str] = ()
    """The people whom the policy names for it."""

    @property
    def heading(self) -> str:
        advance = " in advance" if self.terms else ""
        return f"Approval needed{advance}" if self.undecided else "Request for approval"

    @property
    def footing(self) -> str:
        """In Markdown: what follows the call."""
        how = f"Say `approve {self.id}` or `deny {self.id}`." if self.undecided else f"`{self.id}`"
        return "\n\n".join(filter(None, [self.terms, f"{self.state} {how}"]))

    @property
    def opening(self) -> str:
        """In Markdown: the heading and the call."""
        return f"{self.heading}:\n\n```\n{self.call}\n```"

    @property
    def markdown(self) -> str:
        return f"{self.opening}\n\n{self.footing}"


@dataclass(frozen=True)
class Post:
    """One outbox row. `text` is Markdown that a model may have written: trust none of it."""

    id: str
    """A UUID v4, the same at every attempt."""
    thread: str
    text: str
    role: Literal["agent", "notice"] = "agent"
    human_initiated: bool = True
    first: bool = True
    last: bool = True
    """With `first`, its place among the parts that `split` made."""
    created_at: datetime | None = None
    first_sent_at: datetime | None = None
    """The real time of the first attempt, so that `reconcile` need read nothing older."""
    askers: Sequence[str] = ()
    """On an unprompted post, the people who asked for it."""
    confirms: Sequence[FollowUpCard] = ()
    """On the last part, follow-ups that it set or warns of. Show their `brief` or `summary`."""
    refused_turn: str | None = None
    """On the last part, if the allowlist refused the turn. For `AllowHere`."""
    reply_to: Json = field(default_factory=dict)
    """`Message.data` of the latest message that this answers."""
    state: Json = field(default_factory=dict)
    """The thread's `CatchUp.state`."""
    person: str | None = None
    """Whom it answers."""
    literal: bool = False
    """`text` is a reminder as someone typed it, and no Markdown. See `markdown`."""
    approval: ApprovalCard | None = None
    """The request that this post is. `text` says the same, for a channel without buttons."""
    template: FilledTemplate | None = None
    """Send this in place of `text`, which is how it reads."""

    @property
    def markdown(self) -> str:
        """`text`, for a platform that renders Markdown."""
        return as_markdown(self.text) if self.literal else self.text


@dataclass(frozen=True)
class Delivered:
    """The post is in its thread."""

    receipt: str = ""
    """The platform's id for the post."""


@dataclass(frozen=True)
class RetryLater:
    """Certainly not posted. This never fails the post, however often it is the answer."""

    reason: str
    seconds: float | None = None
    """None backs off."""


@dataclass(frozen=True)
class Unknown:
    """Perhaps posted. `reconcile` is asked before any resend."""

    reason: str


@dataclass(frozen=True)
class Refused:
    """Not posted, and never will be. The follow-ups behind the post fail with this reason."""

    reason: str


@dataclass(frozen=True)
class Absent:
    """A complete read lacks the post, or sending it again is harmless."""


@dataclass(frozen=True)
class Unconfirmed:
    """Perhaps posted, and there is no way to find out. Only an admin's Retry sends it again."""

    reason: str


@dataclass(frozen=True)
class Accepted:
    """For `Host.settle`: the platform has the post, and may yet report that it failed."""

    receipt: str = ""


SendResult = Delivered | RetryLater | Unknown | Refused | Closed
ReconcileResult = Delivered | Absent | RetryLater | Refused | Closed | Unconfirmed
