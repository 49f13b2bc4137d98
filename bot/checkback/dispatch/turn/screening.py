"""Deciding the inputs that need no agent, or may not have one."""

from datetime import timedelta

from checkback.dispatch.turn.result_builder import Draft, label
from checkback.policy import gate
from checkback.proactivity import muting
from checkback.times import first_zone, local, short_local
from checkback_channels.values import CatchUp
from checkback_scheduler.model import progress
from checkback_scheduler.model.recurrence import missed_slots
from checkback_scheduler.model.values import FollowUp, Incoming
from checkback_scheduler.store import Store

LATE = timedelta(minutes=1)
_TOO_LATE_TO_REMIND = timedelta(days=1)


async def end_pause(draft: Draft, store: Store) -> None:
    ends = [item for item in draft.open if isinstance(item, Incoming) and item.kind == "pause_end"]
    if ends:
        thread = draft.scene.claim.thread
        if missed := muting.came_due_while_paused(thread, await store.follow_ups(thread=thread.id)):
            draft.notice(f"The pause is over. {missed}", ends)
        draft.result.thread_changes |= {"paused_at": None, "paused_until": None}
        draft.end(ends, "done")


def apply_gate(draft: Draft, known_agents: set[str]) -> None:
    scene = draft.scene
    for item in list(draft.open):
        agents = draft.agents_behind([item]) & known_agents
        reason = gate.obstacle(scene.policy, scene.destination, agents)
        if reason == gate.BLOCKED:
            draft.end([item], "blocked", reason)
        elif reason:
            draft.hold([item], reason)
        elif isinstance(item, FollowUp) and (due := scene.due_time(item, draft.now)) > draft.now:
            draft.decide(progress.rescheduled(item, item.slot_at, due, "quiet_hours"))
    if draft.open and scene.claim.thread.unprompted_turns >= scene.policy.max_turns_per_thread:
        stop_at_thread_cap(draft)


def stop_at_thread_cap(draft: Draft) -> None:
    repeats = [item for item in draft.open_follow_ups if item.repeats]
    renewable = any(item.repeats for item in draft.scene.situation.active)
    how = "Say `renew` to continue." if renewable else "Write here if you want me to go on."
    draft.notice(
        f"I have stopped: this thread reached its cap on work that nobody has replied to. {how}",
        draft.open,
        once="thread_cap",
    )
    draft.end(repeats, "done", "thread_cap")
    draft.end(draft.open, "failed", "thread_cap")


def apply_news(draft: Draft, news: CatchUp) -> None:
    if news.gone:
        draft.end(draft.open, "failed", news.gone)
    elif news.closed and (fired := [item for item in draft.open_follow_ups if item.repeats]):
        # The thread's other repeats end with these, so that there is one notice.
        claimed = {item.id for item in draft.scene.claim.follow_ups}
        others = [f for f in draft.scene.situation.active if f.repeats and f.id not in claimed]
        ids = ", ".join(f"`{item.id}`" for item in fired + others)
        draft.notice(f"This is closed now, so I have ended what repeats here: {ids}.", fired)
        draft.end(fired + others, "done", "closed")


def post_reminders(draft: Draft) -> None:
    for item in draft.open_follow_ups:
        # One that the ceiling woke early is the agent's to set again.
        if item.post_as_is and not (item.asked_for and item.asked_for > draft.now):
            _post_reminder(draft, item)


def _post_reminder(draft: Draft, item: FollowUp) -> None:
    due = max([item.due_at, *missed_slots(item, draft.now)])
    zone = first_zone(item.timezone)
    draft.result.counts_as_unprompted = True
    draft.record("muted" if draft.scene.muted else "reminded", [item])
    if draft.scene.muted:
        draft.conclude([item], posted=False, reason=muting.MUTED)
    elif draft.now - due > _TOO_LATE_TO_REMIND:
        text = f"{label(item)} was skipped: it was due {local(due, zone)}, over a day ago."
        draft.conclude([item], draft.notice(text, [item]), "too_late")
    else:
        late = (
            f" (This was due {short_local(due, draft.now, zone)}.)"
            if draft.now - due > LATE
            else ""
        )
        draft.say(item.instruction + late, [item])
        draft.conclude([item], posted=True)
