"""`POST /api/events/{name}` for an event with a `sender`, whose own proof takes a token's place."""

from aiohttp import web

from checkback.http.endpoints import read_body
from checkback.http.errors import ApiError
from checkback.watches.events.intake import EventIntake
from checkback.watches.senders.known import MAX_BODY_BYTES
from checkback.watches.senders.proofs import Unproven


async def receive(events: EventIntake, name: str, request: web.Request) -> web.Response:
    """Never 429: several senders drop what gets one, and none can be told to slow down."""
    try:
        new = await _deliver(events, name, request)
    except ApiError as refusal:
        await events.note_refusal(name, refusal.message)
        raise
    return web.json_response({"duplicate": not new}, status=202)


async def _deliver(events: EventIntake, name: str, request: web.Request) -> bool:
    body = await read_body(request, MAX_BODY_BYTES)
    try:
        return await events.deliver(name, request.headers, body)
    except Unproven as error:
        raise ApiError(401, "unauthorized", str(error)) from None
