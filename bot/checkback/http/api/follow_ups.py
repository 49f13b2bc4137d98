"""The API of follow-ups."""

from collections.abc import Awaitable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field, StrictBool, StrictInt

from checkback.http import cursors
from checkback.http.api.reveals import log_reveal
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError, invalid, not_found
from checkback.http.shapes import Id, Minutes, Page, Shape
from checkback_scheduler import FollowUp, Status

routes = Endpoints()

_REFUSALS = {
    "unknown_thread": (404, "There is no such thread."),
    "unknown_person": (404, "That person has not written in a private thread."),
    "destination_not_allowed": (403, "The policy's allowed_destinations leave this thread out."),
    "too_many_for_thread": (409, "This thread has as many active follow-ups as the policy allows."),
    "too_many_for_person": (409, "This person has as many active follow-ups as the policy allows."),
    "too_many_for_agent": (409, "This agent has as many active follow-ups as the policy allows."),
}


class FollowUpView(Shape):
    """A follow-up."""

    id: str
    thread: str
    instruction: str
    key: str | None
    due_at: datetime
    expected_at: datetime
    status: Status
    reason: str | None
    person: str | None
    agent: str | None
    set_by: Literal["agent", "code"]
    every_minutes: int | None
    cron: str | None
    until: datetime | None
    standing: Annotated[bool, BeforeValidator(bool)]
    adopt_by: datetime | None = Field(description="Set while it waits for a new owner.")
    created_at: datetime


class Added(FollowUpView):
    """The new follow-up, or the active one that already had its key."""

    result: Literal["scheduled", "exists"]

    @property
    def http_status(self) -> int:
        return 201 if self.result == "scheduled" else 200


class NewTime(Shape):
    """A time, as a delay or as a date and time."""

    delay_minutes: Minutes | None = Field(
        None, validation_alias=AliasChoices("delay_minutes", "delayMinutes")
    )
    run_at: str | None = Field(None, validation_alias=AliasChoices("run_at", "runAt"))


class NewFollowUp(NewTime):
    """A follow-up to set, in a thread or in a person's last private thread."""

    thread: Id | None = None
    person: Id | None = None
    instruction: str
    key: str | None = None
    every_minutes: StrictInt | None = None
    cron: str | None = None
    until: str | None = None
    respect_quiet_hours: StrictBool = True
    standing: StrictBool = False


class Filters(Shape):
    """Which follow-ups to list."""

    thread: str | None = None
    person: str | None = None
    status: Status | None = None
    key: str | None = None
    cursor: str | None = None
    limit: int = Field(200, ge=1, le=1000)


class ByKey(Shape):
    """The key of the follow-ups to cancel."""

    key: str


class Cancelled(Shape):
    """How many follow-ups were cancelled."""

    cancelled: int


@routes.add("GET", "/api/follow-ups", "person")
async def list_follow_ups(call: Call, query: Filters) -> Page[FollowUpView]:
    """Follow-ups, soonest first. A person sees only their own."""
    filters = query.model_dump(exclude={"cursor", "limit"})
    if not call.caller.admin:
        filters["person"] = call.caller.person
    after = cursors.read(query.cursor)
    found = await call.runtime.store.follow_ups(**filters, after=after, limit=query.limit + 1)
    items = found[: query.limit]
    more = cursors.after(items[-1]) if len(found) > query.limit else None
    await log_reveal(call, "follow_ups", items)
    return Page(items=[view(item) for item in items], next=more)


@routes.add("POST", "/api/follow-ups", "admin", status=201)
async def add_follow_up(call: Call, body: NewFollowUp) -> Added:
    """Set a follow-up. If an active one has its key, that one comes back with a 200."""
    try:
        result = await call.follow_ups.add(**body.model_dump())
    except ValueError as error:
        raise invalid(error) from None
    if result.follow_up is None:
        status, message = _REFUSALS[str(result.reason)]
        raise ApiError(status, str(result.reason), message)
    if result.status == "exists":
        await log_reveal(call, "follow_ups", [result.follow_up])
    return Added.model_validate(view(result.follow_up).model_dump() | {"result": result.status})


@routes.add("DELETE", "/api/follow-ups", "admin")
async def cancel_by_key(call: Call, query: ByKey) -> Cancelled:
    """Cancel the follow-ups with a key, in every thread."""
    return Cancelled(cancelled=await call.follow_ups.cancel_key(query.key))


@routes.add("GET", "/api/follow-ups/{id}", "person")
async def get_follow_up(call: Call) -> FollowUpView:
    """One follow-up."""
    return await _logged_view(call, await reachable(call))


@routes.add("PATCH", "/api/follow-ups/{id}", "person")
async def move_follow_up(call: Call, body: NewTime) -> FollowUpView:
    """Give an active follow-up another time."""
    found = await reachable(call)
    try:
        moved = await call.follow_ups.move(found.id, **body.model_dump())
    except ValueError as error:
        raise invalid(error) from None
    if moved is None:
        raise _already_finished()
    return await _logged_view(call, moved)


@routes.add("DELETE", "/api/follow-ups/{id}", "person")
async def cancel_follow_up(call: Call) -> FollowUpView:
    """Cancel a follow-up. Cancelling it again changes nothing."""
    await call.follow_ups.cancel((await reachable(call)).id)
    found = await reachable(call)
    if found.status != "cancelled":
        raise _already_finished()
    return await _logged_view(call, found)


@routes.add("POST", "/api/follow-ups/{id}/renew", "person")
async def renew_follow_up(call: Call) -> FollowUpView:
    """Give a repeat a new horizon from now."""
    return await _continued(call, call.follow_ups.renew((await reachable(call)).id))


@routes.add("POST", "/api/follow-ups/{id}/keep", "person")
async def keep_follow_up(call: Call) -> FollowUpView:
    """Make a repeat standing. It takes an admin, or an approver whom the policy names."""
    found = await call.follow_ups.get(call.path("id"))
    thread = found and await call.runtime.store.thread(found.thread)
    approvers = call.runtime.policy.current.approvers_in(thread.destination) if thread else []
    allowed = call.caller.requester.may_keep(approvers)
    found = found if found and allowed else await reachable(call)
    return await _continued(call, call.follow_ups.keep(found.id), allowed)


async def _continued(
    call: Call, change: Awaitable[FollowUp | None], allowed: bool = True
) -> FollowUpView:
    try:
        changed = await change
    except ValueError as error:
        status, code = (409, "not_changed") if allowed else (403, "not_an_approver")
        raise ApiError(status, code, str(error)) from None
    return await _logged_view(call, changed or await reachable(call))


async def reachable(call: Call) -> FollowUp:
    found = await call.follow_ups.get(call.path("id"))
    if found and (call.caller.admin or found.person == call.caller.person):
        return found
    raise not_found(f"follow-up {call.path('id')}")


def view(follow_up: FollowUp) -> FollowUpView:
    return FollowUpView.model_validate(follow_up, from_attributes=True)


async def _logged_view(call: Call, follow_up: FollowUp) -> FollowUpView:
    await log_reveal(call, "follow_ups", [follow_up])
    return view(follow_up)


def _already_finished() -> ApiError:
    return ApiError(409, "already_finished", "That follow-up is no longer active.")
