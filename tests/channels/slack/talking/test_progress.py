"""Slack's agent status during a long turn, and its stop button."""

import asyncio

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from tests.channels.slack.support import channel_for, serving, texts
from tests.support.channels import webhook_app
from tests.support.fake_slack import rate_limit
from tests.support.fake_slack.workspace import CHANNEL, DANA, GUEST, OUTSIDER, SHARED

STATUS = "agents.sessions.setStatus"
HANGING_APP = """
import asyncio, pathlib
from checkback import Agent, Bot

async def run(turn):
    if not pathlib.Path("second-life").exists():
        await asyncio.Event().wait()
    return "Done."

bot = Bot([Agent(run=run)])
"""


@pytest.fixture
def let_go():
    return asyncio.Event()


@pytest.fixture
def after_seconds():
    return 0.01


@pytest.fixture
async def bed(slack, let_go, after_seconds):
    async def agent(turn):
        await let_go.wait()
        if "fail" in turn.text:
            raise RuntimeError
        return "Done."

    slack.is_agent, channel = True, channel_for(slack)
    settings = Settings(progress_after_seconds=after_seconds)
    async with (
        Testbed(
            Bot([Agent(run=agent)], channels=[channel], settings=settings), keep_channels=True
        ) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed
        let_go.set()


async def long_turn(slack, bed, text="think"):
    root, asked = await slack.mention(text), len(slack.called(STATUS))
    await bed.worker.run_once()
    await slack.until(lambda: len(slack.called(STATUS)) > asked and slack.reactions)
    return root


@pytest.mark.parametrize("text", ["think", "fail"])
async def test_a_long_turn_has_the_status_until_it_ends(slack, bed, let_go, text):
    root = await long_turn(slack, bed, text)
    assert slack.statuses == {(CHANNEL, root["ts"]): "processing"} and slack.posts == []
    let_go.set()
    await bed.settle()
    assert slack.statuses == {(CHANNEL, root["ts"]): "active"}


@pytest.mark.parametrize("after_seconds", [600])
async def test_a_short_turn_sets_no_status(slack, bed, let_go):
    let_go.set()
    await slack.mention("quick")
    await bed.settle()
    assert slack.called(STATUS) == [] and Settings().progress_after_seconds == 5


async def test_an_app_that_is_no_agent_has_the_reaction_and_no_problem(slack, bed, let_go):
    slack.is_agent = False
    root = await long_turn(slack, bed)
    let_go.set()
    await bed.settle()
    assert texts(slack, root) == ["Done."] and slack.reactions == set()
    assert len(slack.called(STATUS)) == 1 and bed.bot.runtime.alerts.problems == {}


async def test_the_status_is_cleared_after_a_rate_limit(slack, bed, let_go):
    await long_turn(slack, bed)
    slack.fail(STATUS, rate_limit(0), times=2)
    let_go.set()
    await bed.settle()
    await slack.until(lambda: list(slack.statuses.values()) == ["active"])


async def test_the_stop_button_acts_as_stop_once(slack, bed, let_go):
    root = await long_turn(slack, bed)
    await slack.deliver(await slack.press_stop(root), retry=1)
    assert list(slack.statuses.values()) == ["active"]
    let_go.set()
    await bed.settle()
    [answer] = texts(slack, root)
    assert answer.startswith("Stopped.") and slack.reactions == set()


@pytest.mark.parametrize("user", [GUEST, OUTSIDER])
async def test_the_button_gives_no_more_rights_than_the_word(slack, bed, let_go, user):
    root = await long_turn(slack, bed)
    await slack.press_stop(root, user)
    assert list(slack.statuses.values()) == ["processing"]
    let_go.set()
    await bed.settle()
    assert "Done." in texts(slack, root)


@pytest.mark.parametrize("then", ["the turn runs again", "someone says stop"])
async def test_it_is_cleared_after_a_crash(slack, processes, tmp_path, then):
    (tmp_path / "app.py").write_text(HANGING_APP)
    lease = 1 if then == "the turn runs again" else 600
    settings = f"progress_after_seconds = 0.01\n[worker]\nlease_seconds = {lease}"
    (tmp_path / "checkback.toml").write_text(settings)
    slack.is_agent, environment = True, slack.environment(socket_mode=True)
    server = await processes.start("serve", "app:bot", **environment)
    root = await slack.mention("think")
    await slack.until(lambda: slack.statuses and slack.reactions)
    await server.kill()

    (tmp_path / "second-life").touch()
    (tmp_path / "checkback.toml").write_text("")
    await processes.start("serve", "app:bot", **environment)
    if then == "someone says stop":
        await slack.mention("stop", DANA, thread_ts=root["ts"])
    await slack.until(lambda: slack.posts and not slack.reactions)
    assert list(slack.statuses.values()) == ["active"]


@pytest.mark.parametrize("refusal", ["not_authorized", "feature_disabled"])
async def test_a_refusal_in_another_thread_leaves_no_status_up(slack, bed, let_go, refusal):
    root = await long_turn(slack, bed)
    slack.fail(STATUS, refusal)
    await long_turn(slack, bed)
    let_go.set()
    await bed.settle()
    assert slack.statuses[CHANNEL, root["ts"]] == "active"


async def test_a_channel_that_it_is_no_member_of_costs_no_other_its_status(slack, bed, let_go):
    slack.fail(STATUS, "not_authorized")
    await long_turn(slack, bed)
    let_go.set()
    await bed.settle()
    let_go.clear()
    root = await slack.mention("think", channel=SHARED)
    await bed.worker.run_once()
    await slack.until(lambda: slack.statuses.get((SHARED, root["ts"])) == "processing")
