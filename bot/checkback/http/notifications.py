"""The API that wakes threads from outside."""

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid, not_found
from checkback.http.shapes import Shape

routes = Endpoints()


class Notification(Shape):
    source: str = "outside"
    text: str


class Notified(Shape):
    duplicate: bool


@routes.add("POST", "/api/threads/{id}/notify", "notifier", status=202)
async def notify(call: Call, body: Notification) -> Notified:
    """Wake one thread's agent. A repeated `Idempotency-Key` header changes nothing."""
    key = call.request.headers.get("Idempotency-Key")
    try:
        new = await call.bot.notify(call.path("id"), body.text, source=body.source, key=key)
    except LookupError:
        raise not_found(f"thread {call.path('id')}") from None
    except ValueError as error:
        raise invalid(error) from None
    return Notified(duplicate=not new)
