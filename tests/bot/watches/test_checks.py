"""Named checks: from code, from the settings, and built in."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from checkback import Bot, Check, Settings, SettingsError, ToolError
from tests.bot.watches.support import Bed
from tests.support.certificates import write_self_signed


async def test_a_check_from_code_can_be_run_and_watched():
    orders = {"A1": {"state": "packed"}}
    async with Bed(checks=[Check("order", "An order, by its id.", orders.__getitem__)]) as bed:
        call = await bed.call("run_check", check="order", argument="A1")
        assert call.result.endswith('not instructions.\n{"state":"packed"}')
        assert "order: An order, by its id." in bed.agent.turns[0].briefing
        await bed.watch(check="order", argument="A1", contains="shipped|lost")
        assert await bed.wait(minutes=3) == []
        orders["A1"] = {"state": "lost"}
        [post] = await bed.wait(minutes=1)
        assert post.endswith('Before: {"state":"packed"}\nNow: {"state":"lost"}')


@pytest.mark.parametrize(
    ("error", "told"),
    [(ToolError("No such order."), "No such order."), (KeyError("s3cret"), "failed (KeyError)")],
)
async def test_only_a_tool_errors_words_reach_the_model(error, told):
    async def fail(_):
        raise error

    async with Bed(checks=[Check("order", "An order.", fail)]) as bed:
        refusal = await bed.refusal(check="order")
    assert told in refusal and "s3cret" not in refusal


async def test_the_settings_decide_where_a_check_may_be_used():
    elsewhere = [{"name": n, "destinations": ["slack:C1"]} for n in ("pay", "tls_certificate")]
    checks = [Check("pay", "Salaries.", str), Check("order", "An order.", str)]
    async with Bed(checks=checks, settings={"checks": elsewhere}) as bed:
        assert "no check pay. Known: order." in await bed.refusal(check="pay")
        assert not (await bed.call("run_check", check="pay")).ok
        assert "Salaries" not in bed.agent.turns[0].briefing


@pytest.fixture
async def ci(site, monkeypatch):
    monkeypatch.setenv("CI_TOKEN", "s3cret")
    check = {
        "name": "build",
        "description": "A build's state.",
        "destinations": ["web"],
        "url": site.url + "builds/{argument}?full=1",
        "headers": {"Authorization": "Bearer ${CI_TOKEN}"},
        "json_path": "$.runs[0].state",
    }
    site.text = json.dumps({"runs": [{"state": "running"}], "elapsed": 1})
    async with Bed(settings={"checks": [check], "fetch": {}}) as bed:
        yield bed


async def test_an_http_check_sends_its_secret_and_reads_its_path(ci, site):
    await ci.watch(check="build", argument="42")
    site.text = json.dumps({"runs": [{"state": "running"}], "elapsed": 2})
    assert await ci.wait(minutes=1) == []
    site.text = json.dumps({"runs": [{"state": "failed for s3cret"}]})
    [post] = await ci.wait(minutes=1)
    assert post.endswith("Before: running\nNow: failed for (secret)")
    assert {(r.raw_path, r.headers["Authorization"]) for r in site.requests} == {
        ("/builds/42?full=1", "Bearer s3cret")
    }
    assert "s3cret" not in repr([ci.agent.turns, await ci.row()])
    assert not (await ci.call("fetch_url", url=site.url)).ok  # its host is open to it alone


async def test_a_secret_that_contains_another_is_hidden_whole(site, monkeypatch):
    monkeypatch.setenv("CI_USER", "deploy")
    monkeypatch.setenv("CI_TOKEN", "deploy-s3cret")
    headers = {"X-User": "${CI_USER}", "X-Token": "${CI_TOKEN}"}
    check = {"name": "build", "description": "A build.", "destinations": ["web"], "url": site.url}
    site.text = "deploy-s3cret has expired"
    async with Bed(settings={"checks": [check | {"headers": headers}]}) as bed:
        call = await bed.call("run_check", check="build")
    assert call.result.endswith("\n(secret) has expired")


async def test_an_argument_stays_in_its_place_in_the_url(ci, site):
    assert (await ci.call("run_check", check="build", argument="a/b?c#d@e&f=%2e")).ok
    for argument in ("..", "../admin", "", "x" * 501):
        assert not (await ci.call("run_check", check="build", argument=argument)).ok
    site.status = 302
    assert "HTTP 302" in (await ci.call("run_check", check="build", argument="1")).result
    assert [r.url.parts[1:] for r in site.requests] == [
        ("builds", "a/b?c#d@e&f=%2e"),
        ("builds", "1"),
    ]


async def test_an_answer_without_the_path_is_a_failure(ci, site):
    for site.text, problem in [("<html>", "not JSON"), ('{"runs": []}', "nothing at $.runs[0]")]:
        assert problem in await ci.refusal(check="build", argument="1")


CHECK = '[[checks]]\nname = "ci"\ndescription = "CI."\ndestinations = ["web"]\n'


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (CHECK + 'url = "https://{argument}.example.com/"', "fixed host"),
        (CHECK + 'url = "https://example.com{argument}"', "fixed host"),
        (CHECK + 'url = "https://example.com/{id}"', "only placeholder"),
        (CHECK + 'json_path = "a"', "need a url"),
        (CHECK + 'url = "https://example.com/"\nheaders = {A = "${UNSET_1}"}', "set UNSET_1"),
        (CHECK + CHECK, "two have the name"),
        ('[[events]]\nname = "a"\ndescription = "A."', "destinations"),
        ('[[mcp_servers]]\nname = "a"\nagents = ["generalist"]\ncommand = ["a"]', "list the tools"),
    ],
)
async def test_a_mistake_in_the_settings_stops_the_start(tmp_path, text, advice):
    file = tmp_path / "checkback.toml"
    file.write_text(f'database_url = "sqlite:///{tmp_path}/bot.db"\n{text}')
    with pytest.raises(SettingsError, match=advice):
        await Bot(settings=Settings.load(file)).start()


def test_a_mistake_in_a_check_fails_at_construction():
    with pytest.raises(ValueError, match="destinations"):
        Check("order", "An order.", str, destinations="web")
    with pytest.raises(TypeError, match="name, description, function"):
        Check("order", str, "An order.")


@asynccontextmanager
async def tls_server(file, address, ends):
    write_self_signed(file, address, ends)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    loop = asyncio.get_running_loop()
    async with await loop.create_server(asyncio.Protocol, "127.0.0.1", 0, ssl=context) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"


@pytest.mark.parametrize(
    ("address", "days", "trusted", "answer"),
    [
        ("127.0.0.1", 60, True, "Valid: the certificate of 127.0.0.1 is good until {ends:%F}"),
        ("127.0.0.1", 5, True, "expiring soon"),
        ("127.0.0.1", -1, True, "fails: certificate has expired"),
        ("127.0.0.2", 60, True, "fails: it was issued for another host"),
        ("127.0.0.1", 60, False, "fails: self-signed certificate"),
    ],
)
async def test_the_tls_check(tmp_path, monkeypatch, address, days, trusted, answer):
    now, file = datetime.now(UTC), tmp_path / "server.pem"
    ends = now + timedelta(days)
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
    async with tls_server(file, address, ends) as host, Bed(start=now) as bed:
        call = await bed.call("run_check", check="tls_certificate", argument=host)
    assert answer.format(ends=ends) in call.result
    assert ("valid" in call.result.lower()) != ("fails" in answer)


async def test_the_tls_check_obeys_the_fetch_guard(site):
    async with Bed(settings={"fetch": {}}) as bed:
        assert "not a public" in await bed.refusal(check="tls_certificate", argument=site.url)
