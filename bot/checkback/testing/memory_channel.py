"""A channel that keeps its posts in a list."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from types import MappingProxyType

from checkback.simulation.windows import ReplyWindow, with_its_gaps
from checkback_channels.files import File
from checkback_channels.posts import Absent, Delivered, Post, ReconcileResult, SendResult
from checkback_channels.protocol import Channel
from checkback_channels.values import Destination, Profile
from checkback_channels.windows import Template
from checkback_scheduler import channel_name


class MemoryChannel(Channel):
    """A channel for tests. What the bot posts is in `posts`.

    Add a person to `deactivated` to have them leave.
    """

    windows: Mapping[str | None, ReplyWindow] = MappingProxyType({})

    def __init__(self, name: str = "web", *, open_to_anyone: bool = False) -> None:
        """With a built-in channel's name, it takes that one's place."""
        self.name = name
        self.open_to_anyone = open_to_anyone
        self.posts: list[Post] = []
        self.deactivated: set[str] = set()
        self.files: dict[str, bytes] = {}
        """What `fetch_file` gives, by `File.source`."""

    def give_reply_window(
        self, thread: str | None = None, *, hours: float = 24, templates: Sequence[Template] = ()
    ) -> None:
        """To one thread, or to all. A template's parameters default to the gaps in its text."""
        if not hours > 0:
            raise ValueError("hours must be more than 0")
        if thread and channel_name(thread) != self.name:
            raise ValueError(
                f"{thread!r} is not on this channel, whose ids start with {self.name}:"
            )
        window = ReplyWindow(timedelta(hours=hours), [with_its_gaps(each) for each in templates])
        self.windows = {**self.windows, thread: window}

    def closes_at(self, thread: str, wrote_at: datetime | None) -> datetime | None:
        window = self._window_of(thread)
        return window.closes_at(wrote_at) if window else None

    async def templates(self, thread: str) -> Sequence[Template]:
        window = self._window_of(thread)
        return window.templates if window else ()

    async def destination(self, thread: str) -> Destination:
        return Destination(self.name, shared=self.open_to_anyone, confidential=self.open_to_anyone)

    async def profile(self, person: str) -> Profile:
        # A subclass from before there was such a set may not have called `__init__`.
        return Profile(active=person not in getattr(self, "deactivated", ()))

    async def send(self, post: Post) -> SendResult:
        self.posts.append(post)
        return Delivered(post.id)

    async def reconcile(self, post: Post) -> ReconcileResult:
        return Delivered(post.id) if any(p.id == post.id for p in self.posts) else Absent()

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        if file.source not in self.files:
            raise LookupError("it has been deleted")
        return self.files[file.source]

    def _window_of(self, thread: str) -> ReplyWindow | None:
        return self.windows.get(thread) or self.windows.get(None)
