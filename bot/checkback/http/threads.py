"""The API of web threads."""

import asyncio
import json
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from aiohttp import web
from pydantic import AfterValidator, Field

from checkback import intake
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError, invalid, not_found
from checkback.http.shapes import NumberedPaging, Page, Shape
from checkback.times import zone_name
from checkback_channels.values import Message
from checkback_scheduler.database import DatabaseUnavailable
from checkback_scheduler.signals import wait_for
from checkback_scheduler.values import Shown, Thread, new_id

routes = Endpoints()

CLOSING = web.AppKey("checkback_closing", asyncio.Event)
_STREAM_POLL_SECONDS = 1


class NewThread(Shape):
    timezone: Annotated[str, AfterValidator(zone_name)] | None = None


class ThreadView(Shape):
    id: str
    title: str
    timezone: str | None
    created_at: datetime


class NewMessage(Shape):
    text: str


class MessageView(Shape):
    id: str
    role: Literal["person", "agent", "notice"]
    text: str
    human_initiated: bool
    created_at: datetime


class Accepted(Shape):
    id: str


@routes.add("POST", "/api/threads", "person", status=201)
async def create_thread(call: Call, body: NewThread) -> ThreadView:
    """Start a web thread."""
    async with call.runtime.store.edit(f"web:{new_id()}") as edit:
        edit.change(owner=call.caller.person, timezone=body.timezone, destination="web")
    return _thread_view(edit.thread)


@routes.add("GET", "/api/threads", "person")
async def list_threads(call: Call, query: NumberedPaging) -> Page[ThreadView]:
    """The caller's web threads, the newest first."""
    found = await call.runtime.store.feed.threads(call.caller.person, query.cursor, query.limit + 1)
    more = str(query.cursor + query.limit) if len(found) > query.limit else None
    return Page(items=[_thread_view(thread) for thread in found[: query.limit]], next=more)


@routes.add("POST", "/api/threads/{id}/messages", "person", status=202)
async def post_message(call: Call, body: NewMessage) -> Accepted:
    """Say something. A repeated `Idempotency-Key` header changes nothing."""
    thread = await web_thread(call)
    if not body.text.strip():
        raise invalid("text is empty.")
    if len(body.text) > intake.MAX_MESSAGE_CHARS:
        limit = f"{intake.MAX_MESSAGE_CHARS:,}"
        raise ApiError(413, "message_too_long", f"text is over {limit} characters.")
    key = call.request.headers.get("Idempotency-Key", "")[:200]
    person = call.caller.person
    message = Message(
        thread.id,
        person,
        body.text,
        id=new_id(),
        aliases=[f"{thread.id}/{key}"] if key else [],
        name=person.partition(":")[2],
        private=person == thread.owner,
    )
    await intake.receive(call.runtime, message)
    return Accepted(id=message.id)


@routes.add("GET", "/api/threads/{id}/messages", "person")
async def list_messages(call: Call, query: NumberedPaging) -> Page[MessageView]:
    """What was posted, the oldest first."""
    thread = await web_thread(call)
    found = await call.runtime.store.feed.after(thread.id, query.cursor, query.limit + 1)
    more = str(found[query.limit - 1][0]) if len(found) > query.limit else None
    return Page(items=[_message_view(shown) for _, shown in found[: query.limit]], next=more)


class StreamStart(Shape):
    cursor: int = Field(0, ge=0, le=2**62)


@routes.add("GET", "/api/threads/{id}/stream", "person")
async def stream_messages(call: Call, query: StreamStart) -> web.StreamResponse:
    """The messages as server-sent events. `Last-Event-ID` resumes."""
    thread, store = await web_thread(call), call.runtime.store
    last = call.request.headers.get("Last-Event-ID", "")
    position = int(last) if last.isdecimal() and len(last) < 18 else query.cursor
    response = web.StreamResponse(
        headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"}
    )
    await response.prepare(call.request)
    closing = call.request.config_dict[CLOSING]
    with (
        store.database.signals.watch("shown") as changed,
        suppress(ConnectionError, DatabaseUnavailable),
    ):
        while not closing.is_set():
            found = await store.feed.after(thread.id, position, 200)
            for position, shown in found:
                data = json.dumps(_message_view(shown).model_dump(mode="json"))
                await response.write(f"id: {position}\ndata: {data}\n\n".encode())
            if not found:
                await response.write(b":\n\n")  # fails once the reader has left
                await wait_for(changed, _STREAM_POLL_SECONDS)
    return response


async def web_thread(call: Call) -> Thread:
    """Someone else's thread looks the same as one that does not exist."""
    thread = await call.runtime.store.thread(call.path("id"))
    if (
        thread
        and thread.channel == "web"
        and (call.caller.admin or thread.owner == call.caller.person)
    ):
        return thread
    raise not_found(f"web thread {call.path('id')}")


def _thread_view(thread: Thread) -> ThreadView:
    return ThreadView.model_validate(thread, from_attributes=True)


def _message_view(shown: Shown) -> MessageView:
    return MessageView.model_validate(shown, from_attributes=True)
