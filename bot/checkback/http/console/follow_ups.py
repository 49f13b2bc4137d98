"""Finding follow-ups, and reading one's story."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints

from checkback.approvals.approvers import names_with_approvers
from checkback.http import cursors
from checkback.http.console.formats import Times
from checkback.http.console.frame import PAGE_SIZE, show
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import not_found
from checkback.monitoring import privacy, timeline
from checkback.proactivity import describe
from checkback.proactivity.changes import REVIVABLE
from checkback.watches import wording
from checkback.watches.state import Watch
from checkback_scheduler import ACTIVE, FINAL, Database, Status, new_id
from checkback_scheduler.reports import names, search, story, trouble

routes = Endpoints()

_UNDELIVERED = 200

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]


class Wanted(BaseModel):
    """The search form."""

    q: Words = ""
    status: Status | Literal["active", "all"] = "all"
    kind: Literal["", "once", "repeat", "watch"] = ""
    channel: Words = ""
    agent: Words = ""
    person: Words = ""
    thread: Words = ""
    after: str = ""


class TurnPage(BaseModel):
    """How many of a story's latest turns to pass over."""

    skip: int = Field(0, ge=0, le=10**9)


@routes.page("GET", "/admin/follow-ups", "admin")
async def list_page(call: Call, query: Wanted) -> web.Response:
    return await list_follow_ups(call, query)


async def list_follow_ups(call: Call, query: Wanted, **notice: str) -> web.Response:
    database = call.runtime.store.database
    wanted = search.Filter(
        text=query.q,
        status="" if query.status == "all" else query.status,
        **query.model_dump(include={"kind", "channel", "agent", "person", "thread"}),
    )
    found = await search.search(database, wanted, PAGE_SIZE + 1, cursors.read(query.after))
    page, filters = found[:PAGE_SIZE], query.model_dump(exclude={"after"}, exclude_defaults=True)
    # Reviving goes by cause alone, so it is not offered beside a list that shows only some.
    revivable = query.status in REVIVABLE and len(filters) == 1
    return show(
        call,
        "follow_ups",
        409 if "problem" in notice else 200,
        causes=await _causes(database, query.status) if revivable else [],
        rows=privacy.screen_list(page),
        names=await names_in(database, page),
        query=query,
        filters=filters,
        after=cursors.after(page[-1].follow_up, as_shown=True) if len(found) > PAGE_SIZE else None,
        statuses=["active", *ACTIVE, *FINAL],
        channels=list(call.runtime.channels),
        agents=list(call.runtime.router.agents),
        **notice,
    )


@routes.page("GET", "/admin/follow-ups/{id}", "admin")
async def story_page(call: Call, query: TurnPage) -> web.Response:
    return await tell_story(call, query.skip)


@routes.page("POST", "/admin/follow-ups/{id}/reveal", "admin")
async def reveal(call: Call, query: TurnPage) -> web.Response:
    """The text is in this one answer only, so every look is logged."""
    return await tell_story(call, query.skip, reveal=True)


@routes.page("GET", "/admin/undelivered", "admin")
async def undelivered_page(call: Call) -> web.Response:
    return await list_undelivered(call)


@routes.page("POST", "/admin/undelivered/{id}/reveal", "admin")
async def reveal_undelivered(call: Call) -> web.Response:
    return await list_undelivered(call, reveal=call.path("id"))


async def _causes(database: Database, status: str) -> list[trouble.Cause]:
    return [
        replace(cause, reason=privacy.screen_reason(cause.reason, cause.confidential) or "")
        for cause in await trouble.causes(database, status)
    ]


async def names_in(database: Database, rows: Sequence[search.Listed]) -> dict[str, str]:
    """Of these follow-ups' people and destinations."""
    ids = [id for row in rows for id in (row.follow_up.person, row.thread.destination)]
    return await names.of(database, ids)


async def list_undelivered(
    call: Call, problem: str | None = None, reveal: str | None = None
) -> web.Response:
    """`reveal` is the id of the one private post whose text and reason are shown."""
    store, by_turn = call.runtime.store, {}
    found = await trouble.failed_posts(store.database, _UNDELIVERED)
    for post, thread in found:
        if post.id != reveal:
            post = privacy.screen_post(post, thread)
        elif thread.confidential:
            await store.log(call.caller.person, "reveal", thread.id)
        by_turn[post.turn] = post, thread  # a reply in several parts is retried as a whole
    return show(
        call,
        "undelivered",
        409 if problem else 200,
        rows=list(by_turn.values()),
        names=await names.of(store.database, [thread.destination for _, thread in found]),
        more=len(found) == _UNDELIVERED,
        problem=problem,
    )


async def tell_story(
    call: Call, skip: int = 0, reveal: bool = False, problem: str | None = None
) -> web.Response:
    store, id = call.runtime.store, call.path("id")
    told = await story.story(store.database, id, PAGE_SIZE, skip)
    if told is None:
        raise not_found(f"follow-up {id}")
    status, reason = told.follow_up.status, told.follow_up.reason
    causes = await trouble.causes(store.database, status) if status in REVIVABLE else []
    if not reveal:
        told = privacy.screen_story(told)
    elif told.thread.confidential:
        await store.log(call.caller.person, "reveal", id)
    item, has_older = told.follow_up, skip + PAGE_SIZE < told.cost.turns
    involved = {item.person, told.thread.destination, *(action.actor for action in told.actions)}
    involved |= {action.detail.get("old_owner") for action in told.actions}
    involved |= {each.person for each in told.approvals}
    deciders = [each.decided_by for each in told.approvals]
    return show(
        call,
        "story",
        409 if problem else 200,
        story=told,
        item=item,
        hidden=told.thread.confidential and not reveal,
        events=timeline.events(told, has_older, has_newer=skip > 0),
        timing=describe.timing(item, call.runtime.policy.current, told.thread.unprompted_turns),
        watch=None if item.watch is None else Watch.of(item),
        awaited=wording.awaited(Watch.of(item)),
        names=await names_with_approvers(
            call.runtime.store, call.runtime.channels, involved, deciders
        ),
        undelivered=any(p.turn == item.turn and p.status == "failed" for p in told.posts),
        revivable=status in REVIVABLE,
        alike=sum(cause.count for cause in causes if cause.reason == reason),
        **_news_of_a_move(call, told),
        typed_time=call.form.get("run_at"),
        skip=skip,
        older=skip + PAGE_SIZE if has_older else None,
        newer=max(skip - PAGE_SIZE, 0),
        once=new_id(),
        problem=problem,
    )


def _news_of_a_move(call: Call, told: story.Story) -> dict[str, str]:
    moves = [entry.detail for entry in told.actions if entry.action == "move" and entry.detail]
    if call.request.query.get("done") != "move" or not moves:
        return {}
    times = Times(call.runtime.clock.now(), call.runtime.zone)
    return {"done": f"Moved. {times.of_move(moves[-1])}"}
