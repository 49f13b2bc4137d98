import asyncio
import json
import logging
import shutil
import sys
from pathlib import Path

from yarl import URL

from checkback import Bot, Settings
from checkback.cli.logs import Readable
from checkback.settings import reveal
from tests.support.fake_model import Fail, call, schedule
from tests.support.process import eventually

TEXT = "canary-text"


async def send_broken_request(url):
    reader, writer = await asyncio.open_connection(URL(url).host, URL(url).port)
    writer.write(f"GET / HTTP/1.1\r\nAuthorization Bearer {TEXT}\r\n\r\n".encode())
    assert b" 400 " in await reader.readline()
    writer.close()


async def test_serve_starts_after_init_and_logs_ids_but_no_text_or_secret(
    checkback, processes, model, tmp_path
):
    await checkback("init")
    await checkback("policy", "--enable")
    shutil.copy(Path(__file__).with_name("noisy_app.py"), tmp_path)
    with (tmp_path / ".env").open("a") as env:
        env.write("PROVIDER_API_KEY=canary-key\nCHECKBACK_MODEL_API_KEY=canary-model-key\n")
    noisy = {"CHECKBACK_LOG_LEVEL": "debug", "OPENAI_LOG": "debug", "CHECKBACK_ADMIN_TOKEN": ""}
    server = await processes.start("serve", "noisy_app:bot", **noisy, **model.environment)
    token = reveal(Settings.load().admin_token)
    server.http.headers["Authorization"] = f"Bearer {token}"

    model.will(call("explode", text=TEXT), call("misbehave", text=TEXT))
    model.will(schedule(TEXT, delay_minutes=60), TEXT, Fail(500, TEXT), f"refuse {TEXT}")
    thread = await server.new_thread()
    await server.say(thread, TEXT)
    await server.posts(thread, at_least=1)
    [item] = await server.follow_ups()
    async with server.http.post(f"/admin/follow-ups/{item['id']}/run") as response:
        assert response.ok
    await eventually(lambda: server.follow_ups(status="failed"))
    await send_broken_request(server.url)
    assert await server.stop() == 0

    log = server.log.read_text()
    assert "canary" not in log and token not in log
    entries = [json.loads(line) for line in log.splitlines()]
    said = {entry["message"]: entry for entry in entries}
    asked, woken = (entry for entry in entries if entry["message"] == "turn committed: replied")
    assert asked["scheduled_ids"] == woken["follow_up_ids"] == [item["id"]]
    assert said["post failed"]["turn_id"] == woken["turn_id"]
    assert said["post failed"]["thread_id"] == woken["thread_id"] == thread
    failed = said["the agent failed: AgentFailed (the model answered 500)"]
    assert failed["follow_up_ids"] == [item["id"]]
    errors = said["tool explode failed"]["errors"]
    assert [error["type"] for error in errors] == ["ExceptionGroup", "KeyError", "ValueError"]
    assert errors[0]["stack"][-1].endswith("in explode")
    assert {"a slip: (secret)", "sent (withheld) in 7 bytes", "an error was not handled"} <= {*said}
    assert {"asyncio", "aiohttp.server", "some.library"} <= {entry["logger"] for entry in entries}
    assert "UserWarning" in log


def test_a_readable_line_has_the_ids_and_the_stack_and_cannot_be_forged():
    try:
        raise ValueError(TEXT)
    except ValueError as error:
        record = logging.LogRecord(
            "checkback", logging.ERROR, __file__, 1, "failed: %s", (error,), sys.exc_info()
        )
    record.thread_id, record.follow_up_ids = "web:a\nforged", ["f2a", "f3b"]

    first, kind, place = Readable(Settings()).format(record).splitlines()
    assert first.endswith(
        r"ERROR   failed: ValueError thread_id=web:a\nforged follow_up_ids=f2a,f3b"
    )
    assert kind == "  ValueError" and place.startswith("    cli/test_logs.py:")


async def test_a_bot_inside_an_application_leaves_logging_alone(tmp_path, monkeypatch):
    root, own = logging.getLogger(), logging.getLogger("checkback")
    monkeypatch.setattr(root, "handlers", [])  # or `basicConfig` would do nothing anyway
    before = root.level, sys.excepthook
    async with Bot(settings=Settings(database_url=f"sqlite:///{tmp_path}/a.db", log_level="debug")):
        assert (root.handlers, own.handlers, own.level) == ([], [], logging.NOTSET)
        assert (root.level, sys.excepthook) == before


def test_an_events_secret_is_struck_whether_written_out_or_named(monkeypatch):
    monkeypatch.setenv("HOOK", "canary-named")
    event = {"description": "d", "destinations": ["web"], "sender": "github"}
    secrets = {"a": "canary-written", "b": "${HOOK}"}
    settings = Settings(events=[event | {"name": n, "secret": s} for n, s in secrets.items()])
    record = logging.LogRecord(
        "checkback", logging.INFO, "", 0, "canary-written canary-named", (), None
    )
    assert Readable(settings).entry(record)["message"] == "(secret) (secret)"
