"""The schema. `model/` says what the columns mean; every change needs a migration."""

from typing import Any

import sqlalchemy as sa

from checkback_scheduler.db.columns import Document, Instant, Serial, Text

metadata = sa.MetaData()


def _table(name: str, *columns: list[sa.Column[Any]]) -> sa.Table:
    return sa.Table(f"checkback_{name}", metadata, *(c for group in columns for c in group))


def _key(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=True) for name in names.split()]


def _required(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names.split()]


def _index(table: sa.Table, names: str, where: str | None = None, unique: bool = False) -> None:
    columns = names.split()
    partial = sa.text(where) if where else None
    sa.Index(
        "_".join([table.name, *columns]),
        *(table.c[name] for name in columns),
        unique=unique,
        sqlite_where=partial,
        postgresql_where=partial,
    )


def _sparse_index(table: sa.Table, name: str) -> None:
    _index(table, name, f"{name} IS NOT NULL")


def _work() -> list[sa.Column[Any]]:
    """What inbox rows, follow-ups and outbox rows share. Active means `finished_at IS NULL`."""
    return [
        *_required(Text, "thread status"),
        *_required(Instant, "created_at"),
        *_required(sa.Integer, "attempts"),
        *_optional(Text, "person reason turn"),
        *_optional(Instant, "next_at finished_at"),
        *_optional(sa.Integer, "held_under"),
    ]


threads = _table(
    "threads",
    _key(Text, "id"),
    _required(Text, "channel title"),
    _required(Instant, "created_at"),
    _required(sa.Integer, "version stops crashes last_entry unprompted_turns"),
    _required(sa.Boolean, "confidential yielded stopped"),
    _required(Document, "channel_state"),
    _optional(Text, "destination destination_label owner timezone last_notice"),
    _optional(Instant, "titled_at person_wrote_at notified_at paused_at paused_until"),
    _optional(Instant, "heard_at opted_out_at"),
    _optional(sa.Boolean, "opted_out"),
    _optional(sa.Integer, "templates"),
    # Derived from the thread's rows by threads.refresh_due, so that a claim reads one index.
    _optional(Instant, "message_at wake_at send_at"),
    # Sending has a lease of its own, so that a command is answered during a turn.
    _optional(Text, "turn_token send_token"),
    _optional(sa.BigInteger, "turn_until send_until"),
    # The last position in `shown` that a web thread's owner has seen.
    _optional(sa.BigInteger, "read_up_to"),
    # Every update of the row adds one, which is how open pages learn that they are out of date.
    [sa.Column("changes", sa.BigInteger, onupdate=sa.text("coalesce(changes, 0) + 1"))],
)
_sparse_index(threads, "message_at")
_sparse_index(threads, "wake_at")
_index(threads, "destination wake_at", "wake_at IS NOT NULL")
_index(threads, "channel send_at", "send_at IS NOT NULL")
_index(threads, "crashes", "crashes > 0")
_sparse_index(threads, "owner")
_index(threads, "destination created_at", "destination_label IS NOT NULL")

inbox = _table(
    "inbox",
    _key(Serial, "position"),
    _required(Text, "id kind text name"),
    _required(Document, "data"),
    _optional(Text, "ref"),
    _optional(Document, "files"),
    _work(),
)
_index(inbox, "id", unique=True)
_index(inbox, "person created_at", "person IS NOT NULL")

