"""Deciding the inputs that need no agent, or may not have one."""

from dataclasses import replace
from datetime import datetime, timedelta

from checkback.agents.rules.instructions import REMINDER
from checkback.dispatch.turn.inputs import by_code, label
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.policy import gate
from checkback.proactivity import describe, muting
from checkback.proactivity.planning import step_towards
from checkback.times import first_zone, local, short_local
from checkback_channels.values import CatchUp
from checkback_scheduler import FollowUp, InboxItem, Reason, Store, missed_slots, progress

LATE = timedelta(minutes=1)
_TOO_LATE_TO_REMIND = timedelta(days=1)


async def end_pause(builder: ResultBuilder, store: Store) -> None:
    ends = [
        item for item in builder.open if isinstance(item, InboxItem) and item.kind == "pause_end"
    ]
    if ends:
        thread = builder.context.claim.thread
        if missed := muting.came_due_while_paused(thread, await store.follow_ups(thread=thread.id)):
            builder.notice(f"The pause is over. {missed}", ends)
        builder.result.thread_changes |= {"paused_at": None, "paused_until": None}
        builder.end(ends, "done")


def apply_gate(builder: ResultBuilder, known_agents: set[str]) -> None:
    context = builder.context
    for item in list(builder.open):
        agents = builder.agents_behind([item]) & known_agents
        reason = gate.refusal_reason(context.policy, context.destination, agents)
        if reason == gate.BLOCKED:
            builder.end([item], "blocked", reason)
        elif reason:
            builder.hold([item], reason)
        elif (
            isinstance(item, FollowUp)
            and (due := context.due_time(item, builder.now)) > builder.now
        ):
            builder.decide(progress.rescheduled(item, item.slot_at, due, Reason.QUIET_HOURS))
    if builder.open and context.turns_used >= context.policy.max_turns_per_thread:
        stop_at_thread_cap(builder)


def stop_at_thread_cap(builder: ResultBuilder) -> None:
    repeats = [item for item in builder.open_follow_ups if item.repeats]
    renewable = any(item.repeats for item in builder.context.snapshot.active)
    how = "Say `renew` to continue." if renewable else "Write here if you want me to go on."
    named = [item for item in builder.open_follow_ups if not by_code(item)]
    ended = f" {label(*named)} did not run." if named else ""
    builder.notice(
        "I have stopped: this thread reached its cap on work that nobody has replied to."
        f"{ended} {how}",
        builder.open,
        once=Reason.THREAD_CAP,
    )
    builder.end(repeats, "done", Reason.THREAD_CAP)
    builder.end(builder.open, "failed", Reason.THREAD_CAP)


def apply_news(builder: ResultBuilder, news: CatchUp) -> None:
    if news.gone:
        builder.end(builder.open, "failed", news.gone)
    elif news.closed and (fired := [item for item in builder.open_follow_ups if item.repeats]):
        # The thread's other repeats end with these, so that there is one notice.
        claimed = {item.id for item in builder.context.claim.follow_ups}
        others = [f for f in builder.context.snapshot.active if f.repeats and f.id not in claimed]
        names = ", ".join(map(describe.name, fired + others))
        builder.notice(f"This is closed now, so I have ended what repeats here: {names}.", fired)
        builder.end(fired + others, "done", Reason.CLOSED)


def post_reminders(builder: ResultBuilder) -> None:
    for item in builder.open_follow_ups:
        if item.far_date and item.far_date > builder.now:
            if item.steps_alone or item.repeats:  # any other is the agent's to set again
                _take_step(builder, item, item.far_date)
        elif item.post_as_is and not builder.templates:  # only an agent may choose one of those
            _post_reminder(builder, item)


def _take_step(builder: ResultBuilder, item: FollowUp, far_date: datetime) -> None:
    """It posts nothing and costs nothing, so it does not count towards the thread's cap."""
    slot = step_towards(far_date, builder.now, builder.context.policy)
    if builder.result.record is None:  # a reminder posted in this turn is the more telling outcome
        builder.record("stepped", [item])
    stepped = replace(item, turn=builder.id)
    due = builder.context.due_time(item, slot)
    builder.decide(progress.rescheduled(stepped, item.slot_at if item.repeats else slot, due))


def _post_reminder(builder: ResultBuilder, item: FollowUp) -> None:
    due = max([item.expected_at, *missed_slots(item, builder.now)])
    zone = first_zone(item.timezone)
    builder.result.counts_as_unprompted = True
    builder.record("muted" if builder.context.muted else "reminded", [item])
    if builder.context.muted:
        builder.conclude([item], posted=False, reason=Reason.MUTED)
    elif builder.now - due > _TOO_LATE_TO_REMIND:
        text = f"{label(item)} was skipped: it was due {local(due, zone)}, over a day ago."
        builder.conclude([item], builder.notice(text, [item]), Reason.TOO_LATE)
    else:
        late = (
            f" (This was due {short_local(due, builder.now, zone)}.)"
            if builder.now - due > LATE
            else ""
        )
        builder.say(item.instruction + late, [item], literal=_is_plain_text(item))
        builder.conclude([item], posted=True)


def _is_plain_text(reminder: FollowUp) -> bool:
    """In the first release, which had no `steps_alone`, a model's reminder was Markdown."""
    return reminder.steps_alone is not None or reminder.instruction.startswith(REMINDER)
