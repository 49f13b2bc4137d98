"""The API that wakes threads from outside."""

import json
import re

from checkback.fetch.visible_text import decode
from checkback.http.endpoints import Call, Endpoints, read_body
from checkback.http.errors import ApiError, invalid, not_found
from checkback.http.shapes import Shape
from checkback.inbound import notifications

routes = Endpoints()

_ESCAPES = re.compile(r"\\\\|\\/|(?:\\u[0-9a-fA-F]{4})+")


class Notification(Shape):
    """News for a thread's agent, and where it comes from."""

    source: str = "outside"
    text: str


class Notified(Shape):
    """Whether the idempotency key had been used before."""

    duplicate: bool


class Emitted(Shape):
    """How many watches an event woke."""

    duplicate: bool
    woken: int


@routes.add("POST", "/api/threads/{id}/notify", "notifier", status=202)
async def notify(call: Call, body: Notification) -> Notified:
    """Wake one thread's agent. A repeated `Idempotency-Key` header changes nothing."""
    key = call.request.headers.get("Idempotency-Key")
    store, channels = call.runtime.store, call.runtime.channels
    try:
        new = await notifications.notify(
            store, channels, call.path("id"), body.source, body.text, key
        )
    except LookupError:
        raise not_found(f"thread {call.path('id')}") from None
    except ValueError as error:
        raise invalid(error) from None
    return Notified(duplicate=not new)


@routes.add("POST", "/api/events/{name}", "notifier", status=202)
async def emit(call: Call) -> Emitted:
    """Wake each watch on this event whose `contains` matches the body, which can be any text.

    A repeated `Idempotency-Key` header changes nothing.
    """
    text = _unescaped(decode(await read_body(call.request), call.request.charset))
    key = call.request.headers.get("Idempotency-Key")
    try:
        woken = await call.runtime.watches.emit(call.path("name"), text, key)
    except LookupError as error:
        raise ApiError(404, "not_found", str(error)) from None
    return Emitted(duplicate=woken is None, woken=woken or 0)


def _unescaped(body: str) -> str:
    """JSON writers spell é as \\u00e9 and / as \\/. The rest stays as it was sent."""

    def plain(escapes: re.Match[str]) -> str:
        return escapes[0] if escapes[0] == r"\\" else str(json.loads(f'"{escapes[0]}"'))

    return _ESCAPES.sub(plain, body) if body.lstrip().startswith(("{", "[")) else body