follow_ups = _table(
    "follow_ups",
    _key(Text, "id"),
    _required(Text, "instruction set_by timezone"),
    _required(Instant, "slot_at due_at"),
    _required(sa.Boolean, "only_if_news post_as_is respect_quiet_hours"),
    _optional(Text, "key agent cron event check_token"),
    _optional(Instant, "asked_at asked_for starts_at until check_at own_until adopt_by"),
    _optional(sa.Integer, "every_minutes"),
    _optional(sa.Boolean, "keeps_local_hour steps_alone has_approvals approved standing warned"),
    _optional(Text, "source event_paths event_values"),
    _optional(sa.BigInteger, "check_until ring"),
    _optional(Document, "watch last_run"),
    _optional(Text, "asked_in"),
    _work(),
)
_index(follow_ups, "due_at id")
_index(follow_ups, "asked_for id", "asked_for IS NOT NULL")
_index(follow_ups, "person finished_at", "person IS NOT NULL")
_index(follow_ups, "agent", "agent IS NOT NULL AND finished_at IS NULL")
_index(follow_ups, "key", '"key" IS NOT NULL')
_index(follow_ups, "event event_paths event_values", "event IS NOT NULL AND finished_at IS NULL")
_index(follow_ups, "source", "source IS NOT NULL AND finished_at IS NULL")
_sparse_index(follow_ups, "check_at")
WAITING_REMINDER = "post_as_is AND finished_at IS NULL"
_index(follow_ups, "next_at", WAITING_REMINDER)
_sparse_index(follow_ups, "standing")
_sparse_index(follow_ups, "adopt_by")

outbox = _table(
    "outbox",
    _key(Serial, "position"),
    _required(Text, "id role text"),
    _required(sa.Boolean, "human_initiated"),
    _required(sa.Integer, "faults reports"),
    _required(Document, "data"),
    _optional(Text, "receipt"),
    _optional(Instant, "first_sent_at"),
    _work(),
)
_index(outbox, "id", unique=True)

# The few rows among which failures are found. It does not name `status`: that changes at every
# claim, and PostgreSQL would then rewrite all of the row's index entries.
ENDED_ODDLY = "finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%'"

WORK = (inbox, follow_ups, outbox)
for _rows in WORK:
    _index(_rows, "thread finished_at")
    _sparse_index(_rows, "held_under")
    _sparse_index(_rows, "finished_at")
    _index(_rows, "finished_at id", ENDED_ODDLY)

events = _table(
    "events",
    _key(Serial, "position"),
    _required(Text, "name text"),
    _required(Instant, "created_at"),
    _optional(Text, "kind"),
)
_index(events, "name created_at")

# What became of each event that was sent. It changes, so it is kept apart from the large body.
arrivals = _table(
    "arrivals",
    _key(Serial, "number"),
    _required(Text, "id name"),
    _required(Instant, "created_at"),
    _required(sa.Integer, "woke rang"),
    _optional(Text, "kind refusal match_token"),
    _optional(Instant, "match_at"),
    _optional(sa.BigInteger, "position match_until"),
)
_index(arrivals, "id", unique=True)
_index(arrivals, "name number")
_index(arrivals, "name refusal", "refusal IS NOT NULL")
_index(arrivals, "created_at")
_sparse_index(arrivals, "match_at")

# The events that a watch waited for, so that its wake need not test all of them again.
matches = _table(
    "matches",
    _key(Text, "follow_up"),
    _key(sa.BigInteger, "position"),
    _required(Instant, "created_at"),
)
_index(matches, "created_at")

approvals = _table(
    "approvals",
    _key(Text, "id"),
    _required(Text, "thread tool agent timezone status"),
    _required(Document, "arguments"),
    _required(Instant, "created_at expires_at"),
    _required(sa.Boolean, "human_initiated"),
    _optional(Text, "person turn follow_up reason decided_by decided_as result"),
    _optional(Instant, "due_at decided_at started_at finished_at"),
)
_index(approvals, "thread finished_at")
_index(approvals, "status created_at")
_index(approvals, "created_at id")
_sparse_index(approvals, "finished_at")

transcript = _table(
    "transcript",
    _key(Text, "thread"),
    _key(sa.Integer, "number"),
    _required(Text, "source text name note data"),
    _required(Instant, "created_at"),
    _required(sa.Integer, "times"),
    _optional(Text, "person turn"),
    _optional(Document, "files calls"),
)
ASKS = "source IN ('person', 'notification', 'approval')"
"""The entries that can be the request behind a follow-up."""
_index(transcript, "created_at")
_index(transcript, "thread turn number", ASKS)

