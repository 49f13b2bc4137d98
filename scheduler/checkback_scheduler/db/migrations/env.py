"""Alembic's entry point. It runs inside the transaction that `migrate` opened."""

from alembic import context

from checkback_scheduler.db.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
