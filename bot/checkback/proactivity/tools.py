"""The follow-up tools."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, cast

from pydantic import Field

from checkback.core.context import AddResult, ToolContext
from checkback.core.tool import ToolError, tool
from checkback.policy import gate, horizon
from checkback.proactivity import describe
from checkback.proactivity.planning import Planner, Request
from checkback.proactivity.staging import StagedFollowUps, TurnFollowUps
from checkback.proactivity.urgency import Urgent
from checkback.times import local
from checkback.watches.wording import without_names
from checkback_scheduler import FollowUp

_WHAT_TO_DO = {
    "too_many_for_thread": "This thread has as many follow-ups as it may. Cancel one, or merge.",
    "too_many_for_person": "One person can have only so many follow-ups, counting other "
    "threads. One of those must be cancelled first.",
    "too_many_for_agent": "This agent has as many follow-ups as it may, counting other threads. "
    "Cancel one, or ask an admin to raise max_active_per_agent.",
}

Key = Annotated[
    str | None,
    Field(description="A name for it. If a pending one has this key, that one is returned as is."),
]


async def schedule_follow_up(
    context: ToolContext,
    instruction: Annotated[
        str, Field(description="What to do then. Include every URL, id and condition needed.")
    ],
    delay_minutes: Annotated[float | None, Field(description="Minutes from now.")] = None,
    run_at: Annotated[
        str | None, Field(description="Or a local time, as YYYY-MM-DD HH:MM.")
    ] = None,
    key: Key = None,
    every_minutes: Annotated[
        int | None, Field(description="Only to repeat it. For months, use cron.")
    ] = None,
    cron: Annotated[
        str | None, Field(description="Or to repeat at local times, such as 0 9 * * 1-5.")
    ] = None,
    until: Annotated[
        str | None, Field(description="When a repeat ends: a local time, or a duration like 3d.")
    ] = None,
    only_if_news: Annotated[
        bool, Field(description="True if the thread wants to hear only when there is news.")
    ] = False,
    post_as_is: Annotated[
        bool, Field(description="True for a plain reminder: the instruction is posted verbatim.")
    ] = False,
    urgent: Urgent = False,
) -> Mapping[str, Any]:
    """Give yourself a later turn in this same thread, at a time: for a reminder or a look then.
    It is not a calendar: it books no meeting and invites nobody. Give delay_minutes or run_at;
    for a repeat they are its optional start. To move one, cancel it and schedule it again."""
    staged = staged_in(context)
    request = Request(
        instruction,
        delay_minutes,
        run_at,
        key,
        every_minutes,
        cron,
        until,
        only_if_news,
        post_as_is,
        respect_quiet_hours=not urgent,
    )
    try:
        planned = staged.planner_for(context.person).plan(request, "agent")
    except ValueError as error:
        raise ToolError(f"{error} Nothing is scheduled.") from None
    planned, days = staged.as_successor(planned), staged.planner.policy.max_repeat_days
    told = report(await staged.add(planned), staged)
    if told["status"] == "scheduled" and planned.own_until and horizon.ends_it(planned, days):
        cut = f"It ends sooner than asked: a repeat lasts {days} days, and `renew` continues it."
        told["note"] = f"{told.get('note', '')} {cut}".strip()
    return told


async def cancel_follow_up(
    context: ToolContext, id: Annotated[str, Field(description="Its id or its key.")]
) -> Mapping[str, Any]:
    """Cancel a pending follow-up of this thread, such as a repeat that has served its purpose."""
    staged = staged_in(context)
    item = staged.named(id)
    staged.cancel(item)
    return {"status": "cancelled", "id": item.id}


def staged_in(context: ToolContext) -> StagedFollowUps:
    return cast(TurnFollowUps, context.follow_ups)._staged


def report(result: AddResult, staged: StagedFollowUps) -> dict[str, Any]:
    """What the model is told of an attempt to add a follow-up."""
    planner, follow_up = staged.planner, result.follow_up
    if follow_up is None:
        advice = _WHAT_TO_DO.get(result.reason or "")
        if planner.destination.outsiders and result.reason == "too_many_for_agent":
            advice = "No more can be set just now."
        advice = advice or gate.explain(gate.BLOCKED, planner.agent, planner.destination)
        raise ToolError(f"Nothing is scheduled, so promise nothing. {advice}")
    in_their_zone = replace(follow_up, timezone=planner.zone.key)
    told = {"status": result.status, "id": follow_up.id, "when": describe.when(in_their_zone)}
    if follow_up.repeats:
        told["ends"] = describe.ending(follow_up, planner.policy, planner.turns_used)
    elif follow_up.watch is not None:
        told["waits"] = describe.card(without_names(in_their_zone), planner.policy).summary
    if note := _note(follow_up, staged):
        told["note"] = note
    last_run = follow_up.until if follow_up.repeats else follow_up.expected_at
    if planner.closes_at and (last_run is None or last_run >= planner.closes_at):
        told["reply_window"] = (
            f"It closes {local(planner.closes_at, planner.zone)}, unless they write again. A later "
            "turn still runs, but only a template reaches them; other text waits until they write."
        )
    return told


def _note(follow_up: FollowUp, staged: StagedFollowUps) -> str:
    planner, far_date = staged.planner_for(follow_up.person), follow_up.far_date
    notes = [_clamping(follow_up, planner)]
    if far_date:
        due = planner.policy.due_time(follow_up, far_date, planner.person, planner.destination)
    else:
        due = follow_up.due_at
    if due > (far_date or follow_up.slot_at):
        notes.append("It waits for the end of quiet hours.")
    if planner.is_paused_at(due):
        notes.append(
            "This thread is paused then, so it posts nothing unless someone says `resume`."
        )
    if planner.policy.paused and planner.destination.outsiders:
        notes.append("Follow-ups are paused for now, so it may be late.")
    elif planner.policy.paused:
        notes.append("An admin has paused all follow-ups, so it waits until they resume.")
    return " ".join(filter(None, notes))


def _clamping(follow_up: FollowUp, planner: Planner) -> str:
    asked, days = follow_up.asked_for, planner.policy.max_delay_days
    if asked is None or asked == follow_up.slot_at:
        return ""
    if asked < follow_up.slot_at:
        return "Clamped to the shortest delay, 1 minute."
    if follow_up.watch is not None:
        return (
            f"Clamped to the limit of {days} days, so it ends before {local(asked, planner.zone)}."
        )
    if follow_up.steps_alone or follow_up.repeats:
        return ""
    return f"Clamped to steps of {days} days: it is set again at each, until that date."


FOLLOW_UP_TOOLS = [tool(schedule_follow_up), tool(cancel_follow_up)]
