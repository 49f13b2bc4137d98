"""What the channel asks of the bot. test_controls_on_the_bot.py shows what follows."""

import pytest

from checkback_channels.controls import ChangePolicy, ControlResult
from checkback_channels.slack.inbound import requests
from tests.channels.slack.support import card_in, post_to, shown, thread_of
from tests.support.fake_slack import Fault
from tests.support.fake_slack.people import labels
from tests.support.fake_slack.workspace import (
    ADMIN,
    CHANNEL,
    DANA,
    DM,
    GUEST,
    OUTSIDER,
    PRIVATE,
    SAM,
)

pytestmark = pytest.mark.usefixtures("channel")


@pytest.fixture
def root(slack):
    return slack.write("Deploying")


@pytest.fixture
async def confirmation(slack, channel, root):
    await channel.send(post_to(root, "語" * 3000, confirms=[card_in(root), card_in(root, "g8m3")]))
    return slack.answers(root)[0]


@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_a_click_changes_only_its_own_card(slack, host, root, confirmation):
    host.result = ControlResult(True, "Cancelled.", card_in(root, "g8m3", "cancelled"), True)
    await slack.click(confirmation, "Cancel", SAM, nth=1)
    [(actor, change)] = host.controls
    assert (actor.person, actor.name) == (f"slack:{SAM}", "Sam Lee")
    assert (change.action, change.id, change.thread) == ("cancel", "g8m3", thread_of(root))
    assert labels(confirmation) == ["Cancel", "Snooze 1 hour", "Run now"]
    assert "Cancelled" in shown(confirmation) and "語" * 3000 in shown(confirmation)


async def test_a_double_click_is_one_click_and_a_later_one_is_new(slack, host, root, confirmation):
    host.result = ControlResult(True, "Snoozed.", card_in(root), True)
    for click in [slack.click_payload(confirmation, "Snooze 1 hour", who) for who in (DANA, SAM)]:
        await slack.deliver(click)
    await slack.click(confirmation, "Snooze 1 hour")
    first, second, later = [change.once for _, change in host.controls]
    assert first == second != later


@pytest.mark.parametrize(
    ("user", "admin", "guest"),
    [(DANA, False, False), (ADMIN, True, False), (GUEST, False, True), (OUTSIDER, False, True)],
)
async def test_slack_vouches_for_whoever_clicked(slack, host, confirmation, user, admin, guest):
    await slack.click(confirmation, "Run now", user)
    actor = host.controls[0][0]
    assert (actor.admin, actor.guest) == (admin, guest)


async def test_an_admin_is_vouched_for_afresh_each_time(slack, host):
    await slack.command("on", ADMIN)
    slack.fail("users.info", Fault(status=500))
    await slack.command("on", ADMIN)
    slack.users[ADMIN]["is_admin"] = False
    await slack.command("on", ADMIN)
    assert [actor.admin for actor, _ in host.controls] == [True, False, False]


async def test_a_click_while_the_database_is_away_says_to_try_again(slack, host, confirmation):
    host.away = True
    await slack.click(confirmation, "Cancel")
    assert "try again" in slack.whispers[0]["text"]
    assert "try again" in await slack.command("list")


async def test_home_fits_slacks_limits_however_much_there_is(slack, host, root):
    host.policy |= {
        "follow_ups": [card_in(root, f"f{n}", instruction="x" * 2000) for n in range(50)],
        "agents": [(f"agent-{n}", n % 2 == 0) for n in range(25)],
        "allowed_destinations": [f"slack:C{n:03}" for n in range(200)],
        "problems": ["<!channel> is broken"],
    }
    home = await slack.open_home(ADMIN)
    assert len(home["blocks"]) == 100 and "<!channel>" not in shown(home)
    await slack.click(home, "checkboxes", ADMIN, nth=2, selected_options=[{"value": "agent-21"}])
    ticked = [f"agent-{n}" for n in (*range(0, 20, 2), 21)]
    assert host.controls[0][1] == ChangePolicy(agent_ids=ticked)


async def test_the_messages_tab_publishes_nothing(slack):
    assert await slack.open_home(tab="messages") is None


@pytest.mark.parametrize(
    ("text", "where", "change"),
    [
        ("ON", CHANNEL, ChangePolicy(enabled=True)),
        ("off", CHANNEL, ChangePolicy(enabled=False)),
        ("allow", CHANNEL, ChangePolicy(allow=[f"slack:{CHANNEL}"])),
        ("allow deploys dm", DM, ChangePolicy(allow=[f"slack:{CHANNEL}", "slack:dm"])),
        ("allow web linear:ENG", DM, ChangePolicy(allow=["web", "linear:ENG"])),
        ("disallow here", DM, ChangePolicy(disallow=["slack:dm"])),
        ("allow #incident, <#C9|a b>", DM, ChangePolicy(allow=[f"slack:{PRIVATE}", "slack:C9"])),
    ],
)
async def test_the_command_changes_policy(slack, host, text, where, change):
    assert await slack.command(text, ADMIN, where) == "Done."
    assert host.controls[0][1] == change


@pytest.mark.parametrize("text", ["", "help", "on fire", "frobnicate"])
async def test_anything_else_gets_help(slack, host, text):
    assert "/checkback status" in await slack.command(text, ADMIN)
    assert host.controls == []


async def test_only_admins_can_learn_whether_a_channel_exists(slack):
    await slack.command("allow #incident", GUEST)
    assert slack.called("conversations.list") == []
    assert "no Slack channel named #nowhere" in await slack.command("allow #nowhere", ADMIN)


async def test_list_never_asks_for_other_peoples_dms_nor_shows_a_guest_the_channels(slack, host):
    for user, where in ((DANA, CHANNEL), (DANA, DM), (GUEST, CHANNEL)):
        await slack.command("list", user, where)
    assert host.overviews == [f"slack:{CHANNEL}", None, None]


async def test_a_slow_answer_follows_the_acknowledgement(slack, monkeypatch):
    monkeypatch.setattr(requests, "SECONDS_TO_ANSWER", 0.01)
    slack.fail("users.info", Fault(hang=True))
    assert await slack.command("status") is None
    await slack.until(lambda: len(slack.called("users.info")) == 2)
    slack.release()
    [answer] = await slack.until(lambda: slack.responses)
    assert answer["response_type"] == "ephemeral" and "Follow-ups are *on*" in answer["text"]
