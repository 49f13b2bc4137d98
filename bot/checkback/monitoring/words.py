"""Statuses, reasons and outcomes in plain words."""

from checkback.monitoring.privacy import HIDDEN_REASON
from checkback.watches.wording import is_waiting
from checkback_scheduler import FollowUp, OutboxPost, Reason

TONES = {
    "pending": "accent",
    "running": "accent",
    "held": "warn",
    "done": "ok",
    "cancelled": "",
    "blocked": "danger",
    "failed": "danger",
    "approved": "accent",
    "denied": "",
    "expired": "",
    "unknown": "danger",
}

_STATUSES = {
    "pending": "It is waiting for its time.",
    "running": "The agent is working on it.",
    "done": "It is finished.",
    "cancelled": "It was cancelled.",
    "blocked": "The policy blocked it.",
    "failed": "It failed.",
}

_REASONS: dict[str, str] = {
    Reason.DISABLED: "Follow-ups are switched off.",
    Reason.PAUSED: "An admin has paused all unprompted work.",
    Reason.AGENT_NOT_ALLOWED: "The agent is not allowed to use follow-ups.",
    Reason.DESTINATION_NOT_ALLOWED: "The destination is not among those allowed.",
    Reason.NO_ROUTE: "Anyone can write there, and no route names an agent for it.",
    Reason.WINDOW_CLOSED: "The reply window is closed, so the post waits for the person to write.",
    Reason.EXPIRED: "The post expired unsent: the person did not write within seven days.",
    Reason.OPTED_OUT: "The person had asked for no more messages, so nothing was sent.",
    Reason.UNCONFIRMED: "The platform never confirmed the post. It may have arrived, so a retry "
    "may send it twice.",
    Reason.OUTSIDER_CAP: "The person has had all their turns for the day.",
    Reason.DAILY_CAP: "The day's spending cap was reached.",
    Reason.THREAD_CAP: "The thread reached its cap on work that nobody has replied to.",
    Reason.TURN_CAP: "The turn would have passed the spending cap for one turn.",
    Reason.MODEL_UNAVAILABLE: "The model could not be reached.",
    Reason.MODEL_BUSY: "The model was taking fewer requests.",
    Reason.MODEL_QUOTA: "The model's provider says that it is out of quota.",
    Reason.QUIET_HOURS: "It waits for the end of quiet hours.",
    Reason.PLATFORM_UNAVAILABLE: "The platform could not be reached.",
    Reason.TOOL_UNAVAILABLE: "The server of an approved call's tool could not be reached.",
    Reason.TIMEOUT: "The platform did not answer in time.",
    Reason.STALLED: "The bot was too slow to start the send, and tries again.",
    Reason.SHUT_DOWN: "The bot shut down while sending.",
    Reason.AGENT_ERROR: "The agent or its model failed.",
    Reason.ERROR: "Something went wrong inside the bot. The log has the cause.",
    Reason.KEPT_FAILING: "Every attempt failed. The log has the cause.",
    Reason.ASKER_DEACTIVATED: "The person who asked has been deactivated.",
    Reason.CLOSED: "The thread's subject was closed.",
    Reason.RAN_OUT: "It has had its last run.",
    Reason.KEY_TAKEN: "It does not go on, because another follow-up has taken its key.",
    Reason.NO_ROOM: "It does not go on, because a limit on pending follow-ups was reached.",
    Reason.TOO_LATE: "The reminder was over a day late, so it was skipped.",
    Reason.MUTED: "Someone had paused or stopped the thread, so nothing was posted.",
    Reason.STOPPED: "Someone said stop in the thread.",
    Reason.WITHDRAWN: "The delegation that led to it was taken away.",
    Reason.CANCELLED_BY_PERSON: "A person cancelled it.",
    Reason.CANCELLED_BY_AGENT: "The agent cancelled it.",
    Reason.CANCELLED_BY_CODE: "The application cancelled it.",
    Reason.FOLLOW_UP_CHANGED: "The follow-up was cancelled or moved first.",
    Reason.FORGOTTEN: "Someone behind it was forgotten.",
    Reason.REPLACED: "Another pause took its place.",
    Reason.SUPERSEDED: "A later run's text took its place.",
    Reason.RESUMED: "Someone said resume in the thread.",
    Reason.UNUSED: "Its follow-up ended without making the call.",
    Reason.NOT_AN_APPROVER: "The person who approved it may no longer do so.",
    Reason.TOOL_GONE: "The agent no longer has that tool.",
    Reason.HANDED_OVER: "Its follow-up has a new owner.",
    HIDDEN_REASON: "The platform's reason is hidden, since it may quote private text.",
}

