"""Moving a bot from SQLite to PostgreSQL."""

import json
import signal
from pathlib import Path

import pytest
import sqlalchemy as sa

from checkback_scheduler import Clock, Database, DatabaseRefused, Store, copying
from checkback_scheduler.db.tables import metadata
from tests.system.releases import dumps, observe

RELEASE = Path(__file__).parents[1] / "releases/7f439bb"
SAMPLES = {str: "é😀 \\N\t'\"\n", int: 7, float: 0.1, bool: True, bytes: b"\0\xff"}


@pytest.fixture
async def source(tmp_path):
    """As the release left it, in the first format."""
    file = tmp_path / "checkback.db"
    await dumps.execute(f"sqlite:///{file}", (RELEASE / "sqlite.sql").read_text(encoding="utf-8"))
    return file


@pytest.fixture
def target(postgresql):
    return postgresql.new_database()


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("checkback.db*")}


async def copy(file, url, progress=lambda *_: None):
    database = Database(url)
    try:
        return await copying.copy_database(file, database, progress)
    finally:
        await database.close()


async def migrate(url):
    store = Store(url, Clock())
    try:
        await store.open()
    finally:
        await store.close()


async def test_a_releases_database_is_left_as_it_is_and_runs_on_in_the_copy(
    processes, source, target, monkeypatch
):
    monkeypatch.chdir(source.parent)
    await dumps.execute(f"sqlite:///{source}", "CREATE TABLE orders (id)")
    before = files(source.parent)
    code, output = await processes.run("copy-database", target)
    assert code == 0 and "they match" in output and "not copied: orders" in output, output
    assert "checkback_follow_ups" in output and files(source.parent) == before
    released = json.loads((RELEASE / "sqlite.json").read_text())
    assert await observe.run_on(target) == released["run_on"]


async def test_every_column_of_every_table_arrives_through_a_pooler(tmp_path, target, pooler):
    url = f"sqlite:///{tmp_path}/checkback.db"
    await migrate(url)
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for table in metadata.sorted_tables:
            kinds = {c.name: getattr(c.type, "impl", c.type).python_type for c in table.columns}
            plain = sa.table(table.name, *map(sa.column, kinds))
            connection.execute(plain.insert().values({n: SAMPLES[k] for n, k in kinds.items()}))
    assert (await copy(tmp_path / "checkback.db", pooler.before(target))).rows == len(
        metadata.tables
    )
    for name in metadata.tables:
        query = f"SELECT * FROM {name}"
        assert await dumps.rows(target, query) == await dumps.rows(url, query)
    added = "INSERT INTO checkback_events (name, text, created_at) VALUES ('', '', 0) RETURNING *"
    assert (await dumps.rows(target, added))[0]["position"] == 8


async def test_a_running_bot_is_refused_and_a_killed_ones_last_words_are_copied(processes, target):
    bot = await processes.start("serve")
    thread = await bot.new_thread()
    await bot.say(thread, "help")
    await bot.posts(thread, at_least=1)
    code, output = await processes.run("copy-database", target)
    assert code == 1 and "Stop the bot first" in output
    said = await bot.messages(thread)
    await bot.stop(signal.SIGKILL)
    before = files(processes.folder)
    assert before["checkback.db-wal"] and (await processes.run("copy-database", target))[0] == 0
    assert files(processes.folder) == before
    moved = await processes.start("serve", CHECKBACK_DATABASE_URL=target)
    assert await moved.messages(thread) == said


async def test_no_bot_starts_on_an_interrupted_copy_until_it_is_run_again(
    processes, source, target
):
    def interrupt(_, table, *__):
        if table == "checkback_outbox":
            raise InterruptedError

    with pytest.raises(Exception, match="InterruptedError"):
        await copy(source, target, interrupt)
    for command in ("serve", "policy", "doctor"):
        environment = {"CHECKBACK_DATABASE_URL": target, "CHECKBACK_ADMIN_TOKEN": "token"}
        code, output = await processes.run(command, **environment)
        assert code == 1 and "unfinished copy" in output, output
    assert (await copy(source, target)).rows
    await migrate(target)


async def test_a_target_with_rows_is_refused_and_one_with_empty_tables_is_not(source, target):
    await dumps.execute(target, "CREATE TABLE orders AS SELECT 1 AS id")
    await migrate(target)
    await copy(source, target)
    before = dumps.dump(target)
    with pytest.raises(DatabaseRefused, match="not empty"):
        await copy(source, target)
    assert dumps.dump(target) == before and "INSERT INTO public.orders" in before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE checkback_turns SET tokens = 1e12", "refused a row of checkback_turns"),
        ("UPDATE checkback_turns SET detail = x'00'", "refused a row of checkback_turns"),
        ("UPDATE checkback_turns SET tokens = 1.5", "checkback_turns differs"),
        ("UPDATE checkback_version SET version_num = '9999'", "newer release"),
        ("DROP TABLE checkback_version", "nothing to copy"),
    ],
)
async def test_what_cannot_arrive_as_it_is_ends_the_copy(source, target, change, words):
    await dumps.execute(f"sqlite:///{source}", change)
    with pytest.raises(DatabaseRefused, match=words):
        await copy(source, target)
    assert "checkback_threads" not in dumps.dump(target)


async def test_each_mistake_in_the_command_is_named(processes, source, target):
    for arguments, environment, words in [
        ([target], {"CHECKBACK_DATABASE_URL": target}, "PostgreSQL already"),
        (["sqlite:///other.db"], {}, "must be PostgreSQL"),
        ([target, "--dev"], {}, "there is no"),
        ([f"{target}_typo"], {}, "does not exist"),
    ]:
        code, output = await processes.run("copy-database", *arguments, **environment)
        assert code == 1 and words in output and "Traceback" not in output, output
