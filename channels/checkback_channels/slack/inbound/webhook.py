"""Slack's requests over HTTP. Bolt checks the signature and answers the URL handshake."""

import json
import logging
from collections.abc import Awaitable, Callable

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.middleware.async_middleware import AsyncMiddleware

from checkback_channels.slack.inbound.requests import Inbound
from checkback_channels.values import Json, Unavailable

log = logging.getLogger(__name__)

MALFORMED = (LookupError, TypeError, AttributeError, ValueError, RecursionError)


async def acknowledgement(inbound: Inbound, body: Json) -> BoltResponse:
    try:
        answer = await inbound.handle(body)
    except Unavailable as error:
        return refusal(503, "unavailable", str(error))
    except MALFORMED as error:
        log.warning("Could not read a request from Slack", exc_info=True)
        return refusal(400, "bad_request", f"This is not a payload that Slack sends: {error!r}")
    return BoltResponse(status=200, body=dict(answer) if answer else "")


def refusal(status: int, code: str, message: str) -> BoltResponse:
    return BoltResponse(
        status=status, body=json.dumps({"error": {"code": code, "message": message}})
    )


class Webhook:
    """The handler of Slack's POSTs."""

    def __init__(self, inbound: Inbound, signing_secret: str) -> None:
        # Not a listener, which Bolt acknowledges before it runs; and ahead of Bolt's own
        # authorisation, which answers 200 and drops the event when auth.test fails.
        self._app = AsyncApp(
            name="checkback",
            logger=log,
            token="unused",  # Bolt wants one, but makes no call for what is left to it.
            signing_secret=signing_secret,
            before_authorize=_Intake(inbound),
        )

    async def serve(self, request: web.Request) -> web.StreamResponse:
        try:
            parsed = await to_bolt_request(request)
        except MALFORMED:
            response = refusal(400, "bad_request", "The body is not Slack's JSON or form data.")
        else:
            response = await self._app.async_dispatch(parsed)
        if response.status == 401:
            response = refusal(401, "bad_signature", "The Slack signature is wrong or too old.")
        return await to_aiohttp_response(response)


class _Intake(AsyncMiddleware):
    def __init__(self, inbound: Inbound) -> None:
        self._inbound = inbound

    async def async_process(
        self,
        *,
        req: AsyncBoltRequest,
        resp: BoltResponse,
        next: Callable[[], Awaitable[BoltResponse]],
    ) -> BoltResponse:
        if req.body.get("type") == "url_verification":
            return await next()
        return await acknowledgement(self._inbound, req.body)
