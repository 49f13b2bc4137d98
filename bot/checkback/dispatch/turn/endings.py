"""Writing down how an agent's run ended: with a reply, in silence, or in trouble."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from checkback.core.tool import SCHEDULING_NAMES
from checkback.core.turn import AgentFailed, Silence, ToolCall
from checkback.dispatch.turn.agent_run import AgentRun
from checkback.dispatch.turn.budget import OverCap
from checkback.dispatch.turn.inputs import by_code, label, waited
from checkback.dispatch.turn.memory import origins
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.screening import stop_at_thread_cap
from checkback.routines import last_run
from checkback.text import shorten
from checkback_scheduler import (
    MAX_ATTEMPTS,
    Claim,
    FollowUp,
    Reason,
    TranscriptEntry,
    backoff,
    progress,
)

_ATTEMPTS_WHILE_A_PERSON_WAITS = 3
_DAILY_CAP_RECHECK = timedelta(minutes=15)
_FINDING_CHARS = 600


def replied(
    builder: ResultBuilder, run: AgentRun, text: str, remarks: Sequence[TranscriptEntry]
) -> None:
    entries = builder.result.entries
    entries += [*remarks, *run.recall.input_entries()]
    run.templates.post(builder)
    text = f"{text}\n\n{run.recall.shelf.admissions()}".rstrip()
    if builder.context.muted:
        entries.append(TranscriptEntry("unsent", text, builder.now, run.turn.person))
    else:
        refused = run.staged.was_refused_here and run.turn.human_initiated
        refused &= not builder.context.destination.outsiders
        confirms = [item.id for item in run.staged.confirmed]
        builder.say(
            text, builder.open, confirms=confirms, refused_turn=builder.id if refused else None
        )
        builder.result.reported = run.requests.used
        _remember(builder, run, said=text)
    entries[-1] = run.recall.with_calls(entries[-1], run.turn)
    _succeed(builder, run, "replied", "", posted=not builder.context.muted)


def silent(
    builder: ResultBuilder, run: AgentRun, silence: Silence, remarks: Sequence[TranscriptEntry]
) -> None:
    """Silent turns in a row share one transcript entry, so that checking does not grow it."""
    result, history = builder.result, builder.context.snapshot.history
    kept = [entry for entry in run.recall.input_entries() if entry.source != "follow_up"]
    result.entries += [*remarks, *kept]
    run.templates.post(builder)
    times = 1
    if history and history[-1].source == "silence" and not result.entries:
        result.replaces_entry, times = history[-1].number, history[-1].times + 1
    checks = _checks(run)
    # Every later turn reads this, so a person's turn leaves its results to the digest alone.
    shared = [] if run.turn.human_initiated else checks
    finding = shorten(shared[-1].result, _FINDING_CHARS) if shared else ""
    reason = shorten(silence.reason, _FINDING_CHARS)
    result.entries.append(
        TranscriptEntry("silence", reason, builder.now, run.turn.person, data=finding, times=times)
    )
    result.entries[-1] = run.recall.with_calls(result.entries[-1], run.turn)
    if not builder.context.muted:
        _remember(builder, run, noted=reason)
    told = False
    if owed := run.owed:
        told = builder.notice(f"{label(*owed)} ran, but I have no answer to give.", owed)
    if run.templates.chosen:
        _succeed(builder, run, "sent_template", reason, posted=True)
    else:
        _succeed(builder, run, "silent" if checks else "silent_unchecked", reason, posted=told)


def capped(builder: ResultBuilder, run: AgentRun, over: OverCap) -> None:
    builder.record("capped", builder.open, detail=over.cap, **_work_done(run))
    if over.cap == Reason.THREAD_CAP:
        stop_at_thread_cap(builder)
    elif over.cap == Reason.TURN_CAP:
        why = "it would have passed the spending cap for one turn"
        outsiders = builder.context.destination.outsiders
        give_up(builder, Reason.TURN_CAP, "it is too much at once" if outsiders else why)
    elif over.may_clear:
        wait = waited_so_far(builder.context.claim, timedelta(seconds=2), timedelta(minutes=1))
        builder.hold(builder.open, Reason.DAILY_CAP, builder.now + wait)
    else:
        text = "Today's budget is spent, so this waits until tomorrow or until an admin raises it."
        if builder.context.destination.outsiders:
            text = "I can't get to your request today. I will answer as soon as I can."
        builder.notice(text, builder.open, once=Reason.DAILY_CAP)
        builder.hold(builder.open, Reason.DAILY_CAP, builder.now + _DAILY_CAP_RECHECK)


def cut_short(builder: ResultBuilder, run: AgentRun, cause: str) -> None:
    """By the model's own fault. Only the spend is written down: the inputs stay open."""
    if run.meter.used.requests:
        builder.record("error", builder.open, detail=cause, **_work_done(run))


def errored(
    builder: ResultBuilder, run: AgentRun, error: Exception, not_before: datetime | None = None
) -> None:
    claim = builder.context.claim
    detail = str(error) if isinstance(error, AgentFailed) else type(error).__name__
    builder.record("error", builder.open, detail=detail, **_work_done(run))
    allowed = _ATTEMPTS_WHILE_A_PERSON_WAITS if claim.human_initiated else MAX_ATTEMPTS
    # This run lived, so the processes that died before it did not use up the model's tries.
    tries = max(claim.attempts - claim.thread.crashes, 1)
    if tries < allowed:
        at = max(builder.now + backoff(tries), not_before or builder.now)
        for item in list[Any](builder.open):
            counted = replace(item, attempts=min(item.attempts, tries))
            builder.decide(progress.retried(counted, at, Reason.AGENT_ERROR))
    else:
        give_up(builder, Reason.AGENT_ERROR, "something went wrong on my side")


