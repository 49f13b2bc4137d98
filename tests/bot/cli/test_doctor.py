import re
import shlex
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from checkback import Bot, Settings
from checkback.testing import Testbed
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.errors import DatabaseRefused
from checkback_scheduler.reports import checkup
from checkback_scheduler.stores.spend import Amount, Charge
from tests.support.fake_model import Fail, schedule
from tests.support.fake_slack import FakeSlack
from tests.support.postgresql import free_port

URL = "sqlite:///checkback.db"

MCP_SERVER = """
import json, sys
print("words on stderr", file=sys.stderr, flush=True)
for request in map(json.loads, sys.stdin):
    answer = {"error": {"code": -32601, "message": "unknown"}}
    if request["method"] == "initialize":
        version, info = request["params"]["protocolVersion"], {"name": "ci", "version": "1"}
        answer = {"result": {"protocolVersion": version, "capabilities": {}, "serverInfo": info}}
    if request["method"] == "tools/list":
        answer = {"result": {"tools": [{"name": "status", "inputSchema": {"type": "object"}}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


@pytest.fixture
def linear(linear):
    linear.team("ENG")
    return linear


def faults(result):
    """Each with its fix."""
    found = re.findall(r"(?m)^FAULT +(.*\n +Fix: .*)", result.output)
    assert result.exit_code == (1 if found else 0), (result.output, result.exception)
    return found


async def test_it_says_why_a_new_bot_does_not_schedule_and_creates_no_file(checkback, tmp_path):
    token, switch = faults(await checkback("doctor"))
    assert "CHECKBACK_ADMIN_TOKEN" in token and "`checkback init`" in token
    assert "`checkback policy --enable`" in switch
    assert faults(await checkback("doctor", "--dev")) == []
    assert list(tmp_path.iterdir()) == []


async def test_running_the_printed_fixes_leaves_no_fault(checkback, tmp_path):
    config = tmp_path / "my bot" / "bot.toml"
    await checkback("init", "--config", config)
    config.write_text('database_url = "sqlite:///elsewhere.db"\n[[agents]]\nid = "old"')
    await checkback(
        *("policy", "--pause", "--allow-agent", "old", "--disallow", "web", "--config", config),
        *("--set", "max_active_per_thread=0"),
    )
    config.write_text('database_url = "sqlite:///elsewhere.db"')

    found = faults(await checkback("doctor", "--config", config))
    assert len(found) == 5
    for fault in found:
        command = re.search("`checkback (.*)`", fault)[1]
        assert (await checkback(*shlex.split(command))).exit_code == 0
    after = await checkback("doctor", "--config", config)
    assert faults(after) == [] and "generalist may schedule in slack:dm, web" in after.output


async def test_the_database_is_neither_set_up_nor_claimed(checkback, blank_database_url):
    assert "is new" in (await checkback("doctor", CHECKBACK_DATABASE_URL=blank_database_url)).output
    database = Database(blank_database_url)
    assert await checkup.revision(database) is None
    await database.close()

    await checkback("policy", "--enable", CHECKBACK_DATABASE_URL=blank_database_url)
    assert (
        "may schedule"
        in (await checkback("doctor", CHECKBACK_DATABASE_URL=blank_database_url)).output
    )
    assert (
        faults(await checkback("doctor", "--dev", CHECKBACK_DATABASE_URL=blank_database_url)) == []
    )

    async with Bot(settings=Settings(database_url=blank_database_url)):
        claimed = await checkback("doctor", "--dev", CHECKBACK_DATABASE_URL=blank_database_url)
    assert "`dev` refuses it" in faults(claimed)[0]


async def test_each_unusable_database_is_a_fault_that_hides_the_password(
    checkback, tmp_path, postgresql
):
    (tmp_path / "notes.db").write_text("This is not a database. " * 100)
    with closing(sqlite3.connect("newer.db")) as newer:
        newer.execute("CREATE TABLE checkback_version AS SELECT '9999' AS version_num")
    server = f"127.0.0.1:{postgresql.port}"
    for url, words in {
        "mysql://root:hunter2@127.0.0.1/x": "must look like",
        "sqlite:///notes.db": "not a database",
        "sqlite:///newer.db": "newer release",
        "sqlite:///nowhere/x.db": "no folder",
        f"postgresql://postgres:hunter2@127.0.0.1:{free_port()}/x": "the server runs",
        f"postgresql://postgres:hunter2@{server}/missing": "does not exist",
        f"postgresql://nobody@{server}/postgres?password=hunter2": "does not exist",
    }.items():
        result = await checkback("doctor", "--dev", CHECKBACK_DATABASE_URL=url)
        [fault] = faults(result)
        assert words in fault and "hunter2" not in result.output


async def test_it_and_the_log_explain_the_database_connection(
    checkback, postgresql, pooler, caplog
):
    url = f"{pooler.before(postgresql.new_database())}?keepalives=1"
    report = (await checkback("doctor", CHECKBACK_DATABASE_URL=url)).output
    assert re.search(r"warn +Database: .*keepalives.*\n.*\nok +Database: Behind a pooler", report)
    caplog.set_level("INFO")
    async with Bot(settings=Settings(database_url=url, database_pool=4)) as bot:
        assert bot.runtime.store.database.engine.pool.size() == 4
    assert "keepalives" in caplog.text and "Behind a pooler" in caplog.text


async def test_a_start_on_a_database_that_does_not_exist_says_so(postgresql):
    bot = Bot(settings=Settings(database_url=f"{postgresql.new_database()}_typo"))
    with pytest.raises(DatabaseRefused, match="does not exist"):
        await bot.start()


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("prot = 1", "port"),
        ('[[agents]]\nid = "a"\ntools = ["fetch"]', "Did you mean fetch_url?"),
        ('model = "sonnet"', "with its provider"),
        ('[slack]\nsigning_secret = "s"', "SLACK_BOT_TOKEN"),
    ],
)
async def test_what_would_stop_the_start_is_a_fault(checkback, tmp_path, config, words):
    (tmp_path / "checkback.toml").write_text(config)
    assert words in faults(await checkback("doctor", "--dev"))[0]


async def test_a_metrics_token_that_would_open_more_is_a_fault(checkback, tmp_path):
    (tmp_path / "checkback.toml").write_text('admin_token = "a"\nmetrics_token = "a"')
    assert "must differ from CHECKBACK_ADMIN_TOKEN" in faults(await checkback("doctor"))[0]


async def test_unwise_settings_are_warnings(checkback, tmp_path):
    (tmp_path / ".env").write_text("CHECKBACK_ADMIN_TOKEN=short\nCHECKBACK_TIMZONE=UTC")
    (tmp_path / ".env").chmod(0o644)
    await checkback("policy", "--enable")
    result = await checkback("doctor")
    assert faults(result) == []
    for words in ("under 32 characters", "Did you mean CHECKBACK_TIMEZONE?", "chmod 600"):
        assert words in result.output


async def test_a_model_is_asked_once_however_many_agents_use_it(checkback, model, tmp_path):
    (tmp_path / "checkback.toml").write_text('[[agents]]\nid = "second"')
    model.will(schedule(delay_minutes=5))
    result = await checkback("doctor", "--dev", **model.environment)
    assert faults(result) == [] and len(model.requests) == 1
    assert "calls tools" in result.output and "price is unknown" in result.output


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("I will check back!", "did not call a tool"),
        (Fail(401, "bad key sk-abc"), "CHECKBACK_MODEL_API_KEY"),
        (Fail(404), "Check the name"),
        (Fail(500), "provider's status"),
    ],
)
async def test_a_model_that_cannot_schedule_is_a_fault(checkback, model, answer, words):
    model.will(answer)
    [fault] = faults(await checkback("doctor", "--dev", **model.environment))
    assert words in fault and "sk-abc" not in fault


async def test_a_missing_slack_scope_and_bad_linear_credentials_are_faults(checkback, linear):
    async with FakeSlack() as slack:
        environment = slack.environment(socket_mode=True) | linear.environment
        healthy = await checkback("doctor", "--dev", **environment)
        assert faults(healthy) == []
        assert "only in DMs" in healthy.output and "nowhere in linear" in healthy.output

        slack.scopes = [scope for scope in slack.scopes if scope != "chat:write"]
        environment["LINEAR_CLIENT_SECRET"] = "wrong"
        scopes, credentials = faults(await checkback("doctor", "--dev", **environment))
        assert "missing chat:write" in scopes and "Linear credentials" in credentials
        assert not slack.posts and not slack.connections


async def test_mcp_servers_are_listed_with_secrets_from_the_env_file(checkback, tmp_path, capfd):
    (tmp_path / "server.py").write_text(MCP_SERVER)
    (tmp_path / ".env").write_text("CI_TOKEN=from-the-file")
    (tmp_path / "checkback.toml").write_text(
        "".join(
            f'[[mcp_servers]]\nname = "{tool}"\nagents = ["generalist"]\ntools = ["{tool}"]\n'
            f'command = ["{sys.executable}", "{script}"]\nenv = {{ TOKEN = "${{CI_TOKEN}}" }}\n'
            for tool, script in [("status", "server.py"), ("typo", "server.py"), ("gone", "no.py")]
        )
    )
    result = await checkback("doctor", "--dev")
    typo, gone = faults(result)
    assert "offers status" in result.output
    assert "has no tool typo" in typo and "by hand" in gone
    assert "words on stderr" not in capfd.readouterr().err


async def test_it_names_overdue_work_a_refused_place_and_a_spent_budget(checkback):
    now = datetime.now(UTC)
    async with Testbed(database_url=URL, start=now - timedelta(hours=1)) as bed:
        await bed.say("remind me in 5 minutes to stretch")
        await bed.bot.policy.update({"allowed_destinations": ["slack:dm"]})
        days = {f"day/{now + timedelta(days=n):%Y-%m-%d}/unprompted": None for n in (0, 1)}
        await bed.bot.runtime.store.ledger.charge(Charge(Amount(50_000_000), days))
    result = await checkback("doctor")
    assert "max_unprompted_dollars_per_day" in faults(result)[-1]
    assert "lately used in web" in result.output and "Start `checkback serve`" in result.output
