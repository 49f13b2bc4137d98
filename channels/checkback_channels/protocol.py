"""The two sides of the seam: what a channel does for the bot, and what the bot does for it."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from aiohttp import web

from checkback_channels.controls import Actor, Control, ControlResult, Overview, Rules
from checkback_channels.files import File
from checkback_channels.people import Member, Reply
from checkback_channels.posts import Accepted, Delivered, Post, ReconcileResult, Refused, SendResult
from checkback_channels.values import (
    CatchUp,
    Destination,
    Diagnosis,
    Json,
    Lookup,
    Message,
    Profile,
)
from checkback_channels.windows import Closed, Template

Webhook = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Host(Protocol):
    """The bot, as a channel sees it. While the database is away, methods raise `Unavailable`."""

    @property
    def rules(self) -> Rules: ...

    async def receive(self, message: Message) -> bool:
        """Commit a message, or act on it if it is a command. False if it was seen before."""

    async def overhear(self, place: str, person: str) -> None:
        """Someone wrote or reacted without addressing the bot, so a watch on them should look.

        `place` is their thread or, if that is not known, the start of its id up to a colon.
        """

    async def posts_to_answer(self, thread: str, person: str) -> set[str]:
        """The ids and receipts of the posts that this person may answer without a mention.

        If the message before theirs is one of these, `receive` theirs as `overheard`.
        """

    async def control(self, actor: Actor, control: Control) -> ControlResult:
        """Authorise, do and record what the actor asked."""

    async def overview(self, actor: Actor, destination: str | None = None) -> Overview:
        """The policy, with the actor's own follow-ups or all those of one destination."""

    async def remember(self, key: str, value: Json) -> None:
        """Keep a small note for every replica to read, until finished rows are pruned."""

    async def recall(self, key: str) -> Json | None: ...

    async def take_slot(self, key: str, seconds: float, within: float) -> float:
        """Share a pace with other replicas: the real seconds until the key's next free slot.

        If that is `within` reach the slot is taken, and the next one is `seconds` after it.
        """

    async def take_one_of(self, key: str, most: int, seconds: float) -> float:
        """Share an allowance with other replicas: `most` uses in any span of real `seconds`.

        0 if one was taken. Else the seconds until one is free.
        """

    async def own_posts(self, ids: Sequence[str]) -> set[str]:
        """Those of these ids that are `Post.id`s, sent or not."""

    async def is_wanted(self, post: str) -> bool:
        """False once it was called off, as by a STOP. For a `send` that has had to wait."""

    async def forgotten(self, people: Collection[str]) -> set[str]:
        """Those who were forgotten and have not written since. Keep no name of theirs."""

    async def settle(
        self, post: str, outcome: Accepted | Delivered | Refused | Closed, receipt: str = ""
    ) -> None:
        """What the platform said later of the post with this id. Any other id is ignored.

        It may come twice, out of order, or before `send` has returned. `Delivered` means that the
        person has it, and outranks a failure. With a failure, give that attempt's `receipt`: a
        post may be sent again, and without one only its first failure counts.
        """

    async def opt_out(self, thread: str, person: str, id: str, at: datetime) -> None:
        """The platform says that this person wants no more. `id` is as in `Message.id`."""

    async def identify(self, ids: Sequence[str]) -> str:
        """The lasting id of the one person whom all these ids name, given oldest first.

        That is the first one that was ever seen. The link is kept until they are forgotten.
        Each id starts with the channel's name and a colon, as a person's does.
        """

    async def ids_of(self, person: str) -> Sequence[str]:
        """Every id that `identify` has linked to this one, itself too, oldest first."""

    async def report(self, channel: str, problem: str | None) -> None:
        """Tell admins that the channel is broken, or with None that it works. Cheap to repeat."""


