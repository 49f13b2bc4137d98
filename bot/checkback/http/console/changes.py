"""Cancelling, moving, running and reviving follow-ups, and retrying deliveries."""

from collections import Counter
from typing import Literal

from aiohttp import web

from checkback.http.console.follow_ups import Wanted, list_follow_ups, list_undelivered, tell_story
from checkback.http.console.frame import path_to
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import not_found
from checkback.http.pages import redirect
from checkback.proactivity import redelivery
from checkback.proactivity.changes import REVIVABLE, CannotChange
from checkback.text import counted
from checkback.times import parse_time
from checkback_channels.controls import ChangeFollowUp
from checkback_scheduler import FollowUp
from checkback_scheduler.reports import trouble

routes = Endpoints()

_NOTHING_TO_RETRY = "There is no failed post to retry. Someone may have retried it already."
_REVIVED_AT_ONCE = 1000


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


@routes.page("POST", "/admin/follow-ups/{id}/revive", "admin")
async def revive(call: Call) -> web.Response:
    try:
        await _revive(call, await _follow_up(call))
    except CannotChange as error:
        return await tell_story(call, problem=str(error))
    return _done(call, "revive")


@routes.page("POST", "/admin/follow-ups/{id}/revive-all", "admin")
async def revive_all(call: Call) -> web.Response:
    """All that ended for the same reason as this one."""
    item = await _follow_up(call)
    if item.status not in REVIVABLE:
        return await tell_story(call, problem="Someone has revived it already.")
    revived, left = 0, Counter[str]()
    for other in await trouble.ended_like(call.runtime.store.database, item):
        try:
            if revived == _REVIVED_AT_ONCE:
                raise CannotChange(f"Only {revived:,} are revived at once. Do it again.")
            # A post that two of them shared has brought both back.
            if (current := await call.follow_ups.get(other.id)) and not current.active:
                await _revive(call, current)
            revived += 1
        except CannotChange as error:
            left[str(error).replace(f"`{other.id}`", "It")] += 1
    said = [f"Revived {counted(revived, 'follow-up')}."]
    said += [f"Left {count:,}: {why}" for why, count in left.most_common(5)]
    notice = {"done" if revived else "problem": " ".join(said)}
    return await list_follow_ups(call, Wanted(status=item.status), **notice)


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
        return await redelivery.retry_delivery(
            edit, turn, call.caller.requester, call.runtime.policy.current
        )


async def _revive(call: Call, item: FollowUp) -> None:
    runtime, requester = call.runtime, call.caller.requester
    policy = runtime.policy.current
    await redelivery.revive(runtime.store, runtime.channels, item, requester, policy)


async def _follow_up(call: Call) -> FollowUp:
    item = await call.follow_ups.get(call.path("id"))
    if item is None:
        raise not_found(f"follow-up {call.path('id')}")
    return item


def _done(call: Call, what: str) -> web.Response:
    return redirect(call, path_to("follow-ups", call.path("id"), done=what))
