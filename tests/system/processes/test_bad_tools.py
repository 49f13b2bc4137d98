"""Tools that hang or block, in real processes."""

import asyncio

import pytest

from tests.support.process import eventually

APP = """
import asyncio, pathlib, threading, time
import pydantic_ai
from checkback import Agent, Bot
from checkback.testing import Call, ScriptedModel

def hangs():
    threading.Event().wait()

async def hangs_on_the_loops_thread():
    await asyncio.to_thread(hangs)

async def blocks():
    with pathlib.Path("runs").open("a") as runs:
        runs.write(".")
    while True:  # until its lease is lost, however busy the other replica is
        time.sleep(2)
        await asyncio.sleep(0.5)

async def exits_in_a_task():
    async def leave():
        raise SystemExit(2)

    await asyncio.gather(leave())

async def agent(turn):
    call = await turn.call(turn.text, {})
    await asyncio.sleep(0.5)
    return call.result

bot = Bot([Agent(run=agent, tools=[hangs, hangs_on_the_loops_thread, blocks, exits_in_a_task])])
model = ScriptedModel(otherwise=lambda asked: asked.latest if asked.after else Call("hangs"))
existing = Bot([Agent(run=pydantic_ai.Agent(model, tools=[hangs]))])
"""


@pytest.mark.parametrize("app", ["app:bot", "app:existing"])
async def test_hung_tools_do_not_keep_the_process_from_ending(processes, app):
    processes.forked = False  # the interpreter's own exit is under test
    (processes.folder / "app.py").write_text(APP)
    (processes.folder / "checkback.toml").write_text("tool_timeout_seconds = 0.2")
    server = await processes.start("dev", app)
    for tool in ("hangs", "hangs_on_the_loops_thread"):
        await server.say(thread := await server.new_thread(), tool)
        [post] = await server.posts(thread, 1)
        assert "did not answer in time" in post["text"]
    assert await asyncio.wait_for(server.stop(), 30) == 0


async def test_a_tool_that_blocks_past_the_lease_on_two_replicas_fails_after_five(processes):
    (processes.folder / "app.py").write_text(APP)
    (processes.folder / "checkback.toml").write_text("[worker]\nlease_seconds = 1")
    one, two = [await processes.start("serve", "app:bot") for _ in range(2)]
    await one.say(thread := await one.new_thread(), "blocks")
    [notice] = await one.posts(thread, 1)
    assert "kept failing" in notice["text"]
    assert (processes.folder / "runs").read_text() == "....."
    await eventually(lambda: "tool blocks held up" in one.log.read_text() + two.log.read_text())


async def test_an_exit_in_a_task_that_a_tool_starts_is_a_tool_error(processes):
    (processes.folder / "app.py").write_text(APP)
    server = await processes.start("dev", "app:bot")
    await server.say(thread := await server.new_thread(), "exits_in_a_task")
    [post] = await server.posts(thread, 1)
    assert post["text"] == "The tool failed (SystemExit)."
    assert await server.stop() == 0