class Channel(Protocol):
    """A place where people talk. Subclass it.

    Only `name`, `destination`, `send` and `reconcile` have no default.
    """

    name: str
    """Its threads' and people's ids start with this and a colon."""
    shows_confirmations: bool = False
    """Set it if `send` shows `Post.confirms`. Agents then leave the time out of their replies."""
    open_to_anyone: bool = False
    """Set it if anyone in the world can write, each in a private thread.

    They then need a route of their own, have outsiders' caps, and can say STOP.
    """

    async def destination(self, thread: str) -> Destination:
        """Asked before every turn and every unprompted post. May raise `Unavailable`."""

    async def send(self, post: Post) -> SendResult:
        """Make one attempt. An exception or a timeout counts as `Unknown`."""

    async def reconcile(self, post: Post) -> ReconcileResult:
        """Find out whether an attempt with an unknown outcome reached the thread."""

    async def remove_extras(self, post: Post, keep: str) -> SendResult | None:
        """Delete every copy of a post but the one with that receipt. `RetryLater` asks again."""
        return None

    async def refresh_confirmation(self, post: Post, receipt: str) -> SendResult | None:
        """Edit a sent post, whose `confirms` or `approval` changed. `RetryLater` asks again."""
        return None

    def closes_at(self, thread: str, wrote_at: datetime | None) -> datetime | None:
        """From when the thread is closed to free text, or None if it has no reply window.

        `wrote_at` is when its person last wrote, by `Message.sent_at`, if they ever did.
        """
        return None

    async def templates(self, thread: str) -> Sequence[Template]:
        """What may be sent while the thread is closed. May raise `Unavailable`."""
        return ()

    def split(self, text: str) -> Sequence[str]:
        """Cut a reply into parts that each fit one post."""
        return [text]

    async def catch_up(self, thread: str, state: Json, human_initiated: bool) -> CatchUp:
        """Read what happened since `state`. Runs before every turn. May raise `Unavailable`."""
        return CatchUp()

    async def read_replies(self, thread: str, since: datetime, pressing: bool) -> Sequence[Reply]:
        """All that was written from `since` and every reaction, oldest first. Older is harmless.

        Raises `Unavailable` unless the read is complete, or if it is not `pressing` and should
        give way to turns. Messages that the bot has received need not be in it.
        """
        catch_up = await self.catch_up(thread, {}, False)
        if catch_up.gone:
            raise LookupError(catch_up.gone)
        return [Reply(r.id, r.person, r.name, r.text, r.at) for r in catch_up.remarks]

    async def find_people(self, thread: str, name: str) -> Sequence[Member] | None:
        """Everyone whom a name or an id can mean. With None, the bot goes by who has written."""
        return None

    async def profile(self, person: str) -> Profile:
        """Asked at each turn about the person behind it. Empty where nothing is known."""
        return Profile()

    async def acknowledge(self, message: Message, working: bool) -> None:
        """Show that a message is being worked on, or no longer is. Failures are ignored."""
        return

    async def show_progress(self, message: Message, tool: str | None) -> None:
        """This message's turn is long: it runs that tool, or with "" it thinks. None clears it.

        After a crash it is cleared though this process never showed it. Failures are ignored.
        """
        return

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        """Raises `TooLarge`, `Unavailable`, or LookupError with words that follow its name."""
        raise LookupError("this channel cannot fetch files")

    async def resolve(self, destination: str) -> str | None:
        """Turn a spelling such as `#name` into a destination. None if it is not this channel's.

        Raises LookupError, with the fix, if it is this channel's and names nothing.
        """
        return None

    def link(self, thread: str) -> str | None:
        """Where a browser can open the thread."""
        return None

    def webhooks(self) -> Mapping[str, Webhook]:
        """Handlers for POST, by path. They verify their own requests."""
        return {}

    def handshakes(self) -> Mapping[str, Webhook]:
        """Handlers for GET, by path, for a platform that tests its webhook's address that way."""
        return {}

    def tools(self) -> Sequence[Lookup]:
        """Given to every turn in this channel's threads."""
        return ()

    def checks(self) -> Sequence[Lookup]:
        """What a watch in this channel's threads can wait on."""
        return ()

    async def diagnose(self) -> Sequence[Diagnosis]:
        """Check credentials and access. Works without `start`; `stop` is called afterwards."""
        return ()

    async def missing_extras(self) -> Sequence[Diagnosis]:
        """What the install works without, and what each would add. Asked after `diagnose`."""
        return ()

    async def start(self, host: Host) -> None:
        """Begin to take events. Must return promptly even if the platform is down."""
        return

    async def stop(self) -> None:
        return None
