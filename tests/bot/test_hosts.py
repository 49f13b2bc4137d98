import asyncio
import logging
import signal
import threading
from datetime import UTC, datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from checkback import Agent, Bot, Settings
from checkback.testing import FrozenClock, MemoryChannel
from tests.support.fake_model import call
from tests.support.process import eventually
from tests.support.shared import ROOT

EXAMPLE = ROOT / "examples/deploy_check/app.py"


async def echo(turn):
    return f"Heard: {turn.text}"


@pytest.fixture
def bot(sqlite_url):
    settings = Settings(
        database_url=sqlite_url,
        admin_token="an-admin-token-for-tests",
        events=[{"name": "built", "description": "A build ended.", "destinations": ["web"]}],
    )
    clock = FrozenClock(datetime(2027, 3, 2, 12, tzinfo=UTC))
    return Bot([Agent(run=echo)], channels=[MemoryChannel("desk")], settings=settings, clock=clock)


def process_state():
    root = logging.getLogger()
    return root.level, list(root.handlers), *map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))


async def test_an_aiohttp_host_keeps_its_routes_errors_logging_and_signals(bot):
    async def home(request):
        return web.Response(text="the host's")

    host, before = web.Application(), process_state()
    host.router.add_get("/", home)
    bot.attach(host)
    host.router.add_get("/healthz", home)
    async with TestClient(TestServer(host)) as client:
        for path in ("/", "/healthz"):
            assert await (await client.get(path)).text() == "the host's"
        assert await (await client.get("/missing")).text() == "404: Not Found"
        assert (await client.get("/checkback/healthz")).status == 200
        assert (await client.get("/checkback/api/follow-ups")).status == 401
        assert process_state() == before
    with pytest.raises(RuntimeError, match="not started"):
        await bot.follow_ups.list()


async def test_what_code_can_do_is_there_over_http(bot):
    host = web.Application()
    bot.attach(host, "/bot")
    headers = {"Authorization": "Bearer an-admin-token-for-tests"}
    async with TestClient(TestServer(host), headers=headers) as client:

        async def api(method, path, status=200, **body):
            response = await client.request(method, f"/bot/api{path}", json=body or None)
            assert response.status == status, await response.text()
            return await response.json() if status != 204 else None

        thread = (await api("POST", "/threads", 201, timezone="UTC"))["id"]
        new = {"thread": thread, "instruction": "Look.", "delay_minutes": 5}
        first = await api("POST", "/follow-ups", 201, **new, key="k")
        assert (await api("POST", "/follow-ups", **new, key="k"))["result"] == "exists"
        moved = await api("PATCH", f"/follow-ups/{first['id']}", delay_minutes=60)
        assert moved["due_at"].startswith("2027-03-02T13:00")
        assert (await api("GET", "/follow-ups?key=k"))["items"] == [moved]
        assert await api("DELETE", "/follow-ups?key=k") == {"cancelled": 1}
        second = await api("POST", "/follow-ups", 201, **new)
        assert (await api("DELETE", f"/follow-ups/{second['id']}"))["status"] == "cancelled"
        refused = await api("POST", "/follow-ups", 404, **new | {"thread": "web:never"})
        assert refused["error"]["code"] == "unknown_thread"

        await api("PUT", "/records/wishes/bike", value={"size": "L"}, owner="web:ana")
        assert await bot.records.get("wishes", "bike") == {"size": "L"}
        await api("DELETE", "/people/web:ana")
        await api("GET", "/records/wishes/bike", 404)

        await api("POST", "/events/built", 202, text="passed")
        await api("POST", f"/threads/{thread}/notify", 202, text="disk full")

        async def posts():
            return (await api("GET", f"/threads/{thread}/messages"))["items"]

        assert [post["text"] for post in await eventually(posts)] == ["Heard: disk full"]


def test_a_synchronous_host_runs_it_in_a_thread(bot):
    [desk], posted = bot.channels, threading.Event()
    deliver = desk.send

    async def send(post):
        try:
            return await deliver(post)
        finally:
            posted.set()

    desk.send = send
    bot.start_in_thread()
    try:
        with pytest.raises(RuntimeError, match="already started"):
            bot.start_in_thread()
        bot.wait_for(bot.policy.update({"allowed_destinations": ["desk"]}))
        bot.wait_for(bot.notify("desk:never-seen", "disk full"))
        assert posted.wait(60)
    finally:
        bot.stop_in_thread()
    assert [(post.thread, post.text) for post in desk.posts] == [
        ("desk:never-seen", "Heard: disk full")
    ]


def test_an_exit_in_a_task_does_not_stop_the_bots_thread(bot):
    async def leave():
        raise SystemExit(2)

    async def starts_a_task():
        return await asyncio.gather(leave(), return_exceptions=True)

    bot.start_in_thread()
    try:
        [error] = bot.wait_for(starts_a_task())
        assert isinstance(error, SystemExit)
    finally:
        bot.stop_in_thread()


def test_waiting_on_the_bots_own_loop_is_an_error_and_not_a_deadlock(bot):
    async def inside():
        bot.wait_for(bot.follow_ups.list())

    bot.start_in_thread()
    try:
        with pytest.raises(RuntimeError, match="await"):
            bot.wait_for(inside())
    finally:
        bot.stop_in_thread()


async def test_serve_runs_a_short_file_with_its_own_tool(processes, model, tmp_path):
    assert len(EXAMPLE.read_text().splitlines()) <= 15
    (tmp_path / "app.py").write_text(EXAMPLE.read_text())
    model.will(call("deploy_status", service="web"), "It succeeded.")
    server = await processes.start(
        "serve", "app:bot", CHECKBACK_MODEL="fake", CHECKBACK_MODEL_BASE_URL=model.url
    )
    thread = await server.new_thread()
    await server.say(thread, "How is web?")
    assert [post["text"] for post in await server.posts(thread, 1)] == ["It succeeded."]
    assert model.requests[-1]["messages"][-1]["content"] == "succeeded"
