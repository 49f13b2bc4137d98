"""What a channel tells the bot of messages, people and threads. `posts` has what goes out."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from checkback_channels.files import File

Json = Mapping[str, Any]


class Unavailable(Exception):
    """The platform or the database cannot answer now. The work is tried again later."""


class Rationed(Unavailable):
    """A thread cannot be read yet, though it can be posted in. A plain reminder does not wait."""


@dataclass(frozen=True)
class Message:
    """Something a person said to the bot, as plain text without the bot's own mention."""

    thread: str
    person: str
    text: str
    id: str
    """Unique within the channel. A message whose id or any alias was seen before is ignored."""
    aliases: Sequence[str] = ()
    name: str = ""
    timezone: str | None = None
    private: bool = False
    """Only this person and the bot are in the thread."""
    data: Json = field(default_factory=dict)
    """The channel's own; handed back in `Post.reply_to`."""
    guest: bool = False
    """As in `Actor.guest`: their commands reach only their own follow-ups."""
    admin: bool = False
    """As in `Actor.admin`: their commands have an admin's limits."""
    files: Sequence[File] = ()
    overheard: bool = False
    """It is a reply with no mention, so it cannot approve, deny or stop."""
    mention: str = ""
    """How to mention the bot. If it is set, an overheard attempt at those is answered with it."""
    sent_at: datetime | None = None
    """The platform's own time for it, which may be days ago. A reply window runs from this."""
    unreadable: str = ""
    """What it was, such as "a sticker", if the channel cannot read it. The bot only says so."""


@dataclass(frozen=True)
class Profile:
    """What a platform knows of a person."""

    name: str = ""
    timezone: str | None = None
    active: bool = True
    """False ends the follow-ups that this person asked for, or holds them for adoption."""
    admin: bool | None = None
    """As in `Actor.admin`, or None if the platform does not say. It can only take a right away."""
    guest: bool = False
    """As in `Actor.guest`."""


@dataclass(frozen=True)
class Destination:
    """What the allowlist and the routes match."""

    name: str
    shared: bool = False
    """Shared with another organisation: only its exact name matches, never a glob."""
    confidential: bool = False
    """A DM or a private channel: the console hides its text."""
    label: str | None = field(default=None, compare=False)
    """What people call it, such as `#sales`. The console shows and searches it."""
    outsiders: bool = field(default=False, compare=False)
    """Its channel is `open_to_anyone`. The bot sets this, and `shared` with it."""


def is_direct(destination: str) -> bool:
    """`<channel>:dm` stands for everyone's direct messages there, each of which is private."""
    return destination.endswith(":dm")


def matches(patterns: Iterable[str], destination: Destination) -> bool:
    """A glob never covers a channel that is shared with another organisation."""
    return any(
        pattern == destination.name
        or ("*" in pattern and not destination.shared and fnmatchcase(destination.name, pattern))
        for pattern in patterns
    )


@dataclass(frozen=True)
class Remark:
    """Something written in a thread, found by catching up."""

    id: str
    """As in `Message.id`. The bot drops remarks that it has already received as messages."""
    person: str
    name: str
    text: str
    at: datetime
    files: Sequence[File] = ()


@dataclass(frozen=True)
class CatchUp:
    """What happened in a thread since the last turn, and how it stands now."""

    remarks: Sequence[Remark] = ()
    """Oldest first, without the bot's own posts."""
    state: Json | None = None
    """The channel's own notes on the thread. Committed with the turn; None keeps the old ones.

    Keep what is known of people under `people`, by their id. Forgetting and pruning remove it.
    """
    about: str = ""
    """What the thread is about, as it is now. Shown to the agent as data, and never stored."""
    guidance: str = ""
    """The channel's own advice to the agent, such as how to mention someone."""
    closed: bool = False
    """The thread's subject is finished, so its repeats end."""
    gone: str | None = None
    """Why nothing can be posted here any more. The turn's inputs fail with this reason."""
    files: Sequence[File] = ()
    """Those that belong to what the thread is about."""


@dataclass(frozen=True)
class Lookup:
    """A read-only question that a channel offers as a tool or as a check."""

    name: str
    description: str
    argument: str
    """The name of its one parameter."""
    run: Callable[[str, str], Awaitable[str]]
    """Takes the thread and the argument. Raises LookupError, in words for the model, to refuse."""


@dataclass(frozen=True)
class Diagnosis:
    """One line for `checkback doctor`. If it is not `ok`, give the fix."""

    subject: str
    ok: bool
    detail: str = ""
    fix: str = ""
    unless_noted: str = ""
    """A key of `Host.remember`. The line is left out if the running bot has a note under it."""
