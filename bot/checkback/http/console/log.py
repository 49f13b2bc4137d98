"""The audit log."""

from aiohttp import web
from pydantic import BaseModel, Field

from checkback.approvals.approvers import names_with_approvers
from checkback.http.console.follow_ups import Words
from checkback.http.console.frame import PAGE_SIZE, show
from checkback.http.console.policy import fields
from checkback.http.endpoints import Call, Endpoints
from checkback.monitoring import privacy
from checkback_scheduler.reports import audit, search

routes = Endpoints()

_IDS_SHOWN = 20


class Wanted(BaseModel):
    """The log's filters, and where its page starts."""

    action: Words = ""
    actor: Words = ""
    before: int | None = Field(None, ge=0, le=2**62)


@routes.page("GET", "/admin/log", "admin")
async def log_page(call: Call, query: Wanted) -> web.Response:
    found = await audit.actions(call.runtime.store.database, PAGE_SIZE + 1, **query.model_dump())
    database, lines = call.runtime.store.database, list(found.values())[:PAGE_SIZE]
    subjects = {line.subject for line in lines}
    read = {id for line in lines for id in line.detail.get("follow_ups", ())[:_IDS_SHOWN]}
    owners = {line.detail.get(side) for line in lines for side in ("owner", "old_owner")}
    involved = subjects | owners | {line.actor for line in lines}
    requests = await call.runtime.store.approvals(ids=subjects)
    homes = await search.threads_of(database, [each.thread for each in requests])
    return show(
        call,
        "log",
        lines=lines,
        names=await names_with_approvers(
            call.runtime.store,
            call.runtime.channels,
            involved,
            [each.decided_by for each in requests],
        ),
        existing=await search.existing(database, subjects | read),
        approvals={each.id: privacy.screen_approval(each, homes[each.thread]) for each in requests},
        ids_shown=_IDS_SHOWN,
        before=list(found)[PAGE_SIZE - 1] if len(found) > PAGE_SIZE else None,
        query=query,
        keep_days=call.runtime.settings.keep_days,
        describe_change=fields.describe_change,
    )
