"""Tools, checks and agents that raise what they should not, or never return."""

import asyncio
import sys
import threading
import time

import pytest

from checkback import Agent, Bot, Check
from checkback.core import containment
from checkback.testing import Call, ScriptedModel
from tests.bot.watches.support import Bed
from tests.support.steps import texts


async def awaits_a_cancelled_task(argument: str = ""):
    task = asyncio.create_task(asyncio.Event().wait())
    task.cancel()
    await task


async def cancels_itself(argument: str = ""):
    asyncio.current_task().cancel()
    await asyncio.sleep(0)


async def exits(argument: str = ""):
    sys.exit(2)


async def exits_in_a_task(argument: str = ""):
    await asyncio.create_task(exits())


async def exits_in_a_tasks_task(argument: str = ""):
    async with asyncio.TaskGroup() as group:
        group.create_task(exits_in_a_task())


def exits_in_a_thread(argument: str = ""):
    sys.exit(2)


def interrupts(argument: str = ""):
    raise KeyboardInterrupt


async def interrupts_in_a_task(argument: str = ""):
    async def child():
        interrupts()

    await asyncio.create_task(child())


def runs_dry(argument: str = ""):
    next(iter(()))


async def raises_a_group(argument: str = ""):
    raise BaseExceptionGroup("two", [SystemExit(), ValueError()])


FAULTS = [
    awaits_a_cancelled_task,
    cancels_itself,
    exits,
    exits_in_a_task,
    exits_in_a_tasks_task,
    exits_in_a_thread,
    interrupts,
    interrupts_in_a_task,
    runs_dry,
    raises_a_group,
]


@pytest.fixture
def never():
    event = threading.Event()
    yield event
    event.set()


@pytest.mark.parametrize("fault", FAULTS)
async def test_whatever_a_tool_raises_is_a_tool_error_with_a_log_line(testbed, fault, caplog):
    model = ScriptedModel(Call(fault.__name__), otherwise=lambda prompt: prompt.latest)
    bed = await testbed(Bot([Agent(tools=[fault])]), model=model, strict=False)
    [post] = await bed.say("go")
    assert post.text.startswith("Error: The tool failed (")
    assert len(model.prompts) == 2
    assert f"tool {fault.__name__} failed" in caplog.text


@pytest.mark.parametrize("fault", FAULTS)
async def test_whatever_a_check_raises_is_its_own_failure(fault, caplog):
    async with Bed(checks=[Check("state", "A state.", fault)], strict=False) as bed:
        call = await bed.call("run_check", check="state", argument="a")
    assert "The check state failed (" in call.result and "check state failed" in caplog.text


@pytest.mark.parametrize("fault", [awaits_a_cancelled_task, cancels_itself, exits])
async def test_a_function_agent_that_aborts_uses_up_its_attempts(testbed, fault):
    runs = []

    async def agent(turn):
        runs.append(turn)
        await fault()

    bed = await testbed(Bot([Agent(run=agent)]), strict=False)
    await bed.say("go")
    [notice] = await bed.advance(minutes=5)
    assert "Sorry" in notice.text and len(runs) == 3


async def test_a_hosts_task_factory_makes_a_tools_tasks_and_stays_in_place():
    loop, made = asyncio.get_running_loop(), []

    def factory(loop, work, **options):
        made.append(work.__name__)
        return asyncio.Task(work, loop=loop, **options)

    loop.set_task_factory(factory)
    try:
        with pytest.raises(Exception, match="SystemExit"):
            await containment.contained("tool", exits_in_a_task)
        assert loop.get_task_factory() is factory and "exits" in made
    finally:
        loop.set_task_factory(None)


async def test_a_route_that_exits_uses_up_its_attempts(testbed):
    bed = await testbed(Bot(route=lambda *_: sys.exit(1)), strict=False)
    await bed.say("go")
    [notice] = await bed.advance(hours=1)
    assert "kept failing" in notice.text


async def test_hung_tools_time_out_and_leave_threads_for_others(never, caplog):
    def hang() -> str:
        never.wait()

    def quick() -> str:
        return "fine"

    async with Bed(agent={"tools": [hang, quick]}, settings={"tool_timeout_seconds": 1}) as bed:

        async def hang_forty_times(turn):
            bed.agent.calls += await asyncio.gather(*(turn.call("hang", {}) for _ in range(40)))

        bed.agent.before_calling = hang_forty_times
        assert (await bed.call("quick")).result == "fine"
        assert all("did not answer in time" in call.result for call in bed.agent.calls[:40])
    assert "tool hang did not return" in caplog.text


async def test_a_tool_that_ignores_cancellation_leaves_the_turn_time_to_answer():
    over = asyncio.Event()

    async def stubborn() -> str:
        try:
            await over.wait()
        except asyncio.CancelledError:
            await over.wait()

    settings = {"turn_timeout_seconds": 3}
    async with Bed(agent={"tools": [stubborn]}, settings=settings) as bed:
        assert "did not answer in time" in (await bed.call("stubborn")).result
        over.set()


async def test_a_hung_check_gets_only_so_many_threads_and_takes_none_from_another(
    never, monkeypatch
):
    monkeypatch.setattr("checkback.watches.checks.check.TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(containment, "MAX_HUNG_THREADS", 2)
    started = []

    def hang(argument):
        started.append(argument)
        never.wait()

    async with Bed(checks=[Check("hang", "Hangs.", hang), Check("echo", "Echoes.", str)]) as bed:
        for _ in range(4):
            call = await bed.call("run_check", check="hang", argument="a")
            assert "did not answer in time" in call.result
        assert (await bed.call("run_check", check="echo", argument="a")).ok
    assert len(started) == 2


async def test_the_log_names_an_async_tool_that_blocks(caplog):
    async def blocking() -> str:
        time.sleep(1.05)
        return "done"

    async with Bed(agent={"tools": [blocking]}) as bed:
        assert (await bed.call("blocking")).ok
    assert "tool blocking held up the whole bot" in caplog.text


async def test_a_turn_that_keeps_interrupting_itself_is_stopped(testbed):
    runs = []

    async def agent(turn):
        if turn.human_initiated:
            await turn.call("schedule_follow_up", {"instruction": "Look.", "delay_minutes": 5})
        else:
            runs.append(turn)
            assert len(runs) <= 3
            await bed.bot.follow_ups.move(other.id, delay_minutes=600)
        return "Done."

    bed = await testbed(Bot([Agent(run=agent)]), policy={"max_turns_per_thread": 3})
    await bed.say("go")
    other = (await bed.bot.follow_ups.add("Other.", thread="web:test", delay_minutes=600)).follow_up
    [notice] = await bed.advance(minutes=5)
    assert notice.role == "notice"


async def test_a_function_agent_stays_silent_as_its_briefing_says(testbed):
    async def agent(turn):
        if turn.human_initiated:
            assert not (await turn.call("stay_silent", {})).ok
            arguments = {"instruction": "Look.", "delay_minutes": 5, "only_if_news": True}
            await turn.call("schedule_follow_up", arguments)
            return "Scheduled."
        assert "stay_silent" in turn.briefing and "stay_silent" in turn.tools
        return (await turn.call("stay_silent", {"reason": "No change."})).result

    bed = await testbed(Bot([Agent(run=agent)]))
    assert texts(await bed.say("go")) == ["Scheduled."]
    assert await bed.advance(minutes=5) == []
    assert (await bed.bot.runtime.store.turns("web:test"))[0].detail == "No change."
