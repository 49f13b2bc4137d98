"""The web channel. It delivers into the bot's own feed; the API and the pages are the bot's."""

import re
from typing import Protocol, cast

from checkback_channels.files import File
from checkback_channels.posts import Absent, Delivered, Post, RetryLater
from checkback_channels.protocol import Channel, Host
from checkback_channels.values import Destination, Message, Unavailable

WEB = "web"
"""The name of the channel, and of its one destination."""

_CONFIRMATION = re.compile(r"⏰ (.+) · `(\w+)`")


def split_confirmations(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Undo `send`: the post's own text, and the summary and id of each line that it gained."""
    parts = text.split("\n\n")
    found: list[tuple[str, str]] = []
    while parts and (line := _CONFIRMATION.fullmatch(parts[-1])):
        found.insert(0, (line[1], line[2]))
        parts.pop()
    return "\n\n".join(parts), found


def progress_key(thread: str) -> str:
    """The note in which the chat page finds what a long turn is doing, on any replica."""
    return f"{thread}/progress"


class Feed(Protocol):
    """What the web channel needs of its host, beyond what every channel gets."""

    async def show(self, post: Post, text: str) -> None:
        """Add a post to its thread, unless one with its id is there."""

    async def upload(self, thread: str, id: str) -> bytes | None:
        """The content of a file that was uploaded to that thread."""


class WebChannel(Channel):
    """Delivers a post by adding it to the feed that the chat page and the API read."""

    name = WEB
    shows_confirmations = True

    async def start(self, host: Host) -> None:
        self._host = host
        self._feed = cast(Feed, host)

    async def destination(self, thread: str) -> Destination:
        return Destination(WEB, confidential=True)

    async def send(self, post: Post) -> Delivered | RetryLater:
        times = [f"⏰ {card.brief or card.summary} · `{card.id}`" for card in post.confirms]
        try:
            await self._feed.show(post, "\n\n".join([post.markdown, *times]))
        except Unavailable as error:
            return RetryLater(str(error))
        return Delivered(post.id)

    async def reconcile(self, post: Post) -> Absent:
        return Absent()  # the feed ignores an id that it has

    async def show_progress(self, message: Message, tool: str | None) -> None:
        await self._host.remember(progress_key(message.thread), {"tool": tool})

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        if (content := await self._feed.upload(thread, file.source)) is None:
            raise LookupError("it has been deleted")
        return content

    def link(self, thread: str) -> str:
        return f"./#{thread}"
