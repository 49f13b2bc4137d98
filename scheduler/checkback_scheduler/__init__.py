"""What must survive a restart, and when it is due.

A `Store` holds the rows. A `Worker` claims what is due in it, and calls the functions that it was
given to run a turn, a check, a match, a probe and a send; it knows nothing of what they do. The bot
may import the names below, the read-only queries in `reports`, and `testing`.
"""

from checkback_scheduler.db import copying
from checkback_scheduler.db.columns import storable
from checkback_scheduler.db.database import POOL_SIZE, Database
from checkback_scheduler.db.errors import DatabaseRefused, DatabaseUnavailable
from checkback_scheduler.db.migrations import (
    FINISH_THE_COPY,
    LET_IT_CREATE,
    REVISIONS,
    UNFINISHED_COPY,
)
from checkback_scheduler.db.signals import wait_for
from checkback_scheduler.mailbox import events, outbox, upkeep
from checkback_scheduler.mailbox.claims import MAX_ATTEMPTS, Claim, Input
from checkback_scheduler.mailbox.commits import TurnResult, Verdict
from checkback_scheduler.mailbox.editing import ThreadEdit
from checkback_scheduler.mailbox.events import matches
from checkback_scheduler.mailbox.outbox import Delivery, SendOutcome
from checkback_scheduler.mailbox.records import RecordStore
from checkback_scheduler.mailbox.snapshot import ThreadSnapshot
from checkback_scheduler.mailbox.windows.waiting import WAITS_FOR, until_they_write
from checkback_scheduler.model import progress
from checkback_scheduler.model.approval import Approval, ApprovalStatus
from checkback_scheduler.model.arrival import BURST, Arrival, Event
from checkback_scheduler.model.backoff import backoff
from checkback_scheduler.model.clock import Clock, FrozenClock
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.ids import channel_name, new_id, repeatable_ids
from checkback_scheduler.model.model_state import UNTIL_A_MODEL_IS_BACK, ModelState
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.progress import rescheduled
from checkback_scheduler.model.reasons import Reason, reason_code
from checkback_scheduler.model.recurrence import (
    cron_slots,
    from_wall_time,
    missed_slots,
    remaining_slots,
)
from checkback_scheduler.model.values import (
    ACTIVE,
    FINAL,
    AuditEntry,
    InboxItem,
    Json,
    OutboxPost,
    Person,
    Record,
    Status,
    Thread,
    TranscriptEntry,
    TurnRecord,
    WebMessage,
)
from checkback_scheduler.observer import Observer, outcome_name
from checkback_scheduler.store import Store
from checkback_scheduler.stores.access_tokens import AccessToken, AccessTokens, Kind
from checkback_scheduler.stores.feed import ThreadListing
from checkback_scheduler.stores.spend import Amount, Charge
from checkback_scheduler.stores.state import Versioned
from checkback_scheduler.stores.thread_tokens import ThreadToken
from checkback_scheduler.stores.uploads import Upload
from checkback_scheduler.worker.check_lane import Blocked, Checked, CheckOutcome, Held
from checkback_scheduler.worker.lane import retry_while_unavailable
from checkback_scheduler.worker.worker import Worker

__all__ = [
    "ACTIVE",
    "BURST",
    "FINAL",
    "FINISH_THE_COPY",
    "LET_IT_CREATE",
    "MAX_ATTEMPTS",
    "POOL_SIZE",
    "REVISIONS",
    "UNFINISHED_COPY",
    "UNTIL_A_MODEL_IS_BACK",
    "WAITS_FOR",
    "AccessToken",
    "AccessTokens",
    "Amount",
    "Approval",
    "ApprovalStatus",
    "Arrival",
    "AuditEntry",
    "Blocked",
    "Charge",
    "CheckOutcome",
    "Checked",
    "Claim",
    "Clock",
    "Database",
    "DatabaseRefused",
    "DatabaseUnavailable",
    "Delivery",
    "Event",
    "FollowUp",
    "FrozenClock",
    "Held",
    "InboxItem",
    "Input",
    "Json",
    "Kind",
    "ModelState",
    "Observer",
    "OutboxPost",
    "Person",
    "Reason",
    "Record",
    "RecordStore",
    "SendOutcome",
    "Status",
    "Store",
    "Thread",
    "ThreadEdit",
    "ThreadListing",
    "ThreadSnapshot",
    "ThreadToken",
    "TranscriptEntry",
    "TurnRecord",
    "TurnResult",
    "Upload",
    "Verdict",
    "Versioned",
    "WebMessage",
    "Worker",
    "WorkerOptions",
    "backoff",
    "channel_name",
    "copying",
    "cron_slots",
    "events",
    "from_wall_time",
    "matches",
    "missed_slots",
    "new_id",
    "outbox",
    "outcome_name",
    "progress",
    "reason_code",
    "remaining_slots",
    "repeatable_ids",
    "rescheduled",
    "retry_while_unavailable",
    "storable",
    "until_they_write",
    "upkeep",
    "wait_for",
]
