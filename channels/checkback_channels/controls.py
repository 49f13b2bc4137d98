"""What a button or a slash command can ask of the bot, and what it hears back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from checkback_channels.posts import ApprovalCard, FollowUpCard
from checkback_channels.values import Json


@dataclass(frozen=True)
class Actor:
    """Who is acting, as the platform vouches for them. The bot decides what they may do."""

    person: str
    name: str = ""
    admin: bool = False
    guest: bool = False
    """A guest, or from another organisation: may act only on their own follow-ups."""
    unverified: bool = False
    """They count as a guest only because their platform could not be asked just now."""


@dataclass(frozen=True)
class ChangeFollowUp:
    """Cancel, snooze or run one follow-up, undo its cancel, or take one of its card's `offers`."""

    action: Literal["cancel", "snooze", "run_now", "undo", "renew", "keep", "adopt"]
    id: str
    thread: str | None = None
    """The thread it was asked from. Without one, people reach only their own follow-ups."""
    minutes: int = 60
    once: str | None = None
    """A control that repeats this value changes nothing, and reports the current state."""
    announce: bool = True
    """Whether the bot posts a notice in the thread that says who did it."""


@dataclass(frozen=True)
class Stop:
    """End the thread's running turn and its agents' follow-ups, and say so."""

    thread: str
    once: str | None = None
    reply_to: Json | None = None


@dataclass(frozen=True)
class Withdraw:
    """The platform has taken the thread's task away. End what agents set there, and say why."""

    thread: str
    why: str
    """The start of a sentence."""
    stop_turns: bool = False
    """Whether the running turn and the waiting messages end too."""
    reply_to: Json | None = None


@dataclass(frozen=True)
class ChangePolicy:
    """Admins only. None leaves a value as it is."""

    enabled: bool | None = None
    agent_ids: Sequence[str] | None = None
    """The ticked agents. An empty list turns `enabled` off."""
    allow: Sequence[str] = ()
    disallow: Sequence[str] = ()
    hear_replies: bool | None = None


@dataclass(frozen=True)
class AllowHere:
    """Admins only. Allow the thread's destination, then run the refused request again, once."""

    thread: str
    turn: str


@dataclass(frozen=True)
class Decide:
    """Approve or deny a call. The first decision by an approver counts."""

    id: str
    approve: bool


Control = ChangeFollowUp | Stop | Withdraw | ChangePolicy | AllowHere | Decide


@dataclass(frozen=True)
class ControlResult:
    """What came of a control. `ok` without `changed` means that there was nothing left to do."""

    ok: bool
    text: str
    """For the person who acted: what happened, or why not."""
    follow_up: FollowUpCard | None = None
    changed: bool = False
    approval: ApprovalCard | None = None


@dataclass(frozen=True)
class Overview:
    """What a home page or a slash command shows: follow-ups, and the state of the policy."""

    admin: bool
    follow_ups: Sequence[FollowUpCard]
    """Active ones, soonest first, at most 50."""
    enabled: bool
    paused: bool
    agents: Sequence[tuple[str, bool]]
    """Each agent's id, and whether policy allows it."""
    allowed_destinations: Sequence[str]
    problems: Sequence[str] = ()
    """For admins: what channels have reported as broken."""
    approvals: Sequence[ApprovalCard] = ()
    """The requests that the actor may decide, oldest first, at most 50."""
    hear_replies: bool = False


@dataclass(frozen=True)
class Rules:
    """The part of the policy that channels apply themselves."""

    mention_groups: Sequence[str] = ()
    allow_external_people: bool = False
    hear_replies: bool = False
