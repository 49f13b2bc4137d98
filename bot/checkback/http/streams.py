"""Server-sent events. They are read from the database, so any replica can serve them."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic import Field

from checkback.http.endpoints import Call
from checkback.http.errors import ApiError
from checkback.http.shapes import Shape
from checkback_scheduler import DatabaseUnavailable, wait_for

CLOSING = web.AppKey("checkback_closing", asyncio.Event)

_POLL_SECONDS = 1
_SHORTEST_PAUSE_SECONDS = 0.05  # every thread's posts wake every stream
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


async def stream(call: Call, news: Callable[[], Awaitable[list[str]]]) -> web.StreamResponse:
    """Send `news` as it comes, until the reader leaves or is no longer let in."""
    response = web.StreamResponse(headers=_HEADERS)
    await response.prepare(call.request)
    closing = call.request.config_dict[CLOSING]
    with (
        call.runtime.store.database.signals.watch("shown", "state") as changed,
        suppress(ConnectionError, DatabaseUnavailable, ApiError),
    ):
        while not closing.is_set():
            events = await news()
            # After the read, so that nothing written since a revocation is sent.
            again = await Call.authorised(call.request, call.runtime, "person")
            if again.caller != call.caller:
                break
            await response.write(("".join(events) or ":\n\n").encode())  # fails if they have left
            await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
            if not events:
                await wait_for(changed, _POLL_SECONDS)
    return response