turns = _table(
    "turns",
    _key(Text, "id"),
    _required(Text, "thread outcome detail"),
    _required(Instant, "created_at"),
    _required(sa.Boolean, "human_initiated"),
    _required(Document, "inputs calls"),
    _required(sa.Float, "dollars"),
    _required(sa.Integer, "tokens requests"),
    _optional(Text, "agent person"),
    _optional(sa.Float, "late_seconds"),
    _optional(Text, "model"),
    _optional(Instant, "erased_at"),
    _required(sa.Integer, "cache_read_tokens cache_write_tokens"),
)
_index(turns, "thread created_at")
_index(turns, "created_at")

shown = _table(
    "shown",
    _key(Serial, "position"),
    _required(Text, "thread id role text"),
    _required(sa.Boolean, "human_initiated"),
    _required(Instant, "created_at"),
    _optional(Text, "person"),
    _optional(Document, "files"),
)
_index(shown, "id", unique=True)
_index(shown, "thread position")
_index(shown, "created_at")

uploads = _table(
    "uploads",
    _key(Text, "id"),
    _required(Text, "thread person name"),
    _required(sa.Integer, "size"),
    _required(Instant, "created_at"),
    _required(sa.LargeBinary, "content"),
)
_index(uploads, "person created_at")
_index(uploads, "thread")
_index(uploads, "created_at")

spend = _table(
    "spend",
    _key(Text, "account"),
    _required(sa.BigInteger, "microdollars tokens requests"),
    _required(Instant, "updated_at"),
)

models = _table(
    "models",
    _key(Text, "id"),
    _required(Text, "cause"),
    _required(sa.Integer, "failures passes"),
    _required(sa.Float, "probe_seconds"),
    _optional(Text, "reason probe_token"),
    _optional(Instant, "down_at back_at probe_at not_before limited_at"),
    _optional(sa.BigInteger, "probe_until"),
)

people = _table(
    "people",
    _key(Text, "id"),
    _optional(Text, "timezone quiet_hours private_thread"),
    _optional(Instant, "forgotten_at"),
)

# The ids under which a platform has known one person. `person` is the one that lasts.
aliases = _table(
    "aliases",
    _key(Serial, "position"),
    _required(Text, "id person"),
    _required(sa.Integer, "place"),
    _required(Instant, "created_at"),
)
_index(aliases, "id", unique=True)
_index(aliases, "person")

passes = _table(
    "passes",
    _key(Text, "digest"),
    _required(Text, "kind person name"),
    _required(sa.Boolean, "admin"),
    _required(Instant, "expires_at"),
)
_index(passes, "expires_at")

thread_tokens = _table(
    "thread_tokens",
    _key(Text, "digest"),
    _required(Text, "thread agent"),
    _optional(Text, "person timezone"),
    _required(Instant, "expires_at"),
)
_index(thread_tokens, "expires_at")

records = _table(
    "records",
    _key(Text, "collection id"),
    _required(Document, "value"),
    _optional(Text, "owner"),
)
_sparse_index(records, "owner")

# What was already handled, and channels' small notes. Pruned by age.
notes = _table(
    "notes",
    _key(Text, "key"),
    _required(Instant, "created_at"),
    _optional(Document, "value"),
)
_index(notes, "created_at")

# The policy and the few other values that every replica shares. Never pruned.
state = _table(
    "state",
    _key(Text, "name"),
    _required(sa.Integer, "version"),
    _required(Document, "value"),
)

audit = _table(
    "audit",
    _key(Serial, "position"),
    _required(Instant, "created_at"),
    _required(Text, "actor action subject"),
    _required(Document, "detail"),
)
_index(audit, "subject")
