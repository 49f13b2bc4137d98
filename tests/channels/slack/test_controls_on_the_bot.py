"""Buttons, App Home and the command, with the real bot deciding who may do what."""

import asyncio
from datetime import timedelta

import pytest

from tests.channels.slack.support import LISTED_ADMIN, only_follow_up, shown, texts
from tests.support.fake_slack.people import labels
from tests.support.fake_slack.workspace import (
    ADMIN,
    DANA,
    DM,
    GUEST,
    OUTSIDER,
    PRIVATE,
    SAM,
    SHARED,
)


async def test_a_colleague_cancels_and_the_thread_sees_who(slack, bed, root):
    [confirmation] = slack.answers(root)
    click = slack.click_payload(confirmation, "Cancel", SAM)
    await asyncio.gather(slack.deliver(click), slack.deliver(click))
    await bed.advance(minutes=10)
    _, notice = texts(slack, root)
    assert notice.startswith("Sam Lee cancelled")
    assert labels(confirmation) == [] and "Cancelled" in shown(confirmation)


async def test_a_double_click_snoozes_once_and_shows_the_new_time(slack, bed, root):
    [confirmation], before = slack.answers(root), (await only_follow_up(bed)).due_at
    for click in [slack.click_payload(confirmation, "Snooze 1 hour") for _ in range(2)]:
        await slack.deliver(click)
    due = (await only_follow_up(bed)).due_at
    assert timedelta(minutes=50) <= due - before <= timedelta(hours=1)
    assert f"<!date^{int(due.timestamp())}^" in shown(confirmation)


async def test_run_now_runs_once(slack, bed, root):
    [confirmation] = slack.answers(root)
    click = slack.click_payload(confirmation, "Run now")
    await slack.deliver(click)
    assert labels(confirmation) == []
    await bed.settle()
    await slack.deliver(click)
    await bed.advance(minutes=10)
    assert sum("green" in text for text in texts(slack, root)) == 1
    assert "Done" in shown(confirmation)


@pytest.mark.parametrize("user", [GUEST, OUTSIDER])
async def test_guests_and_outsiders_cannot_change_anothers_follow_up(slack, bed, root, user):
    await slack.click(slack.answers(root)[0], "Cancel", user)
    assert [whisper["user"] for whisper in slack.whispers] == [user]
    await slack.mention("stop", user, thread_ts=root["ts"])
    assert (await only_follow_up(bed)).status == "pending"
    assert "Cancel" in labels(slack.answers(root)[0])


async def test_a_guest_can_cancel_their_own(slack, bed):
    root = await slack.mention("look later", GUEST)
    await bed.settle()
    await slack.click(slack.answers(root)[0], "Cancel", GUEST)
    assert (await only_follow_up(bed)).status == "cancelled"


async def test_allow_here_is_for_admins_and_retries_the_request_once(slack, bed):
    root = await slack.mention("look later", channel=PRIVATE)
    await bed.settle()
    [refusal] = slack.answers(root)
    await slack.click(refusal, "Allow here", DANA)
    await bed.settle()
    assert "admin" in slack.whispers[0]["text"] and await bed.bot.follow_ups.list() == []

    click = slack.click_payload(refusal, "Allow here", ADMIN)
    for _ in range(2):
        await slack.deliver(click)
        await bed.settle()
    assert texts(slack, root) == ["Not here.", "Ada allowed follow-ups here.", "Noted."]
    assert labels(refusal) == [] and (await only_follow_up(bed)).person == f"slack:{DANA}"


async def test_a_glob_never_covers_a_shared_channel(slack, bed):
    await bed.bot.policy.update({"allowed_destinations": ["slack:*"]})
    roots = [await slack.mention("look later", channel=where) for where in (PRIVATE, SHARED)]
    await bed.settle()
    assert [texts(slack, root) for root in roots] == [["Noted."], ["Not here."]]
    assert "*not* allowed here" in await slack.command("status", channel=SHARED)


