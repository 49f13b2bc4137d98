"""A file that came with a message, and fetching it within a limit."""

from collections.abc import AsyncIterable
from dataclasses import dataclass

DOWNLOAD_SECONDS = 30


@dataclass(frozen=True)
class File:
    """Where a file is. Its bytes are asked of the channel each time that it is read."""

    name: str
    source: str
    """The channel's own address for it, handed back in `Channel.fetch_file`."""
    media_type: str = ""
    size: int | None = None
    unreadable: str = ""
    """Why it cannot be fetched, if that is known already. It follows the file's name."""


class TooLarge(LookupError):
    """The file is over the limit that was given."""


async def read_at_most(chunks: AsyncIterable[bytes], most: int, announced: int | None) -> bytes:
    """Counts while it reads, since a size that was announced may be wrong or absent."""
    if (announced or 0) > most:
        raise TooLarge
    content = bytearray()
    async for chunk in chunks:
        content += chunk
        if len(content) > most:
            raise TooLarge
    return bytes(content)
