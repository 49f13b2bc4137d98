"""Holding a turn's inputs while its model is down, and telling the people who wait."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from checkback.dispatch.outage.guard import Down, Later
from checkback.dispatch.outage.lineup import Choice, Lineup
from checkback.dispatch.turn.inputs import label, owes_answer
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.messaging.posts import post_notice
from checkback_scheduler import (
    UNTIL_A_MODEL_IS_BACK,
    InboxItem,
    Input,
    ModelState,
    Reason,
    Store,
    progress,
)

_A_MESSAGE_WAITS = timedelta(hours=1)
_LATE = timedelta(minutes=15)
_RECHECK = timedelta(hours=1)  # the outage's end releases it; this notices a change of routes

_WILL_ANSWER = (
    "My model is slow or out of reach. I will answer here if it is back within an hour, "
    "so there is no need to write again."
)
_ASK_AGAIN = "My model has been out of reach for an hour, so I could not answer. Please ask again."


async def choose_or_hold(builder: ResultBuilder, lineup: Lineup, store: Store) -> Choice | None:
    """The model to ask, if the agent has one. If all are down, no input stays open."""
    agent = builder.context.agent.id
    found = await lineup.choose(agent)
    if isinstance(found, ModelState) and _expired(builder):
        await lineup.probe_now(agent)  # it may have come back since the last probe
        found = await lineup.choose(agent)
    if not isinstance(found, ModelState):
        return found
    reason = Reason(found.reason or Reason.MODEL_UNAVAILABLE)
    if builder.context.claim.human_initiated:
        _hold_messages(builder, reason, await _told(builder, store))
    else:
        _hold_unprompted(builder, reason)
    return None


async def wait_for_model(
    builder: ResultBuilder, lineup: Lineup, store: Store, blame: Down | Later
) -> None:
    """After a turn that its model cut short. No attempt is counted."""
    if isinstance(blame, Later):
        at, reason = max(blame.at, builder.now), Reason.MODEL_BUSY
    else:  # what this leaves open goes to the fallback, in a turn of its own
        await choose_or_hold(builder, lineup, store)
        at, reason = builder.now, Reason.MODEL_UNAVAILABLE
    builder.postpone(builder.open, at, reason)


async def tell_during_turn(builder: ResultBuilder, store: Store) -> None:
    """Outside the turn's commit, which a hanging request keeps far off."""
    context, claim = builder.context, builder.context.claim
    told = await _told(builder, store)
    untold = [item for item in builder.open if item.person not in told]
    if not untold or context.muted:
        return
    async with store.edit(claim.thread.id) as edit:
        called_off = edit.thread.stops != claim.thread.stops
        if not called_off and await edit.is_new([_told_key(item) for item in untold]):
            person, reply_to = untold[-1].person, dict(claim.inbox[-1].data)
            await post_notice(edit, context.channel, _WILL_ANSWER, person=person, reply_to=reply_to)


async def _told(builder: ResultBuilder, store: Store) -> set[str | None]:
    """A waiting message has a turn only if that turn's commit told its writer."""
    keys = await store.seen_keys.known([_told_key(item) for item in builder.open])
    return {item.person for item in builder.open if item.turn or _told_key(item) in keys}


def _told_key(item: Input) -> str:
    return f"told/{item.id}"


def _hold_messages(builder: ResultBuilder, reason: Reason, told: set[str | None]) -> None:
    if expired := _expired(builder):
        builder.keep_unanswered(expired)
        builder.notice(_ASK_AGAIN, expired)
        builder.end(expired, "failed", reason)
    if untold := [item for item in builder.open if item.person not in told]:
        builder.notice(_WILL_ANSWER, untold)
    for item in list[Any](builder.open):
        marked = replace(item, turn=item.turn or builder.id)
        _hold(builder, marked, reason, item.created_at + _A_MESSAGE_WAITS)


def _hold_unprompted(builder: ResultBuilder, reason: Reason) -> None:
    owed = [item for item in builder.open_follow_ups if owes_answer(item)]
    if late := [item for item in owed if builder.now - item.due_at >= _LATE]:
        text = (
            f"{label(*late)} will be late: I can't reach my model. I will answer once it is back."
        )
        if any(item.approved for item in late):  # its approver may think that it is taken care of
            text += " Until then, the call that was approved for it waits too."
        builder.notice(text, late, once=Reason.MODEL_UNAVAILABLE)
    for item in owed:
        if item not in late:
            _hold(builder, item, reason, item.due_at + _LATE)
    for other in list(builder.open):
        _hold(builder, other, reason, builder.now + _RECHECK)


def _expired(builder: ResultBuilder) -> list[InboxItem]:
    if not builder.context.claim.human_initiated:
        return []
    messages = [item for item in builder.open if isinstance(item, InboxItem)]
    return [item for item in messages if builder.now - item.created_at >= _A_MESSAGE_WAITS]


def _hold(builder: ResultBuilder, item: Any, reason: Reason, until: datetime) -> None:
    builder.decide(progress.held(item, reason, UNTIL_A_MODEL_IS_BACK, until))
