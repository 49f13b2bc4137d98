"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_threads()
    _create_inbox()
    _create_follow_ups()
    _create_outbox()
    _create_events()
    _create_transcript()
    _create_turns()
    _create_shown()
    _create_spend()
    _create_people()
    _create_passes()
    _create_records()
    _create_notes()
    _create_state()
    _create_audit()


def _index(table: str, columns: str, where: str | None = None, unique: bool = False) -> None:
    partial = sa.text(where) if where else None
    name = "_".join([table, *columns.split()])
    op.create_index(
        name, table, columns.split(), unique=unique, sqlite_where=partial, postgresql_where=partial
    )


def _create_threads() -> None:
    op.create_table(
        "checkback_threads",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("stops", sa.Integer, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("last_entry", sa.Integer, nullable=False),
        sa.Column("unprompted_turns", sa.Integer, nullable=False),
        sa.Column("confidential", sa.Boolean, nullable=False),
        sa.Column("yielded", sa.Boolean, nullable=False),
        sa.Column("stopped", sa.Boolean, nullable=False),
        sa.Column("channel_state", sa.Text, nullable=False),
        sa.Column("destination", sa.Text),
        sa.Column("owner", sa.Text),
        sa.Column("timezone", sa.Text),
        sa.Column("last_notice", sa.Text),
        sa.Column("person_wrote_at", sa.BigInteger),
        sa.Column("notified_at", sa.BigInteger),
        sa.Column("paused_at", sa.BigInteger),
        sa.Column("paused_until", sa.BigInteger),
        sa.Column("message_at", sa.BigInteger),
        sa.Column("wake_at", sa.BigInteger),
        sa.Column("send_at", sa.BigInteger),
        sa.Column("turn_token", sa.Text),
        sa.Column("send_token", sa.Text),
        sa.Column("turn_until", sa.BigInteger),
        sa.Column("send_until", sa.BigInteger),
        sa.Column("read_up_to", sa.BigInteger),
    )
    _index("checkback_threads", "channel send_at", "send_at IS NOT NULL")
    _index("checkback_threads", "message_at", "message_at IS NOT NULL")
    _index("checkback_threads", "owner", "owner IS NOT NULL")
    _index("checkback_threads", "crashes", "crashes > 0")
    _index("checkback_threads", "wake_at", "wake_at IS NOT NULL")


def _create_inbox() -> None:
    op.create_table(
        "checkback_inbox",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("ref", sa.Text),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("turn", sa.Text),
        sa.Column("next_at", sa.BigInteger),
        sa.Column("finished_at", sa.BigInteger),
        sa.Column("held_under", sa.Integer),
    )
    _index("checkback_inbox", "finished_at", "finished_at IS NOT NULL")
    _index(
        "checkback_inbox",
        "finished_at id",
        "finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%'",
    )
    _index("checkback_inbox", "held_under", "held_under IS NOT NULL")
    _index("checkback_inbox", "id", unique=True)
    _index("checkback_inbox", "person created_at", "person IS NOT NULL")
    _index("checkback_inbox", "thread finished_at")


def _create_follow_ups() -> None:
    op.create_table(
        "checkback_follow_ups",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("instruction", sa.Text, nullable=False),
        sa.Column("set_by", sa.Text, nullable=False),
        sa.Column("timezone", sa.Text, nullable=False),
        sa.Column("slot_at", sa.BigInteger, nullable=False),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.Column("only_if_news", sa.Boolean, nullable=False),
        sa.Column("post_as_is", sa.Boolean, nullable=False),
        sa.Column("respect_quiet_hours", sa.Boolean, nullable=False),
        sa.Column("key", sa.Text),
        sa.Column("agent", sa.Text),
        sa.Column("cron", sa.Text),
        sa.Column("event", sa.Text),
        sa.Column("check_token", sa.Text),
        sa.Column("asked_at", sa.BigInteger),
        sa.Column("asked_for", sa.BigInteger),
        sa.Column("starts_at", sa.BigInteger),
        sa.Column("until", sa.BigInteger),
        sa.Column("check_at", sa.BigInteger),
        sa.Column("every_minutes", sa.Integer),
        sa.Column("check_until", sa.BigInteger),
        sa.Column("watch", sa.Text),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("turn", sa.Text),
        sa.Column("next_at", sa.BigInteger),
        sa.Column("finished_at", sa.BigInteger),
        sa.Column("held_under", sa.Integer),
    )
    _index("checkback_follow_ups", "agent", "agent IS NOT NULL AND finished_at IS NULL")
    _index("checkback_follow_ups", "check_at", "check_at IS NOT NULL")
    _index("checkback_follow_ups", "due_at id")
    _index("checkback_follow_ups", "event", "event IS NOT NULL AND finished_at IS NULL")
    _index("checkback_follow_ups", "finished_at", "finished_at IS NOT NULL")
    _index(
        "checkback_follow_ups",
        "finished_at id",
        "finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%'",
    )
    _index("checkback_follow_ups", "held_under", "held_under IS NOT NULL")
    _index("checkback_follow_ups", "key", '"key" IS NOT NULL')
    _index("checkback_follow_ups", "person finished_at", "person IS NOT NULL")
    _index("checkback_follow_ups", "thread finished_at")


def _create_outbox() -> None:
    op.create_table(
        "checkback_outbox",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("human_initiated", sa.Boolean, nullable=False),
        sa.Column("faults", sa.Integer, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("receipt", sa.Text),
        sa.Column("first_sent_at", sa.BigInteger),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("turn", sa.Text),
        sa.Column("next_at", sa.BigInteger),
        sa.Column("finished_at", sa.BigInteger),
        sa.Column("held_under", sa.Integer),
    )
    _index("checkback_outbox", "finished_at", "finished_at IS NOT NULL")
    _index(
        "checkback_outbox",
        "finished_at id",
        "finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%'",
    )
    _index("checkback_outbox", "held_under", "held_under IS NOT NULL")
    _index("checkback_outbox", "id", unique=True)
    _index("checkback_outbox", "thread finished_at")


def _create_events() -> None:
    op.create_table(
        "checkback_events",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    _index("checkback_events", "name created_at")


def _create_transcript() -> None:
    op.create_table(
        "checkback_transcript",
        sa.Column("thread", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("times", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("turn", sa.Text),
    )
    _index("checkback_transcript", "created_at")


def _create_turns() -> None:
    op.create_table(
        "checkback_turns",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("human_initiated", sa.Boolean, nullable=False),
        sa.Column("inputs", sa.Text, nullable=False),
        sa.Column("calls", sa.Text, nullable=False),
        sa.Column("dollars", sa.Float, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("requests", sa.Integer, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("person", sa.Text),
        sa.Column("late_seconds", sa.Float),
    )
    _index("checkback_turns", "created_at")
    _index("checkback_turns", "thread created_at")


def _create_shown() -> None:
    op.create_table(
        "checkback_shown",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("human_initiated", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("person", sa.Text),
    )
    _index("checkback_shown", "created_at")
    _index("checkback_shown", "id", unique=True)
    _index("checkback_shown", "thread position")


def _create_spend() -> None:
    op.create_table(
        "checkback_spend",
        sa.Column("account", sa.Text, primary_key=True),
        sa.Column("microdollars", sa.BigInteger, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
        sa.Column("requests", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
    )


def _create_people() -> None:
    op.create_table(
        "checkback_people",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("timezone", sa.Text),
        sa.Column("quiet_hours", sa.Text),
        sa.Column("private_thread", sa.Text),
        sa.Column("forgotten_at", sa.BigInteger),
    )


def _create_passes() -> None:
    op.create_table(
        "checkback_passes",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("admin", sa.Boolean, nullable=False),
        sa.Column("expires_at", sa.BigInteger, nullable=False),
    )
    _index("checkback_passes", "expires_at")


def _create_records() -> None:
    op.create_table(
        "checkback_records",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("owner", sa.Text),
    )
    _index("checkback_records", "owner", "owner IS NOT NULL")


def _create_notes() -> None:
    op.create_table(
        "checkback_notes",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("value", sa.Text),
    )
    _index("checkback_notes", "created_at")


def _create_state() -> None:
    op.create_table(
        "checkback_state",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
    )


def _create_audit() -> None:
    op.create_table(
        "checkback_audit",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
