"""Cancelling, moving and running follow-ups, and retrying deliveries."""

from typing import Literal

from aiohttp import web

from checkback.http.console.follow_ups import list_undelivered, tell_story
from checkback.http.console.frame import path_to
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import not_found
from checkback.http.pages import redirect
from checkback.proactivity.redelivery import retry_delivery
from checkback.times import parse_time
from checkback_channels.controls import ChangeFollowUp
from checkback_scheduler import FollowUp

routes = Endpoints()

_NOTHING_TO_RETRY = "There is no failed post to retry. Someone may have retried it already."


@routes.page("POST", "/admin/follow-ups/{id}/cancel", "admin")
async def cancel(call: Call) -> web.Response:
    return await _control(call, "cancel")


@routes.page("POST", "/admin/follow-ups/{id}/run", "admin")
async def run_now(call: Call) -> web.Response:
    return await _control(call, "run_now")


@routes.page("POST", "/admin/follow-ups/{id}/move", "admin")
async def move(call: Call) -> web.Response:
    item = await _follow_up(call)
    try:
        at = parse_time(call.form.get("run_at", ""), call.runtime.zone)
        moved = await call.follow_ups.move(item.id, run_at=at)
    except ValueError as error:
        return await tell_story(call, problem=str(error).replace("run_at", "That time"))
    if moved is None:
        return await tell_story(call, problem="It has already finished.")
    return _done(call, "move")


@routes.page("POST", "/admin/follow-ups/{id}/retry", "admin")
async def retry(call: Call) -> web.Response:
    item = await _follow_up(call)
    turn = call.form.get("turn") or item.turn or ""
    if not await _retry(call, item.thread, turn):
        return await tell_story(call, problem=_NOTHING_TO_RETRY)
    return _done(call, "retry")


@routes.page("POST", "/admin/undelivered/{id}/retry", "admin")
async def retry_post(call: Call) -> web.Response:
    for post in await call.runtime.store.posts([call.path("id")]):
        if await _retry(call, post.thread, post.turn or ""):
            return redirect(call, path_to("undelivered", done="retry"))
    return await list_undelivered(call, _NOTHING_TO_RETRY)


async def _control(call: Call, action: Literal["cancel", "run_now"]) -> web.Response:
    item, once = await _follow_up(call), call.form.get("once", "")[:100]
    asked = ChangeFollowUp(action, item.id, once=once and f"{action}/{once}", announce=False)
    result = await call.runtime.actions.perform(call.caller.actor, asked)
    return _done(call, action) if result.changed else await tell_story(call, problem=result.text)


async def _retry(call: Call, thread: str, turn: str) -> bool:
    async with call.runtime.store.edit(thread) as edit:
        return await retry_delivery(edit, turn, call.caller.requester, call.runtime.policy.current)


async def _follow_up(call: Call) -> FollowUp:
    item = await call.follow_ups.get(call.path("id"))
    if item is None:
        raise not_found(f"follow-up {call.path('id')}")
    return item


def _done(call: Call, what: str) -> web.Response:
    return redirect(call, path_to("follow-ups", call.path("id"), done=what))
