"""Why a follow-up, an inbox item or a post is in its status."""

from enum import StrEnum


class Reason(StrEnum):
    """The codes that Checkback itself writes into `reason`. Their values are stored: keep them.

    The column may also hold a platform's own words for refusing a post. See `reason_code`.
    """

    # The policy holds the work, or ends it.
    DISABLED = "disabled"
    PAUSED = "paused"
    AGENT_NOT_ALLOWED = "agent_not_allowed"
    DESTINATION_NOT_ALLOWED = "destination_not_allowed"
    QUIET_HOURS = "quiet_hours"
    NO_ROUTE = "no_route"

    # The person cannot be reached, or may not have been.
    WINDOW_CLOSED = "window_closed"
    EXPIRED = "expired"
    OPTED_OUT = "opted_out"
    UNCONFIRMED = "unconfirmed"

    # It would have passed a cap on spending.
    TURN_CAP = "turn_cap"
    THREAD_CAP = "thread_cap"
    DAILY_CAP = "daily_cap"
    OUTSIDER_CAP = "outsider_cap"

    # Something outside is away. These use up no attempts.
    MODEL_UNAVAILABLE = "model_unavailable"
    MODEL_QUOTA = "model_quota"
    MODEL_BUSY = "model_busy"
    PLATFORM_UNAVAILABLE = "platform_unavailable"
    TOOL_UNAVAILABLE = "tool_unavailable"
    TIMEOUT = "timeout"
    STALLED = "stalled"
    SHUT_DOWN = "shut_down"

    # It went wrong.
    AGENT_ERROR = "agent_error"
    ERROR = "error"
    KEPT_FAILING = "kept_failing"

    # It came to an end by itself, or there was nobody left to tell.
    RAN_OUT = "ran_out"
    KEY_TAKEN = "key_taken"
    NO_ROOM = "no_room"
    TOO_LATE = "too_late"
    CLOSED = "closed"
    ASKER_DEACTIVATED = "asker_deactivated"
    MUTED = "muted"
    SUPERSEDED = "superseded"

    # Someone called it off.
    CANCELLED_BY_PERSON = "cancelled_by_person"
    CANCELLED_BY_AGENT = "cancelled_by_agent"
    CANCELLED_BY_CODE = "cancelled_by_code"
    STOPPED = "stopped"
    WITHDRAWN = "cancelled_with_its_task"
    FORGOTTEN = "forgotten"
    FOLLOW_UP_CHANGED = "follow_up_changed"

    # An approval was not used.
    UNUSED = "unused"
    NOT_AN_APPROVER = "not_an_approver"
    TOOL_GONE = "tool_gone"
    HANDED_OVER = "handed_over"

    # A pause did not run to its end.
    REPLACED = "replaced"
    RESUMED = "resumed"


def reason_code(reason: str) -> str | None:
    """The reason if it is a code, ours or a platform's. One in words may quote the post."""
    return reason if reason.isidentifier() else None
