"""Server-sent events. They are read from the database, so any replica can serve them."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic import Field

from checkback.http.endpoints import Call
from checkback.http.errors import ApiError
from checkback.http.shapes import Shape
from checkback.http.streams.lookout import LOOKOUT, Reader
from checkback_scheduler import DatabaseUnavailable, wait_for

_HEARTBEAT_SECONDS = 15
_SHORTEST_PAUSE_SECONDS = 0.05
_HEADERS = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
}


class StreamStart(Shape):
    """The position after which a stream starts."""

    cursor: int = Field(0, ge=0, le=2**62)


def event(data: Any, *, id: int | None = None, name: str | None = None) -> str:
    fields = {"event": name, "id": id, "data": json.dumps(data)}
    return "".join(f"{key}: {value}\n" for key, value in fields.items() if value) + "\n"


def resume_from(call: Call, query: StreamStart) -> int:
    last = call.request.headers.get("Last-Event-ID", "")
    return int(last) if last.isdecimal() and len(last) < 18 else query.cursor


async def stream(
    reader: Reader, news: Callable[[bool], Awaitable[list[str]]], heartbeat: str = ":\n\n"
) -> web.StreamResponse:
    """Send `news` as it comes, until the reader leaves or is no longer let in.

    `news` is told whether to read the database. If not, only the reader's list has changed.
    """
    call, response = reader.call, web.StreamResponse(headers=_HEADERS)
    await response.prepare(call.request)
    with suppress(ConnectionError, DatabaseUnavailable, ApiError):
        async with call.request.config_dict[LOOKOUT].watching(reader):
            silent_until = 0.0
            while not reader.ended:
                stale, reader.stale = reader.stale, False
                events = await news(stale)
                if events and stale:
                    # After the read, so that nothing written since a revocation is sent.
                    again = await Call.authorised(call.request, call.runtime, "person")
                    if again.caller != call.caller:
                        break
                if events or time.monotonic() >= silent_until:
                    await response.write(("".join(events) or heartbeat).encode())
                    silent_until = time.monotonic() + _HEARTBEAT_SECONDS
                if stale:
                    await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
                await wait_for(reader.woken, silent_until - time.monotonic())
    return response
