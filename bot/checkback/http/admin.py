"""The API of the policy, people and records, and the clock in `dev`."""

from datetime import datetime
from typing import Any

from aiohttp import web
from pydantic import Field

from checkback import housekeeping
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError, invalid, not_found
from checkback.http.shapes import Id, Page, Shape
from checkback.proactivity.policy import Policy
from checkback.proactivity.policy_keeper import PolicyConflict, PolicyError
from checkback.times import from_minutes

routes = Endpoints()

_TEN_YEARS_IN_MINUTES = 10 * 525_600


class PolicyChange(Policy):
    """Any of the policy's keys. Those left out stay as they are."""

    # The keeper validates these two, once `#name` has been turned into an id.
    allowed_destinations: list[str] = Field(default_factory=list)
    quiet_hours_exempt: list[str] = Field(default_factory=list)


class Traces(Shape):
    person: str
    counts: dict[str, int]


class RecordBody(Shape):
    value: dict[str, Any]
    owner: Id | None = None


class RecordView(Shape):
    id: str
    value: dict[str, Any]


class ByOwner(Shape):
    owner: str | None = None


class Now(Shape):
    now: datetime


class Advance(Shape):
    advance_minutes: float = Field(ge=0, le=_TEN_YEARS_IN_MINUTES, strict=True)


@routes.add("GET", "/api/admin/policy", "admin")
async def get_policy(call: Call) -> Policy:
    """The policy. The `ETag` header holds its version."""
    policy = await call.bot.policy.refresh()
    call.headers["ETag"] = f'"{call.bot.policy.version}"'
    return policy


@routes.add("PATCH", "/api/admin/policy", "admin")
async def change_policy(call: Call, body: PolicyChange) -> Policy:
    """Change some keys. With `If-Match`, only if nobody else has changed any since."""
    expected = call.request.headers.get("If-Match", "").strip('"')
    if expected and not (expected.isdecimal() and len(expected) < 18):
        raise invalid("If-Match must be the ETag of an earlier answer.")
    try:
        await call.bot.policy.update(
            body.model_dump(exclude_unset=True),
            actor=call.caller.person,
            if_version=int(expected) if expected else None,
        )
    except PolicyConflict as error:
        raise ApiError(412, "policy_changed", str(error)) from None
    except PolicyError as error:
        raise invalid(error) from None
    return await get_policy(call)


@routes.add("GET", "/api/people/{id}", "admin")
async def preview_forgetting(call: Call) -> Traces:
    """What forgetting a person would delete."""
    return Traces(person=call.path("id"), counts=await call.bot.forget(_person(call), dry_run=True))


@routes.add("DELETE", "/api/people/{id}", "admin")
async def forget(call: Call) -> Traces:
    """Delete a person's follow-ups, preferences, records and messages."""
    counts = await call.bot.forget(_person(call))
    await call.runtime.store.log(call.caller.person, "forget", call.path("id"))
    return Traces(person=call.path("id"), counts=counts)


@routes.add("GET", "/api/records/{collection}", "admin")
async def list_records(call: Call, query: ByOwner) -> Page[RecordView]:
    """A collection's records."""
    found = await call.bot.records.list(call.path("collection"), owner=query.owner)
    return Page(items=[RecordView(id=id, value=value) for id, value in found.items()], next=None)


@routes.add("GET", "/api/records/{collection}/{id}", "admin")
async def get_record(call: Call) -> RecordView:
    """One record."""
    value = await call.bot.records.get(call.path("collection"), call.path("id"))
    if value is None:
        raise not_found(f"record {call.path('id')}")
    return RecordView(id=call.path("id"), value=value)


@routes.add("PUT", "/api/records/{collection}/{id}", "admin")
async def put_record(call: Call, body: RecordBody) -> RecordView:
    """Store a record."""
    try:
        await call.bot.records.put(
            call.path("collection"), call.path("id"), body.value, owner=body.owner
        )
    except ValueError as error:
        raise invalid(error) from None
    return RecordView(id=call.path("id"), value=body.value)


@routes.add("DELETE", "/api/records/{collection}/{id}", "admin", status=204)
async def delete_record(call: Call) -> web.Response:
    """Delete a record, if it exists."""
    await call.bot.records.delete(call.path("collection"), call.path("id"))
    return web.Response(status=204)


@routes.add("GET", "/api/clock", "admin", dev_only=True)
async def get_clock(call: Call) -> Now:
    """The bot's time."""
    return Now(now=call.runtime.clock.now())


@routes.add("POST", "/api/clock", "admin", dev_only=True)
async def advance_clock(call: Call, body: Advance) -> Now:
    """Move the bot's time forward."""
    await housekeeping.advance_clock(call.runtime, from_minutes(body.advance_minutes))
    return await get_clock(call)


def _person(call: Call) -> str:
    if ":" not in call.path("id") or len(call.path("id")) > 300:
        raise invalid("A person is written as <channel>:<id>, such as slack:U0123.")
    return call.path("id")
