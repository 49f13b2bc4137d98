"""Migrations and pruning."""

import asyncio
from datetime import timedelta

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from checkback_scheduler.db import tables
from checkback_scheduler.db.errors import DatabaseRefused
from checkback_scheduler.db.migrations import REVISIONS, VERSION_TABLE
from checkback_scheduler.mailbox import upkeep
from checkback_scheduler.mailbox.outbox import RetryLater
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.store import Store
from tests.scheduler.rig import START, A, B, C


async def execute(store, statement):
    async with store.database.write() as connection:
        result = await connection.execute(sa.text(statement))
        return result.all() if result.returns_rows else None


async def test_the_migrations_build_exactly_the_tables(rig):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        return compare_metadata(context, tables.metadata)

    async with rig.store.database.read() as connection:
        assert await connection.run_sync(differences) == []


async def test_replicas_that_start_together_migrate_once(blank_database_url):
    stores = [Store(blank_database_url, Clock()) for _ in range(4)]
    try:
        await asyncio.gather(*(store.open() for store in stores))
        assert await execute(stores[0], f"SELECT * FROM {VERSION_TABLE}") == [(REVISIONS[-1],)]
        assert await stores[-1].follow_ups() == []
    finally:
        await asyncio.gather(*(store.close() for store in stores))


async def test_a_database_from_a_newer_release_is_refused_untouched(rig):
    item = await rig.schedule(A, "timer")
    await execute(rig.store, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    try:
        with pytest.raises(DatabaseRefused, match="newer release"):
            await rig.replica().open()
        assert await execute(rig.store, f"SELECT * FROM {VERSION_TABLE}") == [("9999",)]
        assert await rig.store.follow_ups() == [item]
    finally:
        await execute(rig.store, f"UPDATE {VERSION_TABLE} SET version_num = '{REVISIONS[-1]}'")


async def test_pruning_takes_old_finished_rows_in_batches_and_nothing_pending(rig, monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH", 2)
    for thread in (A, A, A, B):
        await rig.schedule(thread, "old")
        await rig.run()
    rig.platform.sends.append(RetryLater("down", 10**8))
    unsent = await rig.schedule(C, "unsent")
    pending = await rig.schedule(B, "pending", minutes=10**6)
    await rig.run()
    rig.clock.advance(timedelta(days=100))
    recent = await rig.schedule(A, "recent")
    await rig.run()
    await rig.say(A, "waiting")

    await upkeep.prune(rig.store.database, START + timedelta(days=10))
    assert len(await rig.store.follow_ups()) == 5
    while await upkeep.prune(rig.store.database, START + timedelta(days=10)):
        pass
    assert {item.id for item in await rig.store.follow_ups()} == {unsent.id, pending.id, recent.id}
    assert await rig.column(tables.outbox, "text") == ["unsent", "recent"]
    assert await rig.transcript(B) == ["old"]  # the pending follow-up will need it
    await rig.run()
    while await upkeep.prune(rig.store.database, START + timedelta(days=10)):
        pass
    assert await rig.transcript(A) == ["recent", "waiting"]
