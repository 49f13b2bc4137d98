"""The second format. New columns are nullable, so that no table is rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _date_titles_and_erasures()
    _extend_follow_ups()
    _name_destinations_and_index_the_log()


def _extend_follow_ups() -> None:
    op.add_column("checkback_follow_ups", sa.Column("keeps_local_hour", sa.Boolean))
    op.add_column("checkback_follow_ups", sa.Column("steps_alone", sa.Boolean))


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
