"""A channel that keeps its posts in a list."""

from checkback_channels.files import File
from checkback_channels.protocol import Channel
from checkback_channels.values import (
    Absent,
    Delivered,
    Destination,
    Post,
    Profile,
    ReconcileResult,
    SendResult,
)


class MemoryChannel(Channel):
    """A channel for tests. What the bot posts is in `posts`.

    Add a person to `deactivated` to have them leave.
    """

    def __init__(self, name: str = "web") -> None:
        """With a built-in channel's name, it takes that one's place."""
        self.name = name
        self.posts: list[Post] = []
        self.deactivated: set[str] = set()
        self.files: dict[str, bytes] = {}
        """What `fetch_file` gives, by `File.source`."""

    async def destination(self, thread: str) -> Destination:
        return Destination(self.name)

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
