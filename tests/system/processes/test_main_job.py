from datetime import datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.fake_model import call, schedule
from tests.support.process import eventually


@pytest.fixture
async def deploy():
    async def page(_):
        return web.Response(text="Deploy 41 succeeded")

    app = web.Application()
    app.router.add_get("/deploy", page)
    async with TestServer(app) as server:
        yield str(server.make_url("/deploy"))


async def test_the_answer_comes_back_in_the_thread_across_a_restart(
    processes, model, deploy, database_url
):
    processes.forked = database_url.startswith("postgresql")  # once as a user starts it
    environment = {**model.environment, "CHECKBACK_DATABASE_URL": database_url}
    model.will(schedule(f"Check {deploy}", delay_minutes=2), "I will look in two minutes.")
    server = await processes.start(**environment)
    thread, other = await server.new_thread(timezone="Europe/Berlin"), await server.new_thread()
    await server.say(thread, f"wait 2 minutes, then check {deploy} and tell me")
    [confirmation] = await server.posts(thread, 1)
    [pending] = await server.follow_ups(thread=thread)
    delay = datetime.fromisoformat(pending["due_at"]) - datetime.fromisoformat(
        pending["created_at"]
    )
    assert delay == timedelta(minutes=2)
    assert "Europe/Berlin" in confirmation["text"]
    assert await server.stop() == 0

    processes.forked = True
    model.will(call("fetch_url", url=deploy), lambda request: request.last.splitlines()[-1])
    server = await processes.start(**environment)
    await server.advance(2)
    _, answer = await server.posts(thread, 2)
    assert (answer["text"], answer["human_initiated"]) == ("Deploy 41 succeeded", False)
    assert await eventually(lambda: server.follow_ups(status="done"))
    assert await server.messages(other) == []

    await server.advance(30)
    await server.kill()
    server = await processes.start(**environment)
    await server.say(thread, "list")
    assert [post["role"] for post in await server.posts(thread, 3)] == ["agent", "agent", "notice"]
    assert len(model.requests) == 4


async def test_the_rule_based_agent_does_the_same_job(processes, deploy):
    server = await processes.start()
    thread = await server.new_thread()
    await server.say(thread, f"wait 2 minutes, then check {deploy} and tell me")
    [confirmation] = await server.posts(thread, 1)
    assert "CHECKBACK_MODEL" in confirmation["text"]
    await server.advance(2)
    assert "Deploy 41 succeeded" in (await server.posts(thread, 2))[1]["text"]
