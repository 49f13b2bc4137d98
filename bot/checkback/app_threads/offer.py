"""The granted tools, as they are described to an agent that gets no briefing from us."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from checkback.app_threads.binding import Binding
from checkback.app_threads.committing import CommittedAtOnce
from checkback.app_threads.waking import wake_id
from checkback.core.context import ToolContext
from checkback.core.tool import Tool, ToolError, tool
from checkback.proactivity import describe
from checkback.proactivity.grant import maybe_grant_schedule_follow_up_tool
from checkback.proactivity.planning import Planner
from checkback.proactivity.staging import not_pending
from checkback.proactivity.tools import staged_in
from checkback.times import local

# The host reads its thread and writes its posts, so these mean nothing here.
_UP_TO_THE_HOST = ("post_as_is", "only_if_news")
_NO_REPLIES = "reply_from"


async def list_follow_ups(context: ToolContext) -> Mapping[str, Any]:
    """The pending follow-ups and watches of this thread, and the time now."""
    staged = staged_in(context)
    planner = staged.planner
    pending = [
        {
            "id": item.id,
            "key": item.key,
            "when": describe.card(
                replace(item, timezone=planner.zone.key), planner.policy, planner.turns_used
            ).summary,
            "status": item.status,
            "instruction": item.instruction,
        }
        for item in staged.cancellable
    ]
    listed = {"now": local(planner.now, planner.zone), "follow_ups": pending}
    waiting = [p for p in await staged.store.unsent_posts(context.thread) if p.status != "running"]
    wakes = [{"id": wake_id(post), "instruction": post.text} for post in waiting]
    return listed | {"undelivered_wakes": wakes} if wakes else listed


async def _cancel(context: ToolContext, id: str) -> Mapping[str, Any]:
    if found := await cast(CommittedAtOnce, staged_in(context)).call_off(id.strip()):
        return {"status": "cancelled", "id": found}
    raise not_pending(id, staged_in(context).cancellable)


# A thread's follow-ups at the policy's limits are more than a turn of ours would read.
_LIST = replace(tool(list_follow_ups), most_result_chars=None)
_CANCEL = tool(_cancel, name="cancel_follow_up")


def tools(binding: Binding, planner: Planner, sources: str) -> list[Tool]:
    """`sources` lists the checks and events that a watch may use."""
    granted = maybe_grant_schedule_follow_up_tool([], binding.agent, planner.policy)
    hidden = {*_UP_TO_THE_HOST, _NO_REPLIES, *([] if planner.may_wake else ["urgent"])}
    zone = f"Local times are in {planner.zone.key}."
    more = {"schedule_follow_up": zone, "watch": f"{zone}\n{sources.replace('run_check and ', '')}"}
    lent = [
        replace(each, run=_CANCEL.run)
        if each.name == _CANCEL.name
        else _setter(each.without(hidden), more[each.name])
        for each in granted
    ]
    return [*lent, _LIST] if binding.lists else lent


def _setter(own: Tool, more: str) -> Tool:
    async def run(context: ToolContext, given: Mapping[str, Any]) -> str:
        arguments = {name: value for name, value in given.items() if name not in _UP_TO_THE_HOST}
        if arguments.get(_NO_REPLIES):
            raise ToolError("reply_from cannot be used: this thread's messages are not seen here.")
        result = await own.run(context, arguments)
        if unused := [name for name in _UP_TO_THE_HOST if given.get(name)]:
            warning = f"{' and '.join(unused)} had no effect: you will get only the instruction."
            return json.dumps(json.loads(result) | {"warning": warning}, ensure_ascii=False)
        return result

    described = own.spec.description.replace(", an event or a person", " or an event")
    spec = replace(own.spec, description=f"{described}\n{more}".strip())
    return replace(own, spec=spec, run=run)
