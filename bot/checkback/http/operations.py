"""Routes for whatever runs the bot."""

from checkback.http.endpoints import Call, Endpoints
from checkback.http.shapes import Shape

routes = Endpoints()


class Health(Shape):
    status: str = "ok"


@routes.add("GET", "/healthz", "anyone")
async def alive(call: Call) -> Health:
    """The process is running."""
    return Health()


@routes.add("GET", "/readyz", "anyone")
async def ready(call: Call) -> Health:
    """The database answers. Otherwise a 503."""
    await call.runtime.store.state.read()
    return Health()
