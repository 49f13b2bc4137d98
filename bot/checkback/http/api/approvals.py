"""The API of approvals."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from checkback.http import cursors
from checkback.http.api.reveals import log_reveal
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError, not_found
from checkback.http.shapes import Page, Shape
from checkback_channels.controls import Decide
from checkback_scheduler import Approval, ApprovalStatus

routes = Endpoints()


class ApprovalView(Shape):
    """A call that needs approval, and what came of it."""

    id: str
    thread: str
    tool: str
    arguments: dict[str, Any]
    status: ApprovalStatus
    reason: str | None
    person: str | None = Field(description="Who asked.")
    agent: str
    follow_up: str | None = Field(description="The one that it is approved in advance for.")
    created_at: datetime
    expires_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    started_at: datetime | None
    finished_at: datetime | None
    result: str | None


class ApprovalFilters(Shape):
    """Which approvals to list."""

    thread: str | None = None
    status: ApprovalStatus | None = None
    cursor: str | None = None
    limit: int = Field(200, ge=1, le=1000)


class Decision(Shape):
    """Whether the call may run."""

    decision: Literal["approve", "deny"]


@routes.add("GET", "/api/approvals", "person")
async def list_approvals(call: Call, query: ApprovalFilters) -> Page[ApprovalView]:
    """Approvals, oldest first. A person sees those that they asked for or may decide."""
    found: list[Approval] = []
    after, filters = cursors.read(query.cursor), {"thread": query.thread, "status": query.status}
    while len(found) <= query.limit:
        page = await call.runtime.store.approvals(**filters, after=after, limit=1000)
        found += await _visible(call, page)
        if len(page) < 1000:
            break
        after = page[-1].created_at, page[-1].id
    items = found[: query.limit]
    more = cursors.at(items[-1].created_at, items[-1].id) if len(found) > query.limit else None
    return Page(items=await _views(call, items), next=more)


@routes.add("POST", "/api/approvals/{id}", "person")
async def decide(call: Call, body: Decision) -> ApprovalView:
    """Approve or deny a call. Only the first decision counts: a later one gets a 409."""
    id, runtime = call.path("id"), call.runtime
    await runtime.policy.refresh()
    if not await _visible(call, await runtime.store.approvals(id=id)):
        raise not_found(f"approval {id}")
    asked = Decide(id, body.decision == "approve")
    result = await runtime.decisions.perform(call.caller.actor, asked, call.caller.program)
    if not result.changed:
        status, code = (409, "already_decided") if result.ok else (403, "not_an_approver")
        raise ApiError(status, code, result.text)
    for view in await _views(call, await runtime.store.approvals(id=id)):
        return view
    raise not_found(f"approval {id}")


async def _visible(call: Call, approvals: list[Approval]) -> list[Approval]:
    caller, decisions = call.caller, call.runtime.decisions
    if caller.admin:
        return approvals
    places = await decisions.destinations(approvals)
    return [
        each
        for each in approvals
        if each.person == caller.person
        or decisions.may_decide(caller.actor, each, places[each.thread])
    ]


async def _views(call: Call, approvals: list[Approval]) -> list[ApprovalView]:
    await log_reveal(call, "approvals", approvals)
    return [ApprovalView.model_validate(each, from_attributes=True) for each in approvals]