OUTCOMES = {
    "replied": ("The agent replied", "ok"),
    "reminded": ("The reminder was written, without a model", "ok"),
    "woke": ("A wake was written for the host's agent", "ok"),
    "sent_template": ("The agent sent a template", "ok"),
    "stepped": ("It took a step towards its date, without a model", ""),
    "called": ("An approved call asked a model", ""),
    "silent": ("The agent checked, and stayed silent", ""),
    "silent_unchecked": ("The agent stayed silent without checking anything", "warn"),
    "muted": ("It ran while the thread was paused or stopped, so nothing was posted", ""),
    "capped": ("A spending cap stopped the turn", "warn"),
    "error": ("The turn failed", "danger"),
    "interrupted": ("The turn was interrupted, so nothing came of it", "warn"),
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

_POSTS_BY_REASON: dict[str, str] = {Reason.UNCONFIRMED: "Unconfirmed", Reason.EXPIRED: "Expired"}
CHECKS = {
    "waiting": ("Checked: not yet", ""),
    "appeared": ("Checked: the awaited text appeared", "ok"),
    "changed": ("Checked: it changed", "ok"),
    "failed": ("The check failed", "warn"),
}

HOSTS_SPEND = "In app: threads the host runs the agent, so its model spend is not seen here."

UP_TO_THE_POLICY = {
    Reason.DISABLED,
    Reason.PAUSED,
    Reason.AGENT_NOT_ALLOWED,
    Reason.DESTINATION_NOT_ALLOWED,
}
UP_TO_THE_POLICY |= {Reason.DAILY_CAP, Reason.THREAD_CAP, Reason.TURN_CAP, Reason.OUTSIDER_CAP}

_ACTIONS = {
    "policy": "changed the policy",
    "reveal": "revealed {}",
    "reveal_person": "revealed the private text of {}",
    "cancel": "cancelled {}",
    "move": "moved {}",
    "snooze": "snoozed {}",
    "run_now": "ran {} early",
    "retry": "retried delivering {}",
    "revive": "revived {}",
    "call_off": "called off {} after it had ended",
    "renew": "renewed {}",
    "keep": "made {} standing",
    "adopt": "adopted {}",
    "hand_over": "handed {} over",
    "ask": "asked for {} to be approved",
    "approve": "approved {}",
    "deny": "denied {}",
    "withdraw": "withdrew {}",
    "expire": "let {} expire",
    "call_started": "started the call of {}",
    "call_done": "finished the call of {}",
    "call_failed": "got an error from the call of {}",
    "call_unknown": "does not know what came of the call of {}",
    "forget": "forgot {}",
    "stop": "said stop in {}",
    "withdraw_task": "took the delegation away in {}",
    "pause": "paused {}",
    "resume": "resumed {}",
    "quiet": "used the quiet command in {}",
    "timezone": "used the timezone command in {}",
    "refused": "was not allowed to change {}",
    "sign_in": "signed in ({})",
    "invite": "invited {}",
    "invite_admin": "invited {} as an admin",
    "revoke": "revoked the access of {}",
    "mint_token": "made a token for {}",
    "revoke_tokens": "revoked the tokens of {}",
}


def reason(code: str | None) -> str:
    """A channel gives its reasons in words already."""
    if not code:
        return ""
    return _REASONS.get(code) or f"{code[0].upper()}{code[1:].rstrip('.')}."


def post(row: OutboxPost) -> str:
    return _POSTS_BY_REASON.get(row.reason or "") or POSTS[row.status]


def state(follow_up: FollowUp) -> str:
    why = reason(follow_up.reason)
    if follow_up.delivering and follow_up.status == "running":
        return "Its post is written and waiting to be delivered."
    if follow_up.status == "held" and follow_up.reason == Reason.ASKER_DEACTIVATED:
        return f"{why} It goes on once someone adopts it, or an admin hands it over."
    if follow_up.status == "held" and follow_up.reason == Reason.WINDOW_CLOSED:
        return f"{why} After seven days it expires."
    if follow_up.status == "held":
        return f"{why} It goes on once that changes."
    if follow_up.status == "pending" and is_waiting(follow_up):
        return "It is watching. The agent wakes when the wait ends, or at the deadline."
    if follow_up.status == "pending" and why and follow_up.reason != Reason.QUIET_HOURS:
        return f"It is waiting to run again. Last time: {why}"
    return why or _STATUSES[follow_up.status]


def action(code: str) -> str:
    """With a place for the subject."""
    return _ACTIONS.get(code, code.replace("_", " ") + " {}")
