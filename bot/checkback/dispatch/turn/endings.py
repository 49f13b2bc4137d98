"""Writing down how an agent's run ended: with a reply, in silence, or in trouble."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from checkback.core.turn import AgentFailed, OutOfQuota, Silence
from checkback.dispatch.turn.agent_run import Conversation
from checkback.dispatch.turn.budget import OverCap
from checkback.dispatch.turn.lines import entry_of
from checkback.dispatch.turn.result_builder import Draft, by_code, label, waited
from checkback.dispatch.turn.screening import stop_at_thread_cap
from checkback.proactivity.muting import MUTED
from checkback.text import shorten
from checkback_scheduler.mailbox.claims import MAX_ATTEMPTS, Claim
from checkback_scheduler.model import progress
from checkback_scheduler.model.backoff import backoff
from checkback_scheduler.model.values import Entry

_ATTEMPTS_WHILE_A_PERSON_WAITS = 3
_DAILY_CAP_RECHECK = timedelta(minutes=15)
_FINDING_CHARS = 600


def replied(draft: Draft, talk: Conversation, text: str, remarks: Sequence[Entry]) -> None:
    draft.result.entries += [*remarks, *(entry_of(line, draft.id) for line in talk.turn.inputs)]
    if draft.scene.muted:
        draft.result.entries.append(Entry("unsent", text, draft.now, talk.turn.person))
    else:
        refused = talk.staged.was_refused_here and talk.turn.human_initiated
        confirms = [item.id for item in talk.staged.confirmed]
        draft.say(text, draft.open, confirms=confirms, refused_turn=draft.id if refused else None)
    _succeed(draft, talk, "replied", "", posted=not draft.scene.muted)


def silent(draft: Draft, talk: Conversation, silence: Silence, remarks: Sequence[Entry]) -> None:
    """Silent turns in a row share one transcript entry, so that checking does not grow it."""
    result, calls, history = draft.result, talk.toolbox.calls, draft.scene.situation.history
    kept = [entry_of(line, draft.id) for line in talk.turn.inputs if line.source != "follow_up"]
    result.entries += [*remarks, *kept]
    times = 1
    if history and history[-1].source == "silence" and not result.entries:
        result.replaces_entry, times = history[-1].number, history[-1].times + 1
    checks = [call for call in calls if not call.name.endswith("_follow_up")]
    finding = shorten(checks[-1].result, _FINDING_CHARS) if checks else ""
    reason = shorten(silence.reason, _FINDING_CHARS)
    result.entries.append(
        Entry("silence", reason, draft.now, talk.turn.person, data=finding, times=times)
    )
    told = False
    if owed := talk.owed:
        told = draft.notice(f"{label(*owed)} ran, but I have no answer to give.", owed)
    _succeed(draft, talk, "silent" if checks else "silent_unchecked", reason, posted=told)


def capped(draft: Draft, talk: Conversation, over: OverCap) -> None:
    draft.record("capped", draft.open, detail=over.cap, **_work_done(talk))
    if over.cap == "thread_cap":
        stop_at_thread_cap(draft)
    elif over.cap == "turn_cap":
        give_up(draft, "turn_cap", "it would have passed the spending cap for one turn")
    elif over.may_clear:
        wait = waited_so_far(draft.scene.claim, timedelta(seconds=2), timedelta(minutes=1))
        draft.hold(draft.open, "daily_cap", draft.now + wait)
    else:
        text = "Today's budget is spent, so this waits until tomorrow or until an admin raises it."
        draft.notice(text, draft.open, once="daily_cap")
        draft.hold(draft.open, "daily_cap", draft.now + _DAILY_CAP_RECHECK)


def errored(draft: Draft, talk: Conversation, error: Exception) -> None:
    claim = draft.scene.claim
    detail = str(error) if isinstance(error, AgentFailed) else type(error).__name__
    draft.record("error", draft.open, detail=detail, **_work_done(talk))
    allowed = _ATTEMPTS_WHILE_A_PERSON_WAITS if claim.human_initiated else MAX_ATTEMPTS
    # This run lived, so the processes that died before it did not use up the model's tries.
    tries = max(claim.attempts - claim.thread.crashes, 1)
    if isinstance(error, OutOfQuota) and not claim.human_initiated:
        text = "My model is out of quota, so what is due here is delayed until it is back."
        draft.notice(text, draft.open, once="model_quota")
        wait = waited_so_far(draft.scene.claim, timedelta(minutes=1), timedelta(hours=1))
        draft.hold(draft.open, "model_quota", draft.now + wait)
    elif tries < allowed:
        for item in list[Any](draft.open):
            counted = replace(item, attempts=min(item.attempts, tries))
            draft.decide(progress.retried(counted, draft.now + backoff(tries), "agent_error"))
    else:
        give_up(draft, "agent_error", "something went wrong on my side")


def give_up(draft: Draft, reason: str, why: str, repeats_go_on: bool = True) -> None:
    """A final failure: one notice, with no internals."""
    inputs, follow_ups = list(draft.open), draft.open_follow_ups
    if draft.scene.claim.human_initiated:
        draft.result.entries += [
            Entry("person", item.text, item.created_at, item.person, item.name)
            for item in draft.scene.claim.inbox
        ]
        draft.notice(f"Sorry, I could not answer: {why}. Please try again.", inputs)
    else:
        draft.result.counts_as_unprompted = True
        named = [item for item in follow_ups if not by_code(item)]
        what = label(*named) if named else "A notification"
        lasting = all(item.repeats for item in follow_ups)
        draft.notice(
            f"{what} could not be handled: {why}.", inputs, once=reason if lasting else None
        )
    if repeats_go_on:
        draft.conclude([item for item in follow_ups if item.repeats], False, reason)
    draft.end(draft.open, "failed", reason)


def waited_so_far(claim: Claim, least: timedelta, most: timedelta) -> timedelta:
    """Waiting as long again backs off, with no attempts to count."""
    return min(max(waited(claim), least), most)


def _succeed(draft: Draft, talk: Conversation, outcome: str, detail: str, posted: bool) -> None:
    result, scene = draft.result, draft.scene
    draft.record("muted" if scene.muted else outcome, draft.open, detail=detail, **_work_done(talk))
    cancelled = {item.id for item in talk.staged.cancelled}
    draft.end([i for i in draft.open if i.id in cancelled], "cancelled", "cancelled_by_agent")
    claimed = {item.id: index for index, item in enumerate(result.follow_ups)}
    for id in cancelled & claimed.keys():  # a reminder that repeats, posted in this same turn
        done = progress.ended(
            result.follow_ups[claimed[id]], draft.now, "cancelled", "cancelled_by_agent"
        )
        result.follow_ups[claimed[id]] = done
    draft.conclude(draft.open, posted, MUTED if scene.muted else None)
    result.added = talk.staged.added
    result.cancelled = sorted(cancelled - claimed.keys())
    result.records = list(talk.records.changes.values())
    result.counts_as_unprompted = not talk.turn.human_initiated
    if not _another_repeat_is_failing(draft):
        result.thread_changes["last_notice"] = None


def _another_repeat_is_failing(draft: Draft) -> bool:
    """With the trouble that the thread was last told of."""
    claim = draft.scene.claim
    trouble, ran = claim.thread.last_notice, {item.id for item in claim.follow_ups}
    return trouble is not None and any(
        item.repeats and item.reason == trouble and item.id not in ran
        for item in draft.scene.situation.active
    )


def _work_done(talk: Conversation) -> dict[str, Any]:
    used = talk.meter.used
    calls = [vars(call) | {"result": shorten(call.result, 1000)} for call in talk.toolbox.calls]
    return {
        "calls": json.loads(json.dumps(calls, default=str)),
        "dollars": used.microdollars / 1e6,
        "tokens": used.tokens,
        "requests": used.requests,
    }
