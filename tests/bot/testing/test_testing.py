import subprocess
import sys

import pytest

from checkback import Agent, Bot, Settings, Silence
from checkback.testing import Call, ScriptedModel


def test_the_plugin_imports_nothing_of_checkback():
    code = "import sys, pytest_checkback; print([m for m in sys.modules if 'checkback' in m])"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"['pytest_checkback']"


async def test_the_fixture_lets_no_request_reach_a_model(testbed, model):
    bed = await testbed(Bot(settings=Settings(model="fake", model_base_url=model.url)))
    with pytest.raises(RuntimeError, match="not allowed"):
        await bed.say("hello")
    assert not model.requests


async def test_a_script_that_runs_out_fails_the_test(testbed):
    bed = await testbed(model=ScriptedModel("Hello."))
    await bed.say("one")
    with pytest.raises(AssertionError, match=r"no step left for: .* two"):
        await bed.say("two")


async def test_a_bug_in_a_tool_fails_the_test(testbed):
    def divide() -> float:
        return 1 / 0

    bed = await testbed(Bot([Agent(tools=[divide])]), model=ScriptedModel(Call("divide"), "Oh."))
    with pytest.raises(ZeroDivisionError):
        await bed.say("divide")


async def test_a_script_replaces_the_model_of_agents_in_the_settings_too(testbed):
    agents = [{"id": "ops", "instructions": "You run ops.", "model": "openai:gpt"}]
    model = ScriptedModel("Hello.", Silence("Routine."))
    bed = await testbed(Bot(settings=Settings(agents=agents, default_agent="ops")), model=model)
    await bed.say("hello")
    await bed.bot.notify("web:test", "all is well")
    assert await bed.settle() == []
    assert "You run ops." in model.prompts[0].text
    assert ["stay_silent" in prompt.tools for prompt in model.prompts] == [False, True]
