"""The files that one turn can read: opening new ones, the tool for the rest, and what to own up."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from checkback.core.tool import FROM_OUTSIDE, Tool, ToolError, tool
from checkback.core.turn import Attachment, Media
from checkback.files import contents, excerpts
from checkback.files.contents import Contents
from checkback.files.references import MAX_BYTES, MAX_FILES, TOO_LARGE, file_of, unopened
from checkback_channels.files import DOWNLOAD_SECONDS, TooLarge
from checkback_channels.protocol import Channel
from checkback_channels.values import Unavailable
from checkback_scheduler import Json

TOOL = "read_attachment"
_SECONDS = DOWNLOAD_SECONDS + 2 * contents.PDF_SECONDS
_MOST_LISTED = 20
_NO_MODEL = "no model is set up, and the rule-based agent reads no files"
_NOT_TAKEN = "the model refused it, and may not take this kind of file"
_ONLY_ENDS = "it is long, so I started from only its beginning and its end"


class Shelf:
    """Fetches a file from its channel at most once in a turn, and keeps nothing afterwards."""

    def __init__(self, channel: Channel, thread: str, has_a_reader: bool) -> None:
        self._channel = channel
        self._thread = thread
        self._has_a_reader = has_a_reader
        self._known: dict[str, Json] = {}
        self._read: dict[str, Contents] = {}
        self._unread: dict[str, str] = {}
        self._in_part: dict[str, str] = {}
        self.media = Media()

    def add(self, references: Iterable[Json]) -> None:
        self._known |= {each["id"]: each for each in references}

    async def open_all(self, references: Sequence[Json]) -> dict[str, Attachment]:
        """Those that came with a turn's messages, by id. Past a message's worth, the tool must."""
        self.add(references)
        ids = list(dict.fromkeys(each["id"] for each in references))
        later = [id for id in ids if not self._known[id]["unreadable"]][:-MAX_FILES]
        opened = await asyncio.gather(*(self._open(id) for id in ids if id not in later))
        return {each.id: each for each in [*unopened(references), *opened]}

    @property
    def tools(self) -> list[Tool]:
        if not self._has_a_reader or all(each["unreadable"] for each in self._known.values()):
            return []
        return [replace(tool(self._read_again, name=TOOL), result_is_kept=False)]

    def admissions(self) -> str:
        """For the end of the reply, so that it does not depend on the model's honesty."""
        unread = self._unread | dict.fromkeys(self.media.refused, _NOT_TAKEN)
        notes = [f"I could not read {self._name(id)}: {why}." for id, why in unread.items()]
        notes += [f"About {self._name(id)}: {how}." for id, how in self._in_part.items()]
        return "\n\n".join(notes)

    async def _open(self, id: str) -> Attachment:
        [attachment] = unopened([self._known[id]])
        try:
            read = await self._contents(id)
        except LookupError as error:
            return replace(attachment, unreadable=str(error))
        if read.media:
            return replace(attachment, media=read.media, media_type=read.media_type)
        text = read.text or "(The file is empty.)"
        if len(text) > excerpts.MAX_CHARS:
            text = await asyncio.to_thread(excerpts.ends, text)
            self._in_part[id] = "; ".join(filter(None, [read.left_out, _ONLY_ENDS]))
        return replace(attachment, text=text, left_out=self._in_part.get(id, ""))

    async def _read_again(
        self,
        file: Annotated[str, Field(description="Its id.")],
        find: Annotated[str | None, Field(description="Give only lines with these words.")] = None,
        from_line: int | None = None,
    ) -> str:
        """Read a file that was attached in this thread. A long one gives its start and end."""
        id = self._id_of(file.strip())
        try:
            read = await self._contents(id)
        except LookupError as error:
            raise ToolError(f"It cannot be read: {error}.") from None
        if read.media:
            self.media.opened.append(await self._open(id))
            return f"The file follows. It is {FROM_OUTSIDE}."
        first = max(from_line or 1, 1)
        if find:
            text = await asyncio.to_thread(excerpts.matching, read.text, find, first)
        elif from_line:
            text = await asyncio.to_thread(excerpts.stretch, read.text, first)
        else:
            text = (await self._open(id)).text
        return f"What follows is {FROM_OUTSIDE}.\n{text}"

    def _id_of(self, given: str) -> str:
        latest_first = list(reversed(self._known.values()))
        for each in latest_first:
            if given in (each["id"], each["name"]):
                return str(each["id"])
        listed = ", ".join(f"{e['id']} ({e['name']})" for e in latest_first[:_MOST_LISTED])
        raise ToolError(f"This thread has no such file. It has: {listed}.")

    async def _contents(self, id: str) -> Contents:
        try:
            read = self._read[id] = self._read.get(id) or await self._fetch(id)
        except LookupError as error:
            self._unread[id] = str(error)
            raise
        self._unread.pop(id, None)
        if read.left_out:
            self._in_part.setdefault(id, read.left_out)
        return read

    async def _fetch(self, id: str) -> Contents:
        file = file_of(self._known[id])
        if file.unreadable or not self._has_a_reader:
            raise LookupError(file.unreadable or _NO_MODEL)
        # A channel need not subclass the protocol, and then has no default.
        fetch = getattr(type(self._channel), "fetch_file", Channel.fetch_file)
        try:
            async with asyncio.timeout(_SECONDS):
                raw = await fetch(self._channel, self._thread, file, MAX_BYTES)
                return await asyncio.to_thread(contents.read, raw)
        except TooLarge:
            raise LookupError(TOO_LARGE) from None
        except (Unavailable, TimeoutError):
            raise LookupError("it could not be fetched just now, so ask me again") from None

    def _name(self, id: str) -> str:
        """As code, so that a name is neither markup nor a mention."""
        return "`{}`".format(self._known[id]["name"].replace("`", "'"))
