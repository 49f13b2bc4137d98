"""What waits for an admin's decision, and what became of every request."""

from typing import Literal

from aiohttp import web
from pydantic import BaseModel

from checkback.approvals import wording
from checkback.approvals.approvers import names_with_approvers
from checkback.http import cursors
from checkback.http.console.frame import PAGE_SIZE, path_to, show
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid, not_found
from checkback.http.pages import redirect
from checkback.monitoring import privacy
from checkback_channels.controls import Decide
from checkback_scheduler import Approval, ApprovalStatus, Thread
from checkback_scheduler.reports import audit, search

routes = Endpoints()


class Wanted(BaseModel):
    """The list's filter, and where its page starts."""

    status: ApprovalStatus | Literal[""] = ""
    after: str = ""


@routes.page("GET", "/admin/approvals", "admin")
async def list_page(call: Call, query: Wanted) -> web.Response:
    store = call.runtime.store
    mine = await call.runtime.decisions.waiting_for(call.caller.actor, PAGE_SIZE)
    found = await store.approvals(
        status=query.status or None,
        after=cursors.read(query.after),
        latest_first=True,
        limit=PAGE_SIZE + 1,
    )
    page = found[:PAGE_SIZE]
    homes = await search.threads_of(store.database, [each.thread for each in (*mine, *page)])
    involved = [id for each in (*mine, *page) for id in _involved(each, homes[each.thread])]
    return show(
        call,
        "approvals",
        mine=[privacy.screen_approval(each, homes[each.thread]) for each in mine],
        rows=[privacy.screen_approval(each, homes[each.thread]) for each in page],
        homes=homes,
        names=await names_with_approvers(
            call.runtime.store, call.runtime.channels, involved, [each.decided_by for each in page]
        ),
        query=query,
        after=cursors.at(page[-1].created_at, page[-1].id) if len(found) > PAGE_SIZE else None,
    )


@routes.page("GET", "/admin/approvals/{id}", "admin")
async def request_page(call: Call) -> web.Response:
    return await _show_request(call)


@routes.page("POST", "/admin/approvals/{id}/reveal", "admin")
async def reveal(call: Call) -> web.Response:
    return await _show_request(call, reveal=True)


@routes.page("POST", "/admin/approvals/{id}", "admin")
async def decide(call: Call) -> web.Response:
    if (decision := call.form.get("decision")) not in ("approve", "deny"):
        raise invalid("decision must be approve or deny.")
    asked = Decide(call.path("id"), decision == "approve")
    result = await call.runtime.decisions.perform(call.caller.actor, asked, call.caller.program)
    if not result.changed:
        return await _show_request(call, problem=result.text.replace("`", ""))
    return redirect(call, path_to("approvals", asked.id, done=decision))


async def _show_request(
    call: Call, reveal: bool = False, problem: str | None = None
) -> web.Response:
    store, decisions, id = call.runtime.store, call.runtime.decisions, call.path("id")
    approval = next(iter(await store.approvals(id=id)), None)
    if approval is None or (thread := await store.thread(approval.thread)) is None:
        raise not_found(f"approval {id}")
    private = thread.confidential and approval.person != call.caller.person
    if private and reveal:
        await store.log(call.caller.person, "reveal", id)
    hidden = private and not reveal
    [card] = await decisions.cards([approval])
    steps = list((await audit.actions(store.database, PAGE_SIZE, subject=id)).values())[::-1]
    involved = [*_involved(approval, thread), *(step.actor for step in steps)]
    called = await names_with_approvers(
        call.runtime.store, call.runtime.channels, involved, [*card.approvers, approval.decided_by]
    )
    may_decide = decisions.may_decide(call.caller.actor, approval, thread.destination)
    return show(
        call,
        "approval",
        409 if problem else 200,
        approval=privacy.screen_approval(approval, thread) if hidden else approval,
        thread=thread,
        hidden=hidden,
        undecided=card.undecided,
        terms="" if hidden else card.terms.replace("`", ""),
        who_can="" if may_decide else wording.who_can(approval, card.approvers, called),
        steps=steps,
        names=called,
        problem=problem,
    )


def _involved(approval: Approval, thread: Thread) -> list[str | None]:
    return [approval.person, approval.decided_by, thread.destination]
