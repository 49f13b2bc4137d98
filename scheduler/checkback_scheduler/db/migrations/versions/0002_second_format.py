"""The second format. New columns are nullable, so that no table is rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _track_models()
    _date_titles_and_erasures()
    _extend_follow_ups()
    _name_destinations_and_index_the_log()


def _extend_follow_ups() -> None:
    op.add_column("checkback_follow_ups", sa.Column("keeps_local_hour", sa.Boolean))
    op.add_column("checkback_follow_ups", sa.Column("steps_alone", sa.Boolean))
    far = sa.text("asked_for IS NOT NULL")
    op.create_index(
        "checkback_follow_ups_asked_for_id",
        "checkback_follow_ups",
        ["asked_for", "id"],
        sqlite_where=far,
        postgresql_where=far,
    )


def _date_titles_and_erasures() -> None:
    op.add_column("checkback_threads", sa.Column("titled_at", sa.BigInteger))
    op.add_column("checkback_turns", sa.Column("erased_at", sa.BigInteger))


def _name_destinations_and_index_the_log() -> None:
    op.add_column("checkback_threads", sa.Column("destination_label", sa.Text))
    labelled = sa.text("destination_label IS NOT NULL")
    op.create_index(
        "checkback_threads_destination_created_at",
        "checkback_threads",
        ["destination", "created_at"],
        sqlite_where=labelled,
        postgresql_where=labelled,
    )
    op.create_index("checkback_audit_subject", "checkback_audit", ["subject"])


def _track_models() -> None:
    times = ("down_at", "back_at", "probe_at", "not_before", "limited_at", "probe_until")
    op.create_table(
        "checkback_models",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("passes", sa.Integer, nullable=False),
        sa.Column("probe_seconds", sa.Float, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("probe_token", sa.Text),
        *(sa.Column(name, sa.BigInteger) for name in times),
    )
    op.add_column("checkback_turns", sa.Column("model", sa.Text))