def give_up(builder: ResultBuilder, reason: Reason, why: str, repeats_go_on: bool = True) -> None:
    """A final failure: one notice, with no internals."""
    inputs, follow_ups = list(builder.open), builder.open_follow_ups
    if builder.context.claim.human_initiated:
        builder.keep_unanswered(builder.context.claim.inbox)
        builder.notice(f"Sorry, I could not answer: {why}. Please try again.", inputs)
    else:
        builder.result.counts_as_unprompted = True
        named = [item for item in follow_ups if not by_code(item)]
        decided = any(item.id in builder.approvals for item in inputs)
        what = label(*named) if named else "A request's outcome" if decided else "A notification"
        lasting = all(item.repeats for item in follow_ups)
        builder.notice(
            f"{what} could not be handled: {why}.", inputs, once=reason if lasting else None
        )
    if repeats_go_on:
        builder.conclude([item for item in follow_ups if item.repeats], False, reason)
    builder.end(builder.open, "failed", reason)


def waited_so_far(claim: Claim, least: timedelta, most: timedelta) -> timedelta:
    """Waiting as long again backs off, with no attempts to count."""
    return min(max(waited(claim), least), most)


def _succeed(
    builder: ResultBuilder, run: AgentRun, outcome: str, detail: str, posted: bool
) -> None:
    result, context = builder.result, builder.context
    result.added = origins.with_origin(builder, run.staged.added)
    posted |= _ask_for_approval(builder, run)
    _tell_of_lost_standing(builder, run)
    builder.record(
        "muted" if context.muted else outcome, builder.open, detail=detail, **_work_done(run)
    )
    cancelled = {item.id for item in run.staged.cancelled}
    builder.end(
        [i for i in builder.open if i.id in cancelled], "cancelled", Reason.CANCELLED_BY_AGENT
    )
    claimed = {item.id: index for index, item in enumerate(result.follow_ups)}
    for id in cancelled & claimed.keys():  # a reminder that repeats, posted in this same turn
        done = progress.ended(
            result.follow_ups[claimed[id]], builder.now, "cancelled", Reason.CANCELLED_BY_AGENT
        )
        result.follow_ups[claimed[id]] = done
    builder.conclude(builder.open, posted, Reason.MUTED if context.muted else None)
    result.cancelled = sorted(cancelled - claimed.keys())
    result.records = list(run.records.changes.values())
    result.counts_as_unprompted = not run.turn.human_initiated
    if not _another_repeat_is_failing(builder):
        result.thread_changes["last_notice"] = None


def _checks(run: AgentRun) -> list[ToolCall]:
    return [call for call in run.toolbox.calls if call.name not in SCHEDULING_NAMES]


def _remember(builder: ResultBuilder, run: AgentRun, said: str = "", noted: str = "") -> None:
    """Not in a muted thread: what it found there is still new to the people."""
    looks = [*run.turn.own_calls, *_checks(run)]
    builder.open = [
        last_run.remembering(item, builder.id, builder.now, looks, said, noted)
        if isinstance(item, FollowUp) and item.repeats
        else item
        for item in builder.open
    ]


def _tell_of_lost_standing(builder: ResultBuilder, run: AgentRun) -> None:
    """An agent cannot make a repeat standing, so it must not end one unnoticed."""
    repeats = [item for item in run.staged.added if item.repeats]
    moved = {item.instruction for item in repeats if item.standing}
    lost = [f for f in run.staged.cancelled if f.standing and f.instruction not in moved]
    new = next((item.id for item in repeats if not item.standing), None)
    if lost and new and not builder.context.destination.outsiders:
        how = f"With `keep {new}`, an admin or an approver makes it so."
        builder.notice(f"{label(*lost)} was standing, and `{new}` is not. {how}", builder.open)
    elif lost and not run.turn.human_initiated:
        builder.notice(f"{label(*lost)} was standing, and I have cancelled it.", lost)


def _ask_for_approval(builder: ResultBuilder, run: AgentRun) -> bool:
    """Each request is a post of its own, after the reply. Returns whether there was any."""
    builder.result.approvals = run.requests.added
    shown = run.requests.to_show
    if shown and builder.context.hides_requests:
        asked = [approval.id for approval in shown]
        builder.say("Our team has been asked to approve that.", builder.open, "notice", asks=asked)
        return True
    for approval in shown:
        text = run.requests.card(approval).markdown
        builder.say(text, builder.open, "notice", approval=approval.id, tied_to=approval.follow_up)
    return bool(shown)


def _another_repeat_is_failing(builder: ResultBuilder) -> bool:
    """With the trouble that the thread was last told of."""
    claim = builder.context.claim
    trouble, ran = claim.thread.last_notice, {item.id for item in claim.follow_ups}
    return trouble is not None and any(
        item.repeats and item.reason == trouble and item.id not in ran
        for item in builder.context.snapshot.active
    )


def _work_done(run: AgentRun) -> dict[str, Any]:
    used = run.meter.used
    calls = [vars(call) | {"result": shorten(call.result, 1000)} for call in run.toolbox.calls]
    return {
        "calls": json.loads(json.dumps(calls, default=str)),
        "dollars": used.microdollars / 1e6,
        "tokens": used.tokens,
        "requests": used.requests,
        "cache_read_tokens": run.meter.cache_read_tokens,
        "cache_write_tokens": run.meter.cache_write_tokens,
    }
