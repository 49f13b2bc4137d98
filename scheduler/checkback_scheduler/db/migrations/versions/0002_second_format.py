"""The second format. New columns are nullable, so that no table is rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _date_titles_and_erasures()
    _extend_follow_ups()


def _extend_follow_ups() -> None:
    op.add_column("checkback_follow_ups", sa.Column("keeps_local_hour", sa.Boolean))
    op.add_column("checkback_follow_ups", sa.Column("steps_alone", sa.Boolean))


def _date_titles_and_erasures() -> None:
    op.add_column("checkback_threads", sa.Column("titled_at", sa.BigInteger))
    op.add_column("checkback_turns", sa.Column("erased_at", sa.BigInteger))
