"""Routes for whatever runs the bot."""

import asyncio

from aiohttp import web

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError
from checkback.http.shapes import Shape
from checkback.monitoring.metrics import CONTENT_TYPE
from checkback_scheduler import DatabaseUnavailable

routes = Endpoints()

READY_SECONDS = 3


class Health(Shape):
    """The answer of a healthy process."""

    status: str = "ok"


@routes.add("GET", "/healthz", "anyone")
async def alive(call: Call) -> Health:
    """The process is running."""
    return Health()


@routes.add("GET", "/readyz", "anyone")
async def ready(call: Call) -> Health:
    """The database answers. Otherwise a 503."""
    # Platforms and the model are left out: taking a replica away would not mend them.
    try:
        async with asyncio.timeout(READY_SECONDS):
            await call.runtime.store.state.read()
    except (DatabaseUnavailable, TimeoutError):
        raise ApiError(503, "unavailable", "The database does not answer.") from None
    return Health()


@routes.add("GET", "/metrics", "scraper")
async def metrics(call: Call) -> web.Response:
    """Lateness, backlog, outcomes, deliveries and spend, in Prometheus's text format."""
    text = await call.runtime.metrics.scrape()
    return web.Response(body=text, headers={"Content-Type": CONTENT_TYPE})
