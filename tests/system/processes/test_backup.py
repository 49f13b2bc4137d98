"""The backup and restore commands of docs/deploying.md, run as they are written."""

import asyncio
import os
import re
import shutil
from datetime import timedelta

import pytest

from checkback.testing import Testbed
from checkback.testing.testbed import START
from tests.support.shared import ROOT

MANUAL = ROOT / "docs" / "deploying.md"


async def run_block(starting, folder, **environment):
    [block] = re.findall(rf"(?s)```sh\n({re.escape(starting)}.*?)```", MANUAL.read_text())
    shell = await asyncio.create_subprocess_exec(
        "sh", "-ec", block, cwd=folder, env=os.environ | environment
    )
    assert await shell.wait() == 0


async def work_around(url, back_up):
    """Back up while the bot runs. Then the plants' reminder fires, and another is set."""
    async with Testbed(database_url=url, policy={"max_delay_days": 7}) as bed:
        await bed.say("remind me in 5 minutes to water the plants")
        await bed.say("remind me in 2 hours to stretch")
        await back_up()
        assert len(await bed.advance(minutes=10)) == 1
        await bed.say("remind me in 1 hour to eat")


async def check_restored(url):
    async with Testbed(database_url=url, start=START + timedelta(hours=1)) as bed:
        assert bed.bot.policy.current.max_delay_days == 7
        [again] = await bed.settle()
        assert "water the plants" in again.text  # the manual warns of this
        await bed.say("remind me in 3 hours to sleep")
        stretch, sleep = await bed.advance(days=1)
        assert "stretch" in stretch.text and "sleep" in sleep.text


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="the sqlite3 program is not installed")
async def test_a_live_sqlite_backup_restores_the_policy_and_what_was_pending(tmp_path):
    url = f"sqlite:///{tmp_path}/checkback.db"
    await work_around(url, lambda: run_block("sqlite3", tmp_path))
    await run_block("mkdir replaced", tmp_path)
    await check_restored(url)


async def test_a_live_postgresql_backup_restores_the_policy_and_what_was_pending(
    tmp_path, postgresql
):
    old, new = postgresql.new_database(), postgresql.new_database()
    path = f"{postgresql.programs()}{os.pathsep}{os.environ['PATH']}"
    await work_around(
        old, lambda: run_block("pg_dump", tmp_path, CHECKBACK_DATABASE_URL=old, PATH=path)
    )
    await run_block("pg_restore", tmp_path, NEW_DATABASE_URL=new, PATH=path)
    await check_restored(new)
