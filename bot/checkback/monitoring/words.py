"""Statuses, reasons and outcomes in plain words."""

from checkback.watches.wording import is_waiting
from checkback_scheduler.model.values import FollowUp

TONES = {
    "pending": "accent",
    "running": "accent",
    "held": "warn",
    "done": "ok",
    "cancelled": "",
    "blocked": "danger",
    "failed": "danger",
}

_STATUSES = {
    "pending": "It is waiting for its time.",
    "running": "The agent is working on it.",
    "done": "It is finished.",
    "cancelled": "It was cancelled.",
    "blocked": "The policy blocked it.",
    "failed": "It failed.",
}

_REASONS = {
    "disabled": "Follow-ups are switched off.",
    "paused": "An admin has paused all unprompted work.",
    "agent_not_allowed": "The agent is not allowed to use follow-ups.",
    "destination_not_allowed": "The destination is not among those allowed.",
    "daily_cap": "The day's spending cap was reached.",
    "thread_cap": "The thread reached its cap on work that nobody has replied to.",
    "turn_cap": "The turn would have passed the spending cap for one turn.",
    "model_quota": "The model's provider says that it is out of quota.",
    "quiet_hours": "It waits for the end of quiet hours.",
    "platform_unavailable": "The platform could not be reached.",
    "timeout": "The platform did not answer in time.",
    "stalled": "The bot was too slow to start the send, and tries again.",
    "shut_down": "The bot shut down while sending.",
    "agent_error": "The agent or its model failed.",
    "error": "Something went wrong inside the bot. The log has the cause.",
    "kept_failing": "Every attempt failed. The log has the cause.",
    "asker_deactivated": "The person who asked has been deactivated.",
    "closed": "The thread's subject was closed.",
    "ran_out": "It has had its last run.",
    "too_late": "The reminder was over a day late, so it was skipped.",
    "muted": "Someone had paused or stopped the thread, so nothing was posted.",
    "stopped": "Someone said stop in the thread.",
    "cancelled_by_person": "A person cancelled it.",
    "cancelled_by_agent": "The agent cancelled it.",
    "cancelled_by_code": "The application cancelled it.",
    "follow_up_changed": "The follow-up was cancelled or moved first.",
    "forgotten": "The person who asked was forgotten.",
}

OUTCOMES = {
    "replied": ("The agent replied", "ok"),
    "reminded": ("The reminder was written, without a model", "ok"),
    "silent": ("The agent checked, and stayed silent", ""),
    "silent_unchecked": ("The agent stayed silent without checking anything", "warn"),
    "muted": ("It ran while the thread was paused, so nothing was posted", ""),
    "capped": ("A spending cap stopped the turn", "warn"),
    "error": ("The turn failed", "danger"),
}

POSTS = {
    "pending": "Waiting to be sent",
    "running": "Being sent",
    "held": "Held",
    "done": "Delivered",
    "cancelled": "Not sent",
    "blocked": "Blocked",
    "failed": "Not delivered",
}

CHECKS = {
    "waiting": ("Checked: not yet", ""),
    "appeared": ("Checked: the awaited text appeared", "ok"),
    "changed": ("Checked: it changed", "ok"),
    "failed": ("The check failed", "warn"),
}

UP_TO_THE_POLICY = {"disabled", "paused", "agent_not_allowed", "destination_not_allowed"}
UP_TO_THE_POLICY |= {"daily_cap", "thread_cap", "turn_cap"}

_ACTIONS = {
    "policy": "changed the policy",
    "reveal": "revealed {}",
    "reveal_person": "revealed the private text of {}",
    "cancel": "cancelled {}",
    "move": "moved {}",
    "snooze": "snoozed {}",
    "run_now": "ran {} early",
    "retry": "retried delivering {}",
    "renew": "renewed {}",
    "forget": "forgot {}",
    "stop": "said stop in {}",
    "pause": "paused {}",
    "resume": "resumed {}",
    "quiet": "used the quiet command in {}",
    "timezone": "used the timezone command in {}",
    "refused": "was not allowed to change {}",
    "sign_in": "signed in ({})",
    "invite": "invited {}",
    "invite_admin": "invited {} as an admin",
    "revoke": "revoked the access of {}",
}


def reason(code: str | None) -> str:
    """A channel gives its reasons in words already."""
    if not code:
        return ""
    return _REASONS.get(code) or f"{code[0].upper()}{code[1:].rstrip('.')}."


def state(follow_up: FollowUp) -> str:
    why = reason(follow_up.reason)
    if follow_up.delivering and follow_up.status == "running":
        return "Its post is written and waiting to be delivered."
    if follow_up.status == "held":
        return f"{why} It goes on once that changes."
    if follow_up.status == "pending" and is_waiting(follow_up):
        return "It is watching. The agent wakes when the wait ends, or at the deadline."
    if follow_up.status == "pending" and why and follow_up.reason != "quiet_hours":
        return f"It is waiting to run again. Last time: {why}"
    return why or _STATUSES[follow_up.status]


def action(code: str) -> str:
    """With a place for the subject."""
    return _ACTIONS.get(code, code.replace("_", " ") + " {}")