async def test_a_channel_that_is_disallowed_gets_no_post(slack, bed, root):
    await slack.command("disallow", ADMIN)
    await bed.advance(minutes=10)
    assert ((await only_follow_up(bed)).status, len(slack.posts)) == ("blocked", 1)


async def test_home_lists_the_viewers_own_follow_ups_with_a_link_and_cancel(slack, bed, root):
    assert labels(await slack.open_home(SAM)) == []
    home = await slack.open_home(DANA)
    assert labels(home) == ["Cancel"] and f"/p{root['ts'].replace('.', '')}|" in shown(home)
    await slack.click(home, "Cancel", SAM)
    assert (await only_follow_up(bed)).status == "pending"
    await slack.click(home, "Cancel", DANA)
    assert (await only_follow_up(bed)).status == "cancelled" and labels(slack.homes[DANA]) == []


@pytest.mark.parametrize("admin", [ADMIN, LISTED_ADMIN])
async def test_admins_edit_the_policy_from_home(slack, bed, admin):
    async def click(what, **chosen):
        await slack.click(slack.homes[admin], what, admin, **chosen)
        return bed.bot.policy.current

    await slack.open_home(admin)
    policy = await click("conversations_select", selected_conversation=PRIVATE)
    assert f"slack:{PRIVATE}" in policy.allowed_destinations
    assert "slack:dm" not in (await click("Remove")).allowed_destinations
    assert "slack:dm" in (await click("Allow DMs")).allowed_destinations
    policy = await click("checkboxes", selected_options=[{"value": "ops"}])
    assert (list(policy.allowed_agent_ids), policy.enabled) == (["ops"], True)
    assert not (await click("checkboxes", selected_options=[])).enabled
    assert (await click("Turn on")).enabled


@pytest.mark.parametrize("user", [DANA, OUTSIDER])
async def test_nobody_else_can_change_the_policy(slack, bed, user):
    await slack.click(await slack.open_home(ADMIN), "Turn off", user)
    assert "Only an admin" in await slack.command("off", user)
    assert "Only an admin" in await slack.command("allow #incident", user)
    assert bed.bot.policy.current.enabled and labels(slack.homes[user]) == []


async def test_the_command_lists_and_changes_by_name(slack, bed, root):
    assert "Check the deploy." in await slack.command("list", SAM)
    assert "Check the deploy." not in await slack.command("list", SAM, DM)
    assert f"<#{PRIVATE}>" in await slack.command("allow #incident", ADMIN)
    assert "Follow-ups are off" in await slack.command("off", ADMIN)
    await bed.bot.policy.update({"allowed_destinations": ["#incident"]})
    assert list(bed.bot.policy.current.allowed_destinations) == [f"slack:{PRIVATE}"]


async def test_the_command_refuses_a_mistaken_destination_and_warns_of_an_unknown_one(slack, bed):
    before = bed.bot.policy.current
    for typed, fix in [("slak:dm", "slack:dm"), ("slack:DM", "slack:dm"), ("slack:ops", "#ops")]:
        assert f"Did you mean {fix}" in await slack.command(f"allow {typed}", ADMIN)
    assert bed.bot.policy.current == before
    assert "matches nothing, unless" in await slack.command("allow forum:a", ADMIN)
    assert "forum:a" in bed.bot.policy.current.allowed_destinations


async def test_a_stored_mistake_is_shown_to_admins_and_can_be_removed(slack, bed):
    async with bed.bot.runtime.store.state.edit("policy") as stored:
        stored.value["allowed_destinations"] = ["slack:#gone", "slack:#incident", "slak:dm"]
    assert "Did you mean" not in shown(await slack.open_home(DANA))
    home = await slack.open_home(ADMIN)
    assert "Did you mean slack:dm?" in shown(home)

    await slack.click(home, "Remove", ADMIN)
    await slack.command("disallow slack:#incident slak:dm", ADMIN)

    assert bed.bot.policy.current.allowed_destinations == []
