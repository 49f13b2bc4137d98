"""The API that moves the clock, in `dev` only."""

from datetime import datetime

from pydantic import Field

from checkback.http.endpoints import Call, Endpoints
from checkback.http.shapes import Shape
from checkback.times import from_minutes

routes = Endpoints()

_TEN_YEARS_IN_MINUTES = 10 * 525_600


class Now(Shape):
    """The bot's time."""

    now: datetime


class Advance(Shape):
    """How far to move the bot's time."""

    advance_minutes: float = Field(ge=0, le=_TEN_YEARS_IN_MINUTES, strict=True)


@routes.add("GET", "/api/clock", "admin", dev_only=True)
async def get_clock(call: Call) -> Now:
    """The bot's time."""
    return Now(now=call.runtime.clock.now())


@routes.add("POST", "/api/clock", "admin", dev_only=True)
async def advance_clock(call: Call, body: Advance) -> Now:
    """Move the bot's time forward."""
    await call.runtime.housekeeping.advance_clock(from_minutes(body.advance_minutes))
    return await get_clock(call)
