"""The real bot and database behind the Slack channel, on a clock that the tests move."""

import asyncio
from datetime import timedelta

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from tests.slack.support import channel_for, pings, serving, shown, thread_of, webhook_app
from tests.support.fake_slack import Fault, rate_limit
from tests.support.fake_slack_people import labels
from tests.support.fake_slack_rules import BOT_TOKEN
from tests.support.fake_slack_workspace import (
    ADMIN,
    CHANNEL,
    DANA,
    DM,
    GUEST,
    OUTSIDER,
    PRIVATE,
    SAM,
    SHARED,
)
from tests.support.process import eventually

LISTED_ADMIN = "U0LISTED"
POLICY = {"allowed_destinations": ["slack:dm", f"slack:{CHANNEL}"]}


@pytest.fixture
def turns():
    return []


@pytest.fixture
def send_timeout():
    """A doubtful post is looked for only after this many real seconds."""
    return 10


@pytest.fixture
async def bed(slack, turns, send_timeout):
    async def agent(turn):
        turns.append(turn)
        if not turn.human_initiated:
            return "The deploy is green."
        if "later" not in turn.text:
            return turn.text
        wanted = {"instruction": "Check the deploy.", "delay_minutes": 10}
        return "Noted." if (await turn.call("schedule_follow_up", wanted)).ok else "Not here."

    slack.add_user(LISTED_ADMIN, "Lis")
    channel, worker = channel_for(slack), {"send_timeout_seconds": send_timeout}
    settings = Settings(admins=[f"slack:{LISTED_ADMIN}"], worker=worker)
    agents = [Agent("generalist", run=agent), Agent("ops", run=agent)]
    bot = Bot(agents, channels=[channel], settings=settings)
    async with (
        Testbed(bot, policy=POLICY, keep_channels=True) as bed,
        serving(slack, webhook_app(channel)),
    ):
        yield bed


@pytest.fixture
async def root(slack, bed):
    """Dana's request, confirmed and due in ten minutes."""
    mention = await slack.mention("look later")
    await bed.settle()
    return mention


def texts(slack, root):
    return [answer["text"] for answer in slack.answers(root)]


async def only_follow_up(bed):
    [follow_up] = await bed.bot.follow_ups.list()
    return follow_up


async def work_until(bed, condition):
    async def holds():
        await bed.advance(minutes=1)
        return await condition()

    await eventually(holds)


async def test_everything_goes_under_the_message_that_asked(slack, bed, root, turns):
    other = await slack.mention("hello", SAM)
    await slack.mention("list", thread_ts=root["ts"])
    await bed.advance(minutes=40)
    confirmation, listing, answer = texts(slack, root)
    assert (confirmation, answer) == ("Noted.", f"<@{DANA}> The deploy is green.")
    assert "Check the deploy." in listing and texts(slack, other) == ["hello"]
    assert len(slack.top_level(CHANNEL)) == 2 and slack.reactions == set()
    assert str(turns[0].zone) == "Europe/Berlin"
    assert (await only_follow_up(bed)).status == "done"


async def test_a_dms_follow_up_comes_back_at_its_top_level(slack, bed):
    await slack.dm("look later")
    await bed.advance(minutes=10)
    assert [(post["channel"], post.get("thread_ts")) for post in slack.posts] == [(DM, None)] * 2


async def test_two_quick_messages_and_a_retry_are_handled_once_each(slack, bed, turns):
    root = slack.write("root", SAM)
    one, two = (slack.mention_event(text, thread_ts=root["ts"]) for text in ("one", "two"))
    twin = slack.event({**one["event"], "type": "message"})
    await asyncio.gather(*map(slack.deliver, (one, two, twin)), slack.deliver(one, retry=1))
    await bed.settle()
    await slack.deliver(two, retry=2)
    await bed.settle()
    [turn] = turns
    assert sorted(line.text for line in turn.inputs) == ["one", "two"]
    assert [(line.name, line.text) for line in turn.history] == [("Sam Lee", "root")]


async def test_a_follow_up_sees_what_was_written_meanwhile(slack, bed, root, turns):
    slack.write("It is deploy 42", SAM, thread_ts=root["ts"])
    await bed.advance(minutes=10)
    await slack.mention("thanks", thread_ts=root["ts"])
    await bed.settle()
    assert [line.source for line in turns[1].history] == ["person", "agent", "remark"]
    history = [line.text for line in turns[2].history]
    assert history.count("It is deploy 42") == history.count("The deploy is green.") == 1


async def test_only_people_of_the_thread_can_be_pinged(slack, bed):
    root = slack.write("root", SAM)
    await slack.mention(
        f"&lt;!channel&gt; &lt;@{ADMIN}&gt; &lt;@{SAM}&gt; <@{GUEST}>", thread_ts=root["ts"]
    )
    await bed.settle()
    assert pings(slack.posts[0]) == {f"<@{SAM}>", f"<@{GUEST}>"}


@pytest.mark.parametrize("send_timeout", [0.5])
async def test_a_long_answer_arrives_whole_and_in_order(slack, bed):
    words = [f"word{number}" for number in range(1200)]
    root = await slack.mention(" ".join(words))
    slack.fail("chat.postMessage", Fault(accept=True, status=503))

    async def finished():
        return len(slack.answers(root)) >= 3

    await work_until(bed, finished)
    assert len(slack.answers(root)) == 3 and " ".join(texts(slack, root)).split() == words


@pytest.mark.parametrize("send_timeout", [0.5])
@pytest.mark.parametrize("fault", [Fault(accept=True, hang=True), Fault(drop=True)])
async def test_a_failed_send_posts_once_and_asks_no_agent_again(slack, bed, root, turns, fault):
    slack.fail("chat.postMessage", fault)
    await work_until(bed, lambda: bed.bot.follow_ups.list(status="done"))
    assert (len(slack.answers(root)), len(turns)) == (2, 2)


async def test_a_rate_limited_channel_does_not_stall_another(slack, bed, root):
    slack.fail("chat.postMessage", rate_limit(60))
    await bed.advance(minutes=10)
    elsewhere = await slack.mention("hello", channel=PRIVATE)
    await bed.settle()
    assert (texts(slack, root), texts(slack, elsewhere)) == (["Noted."], ["hello"])


@pytest.mark.parametrize(
    ("happens", "reason"),
    [
        (lambda slack, root: slack.delete(root), "deleted"),
        (lambda slack, _: slack.conversations[CHANNEL].update(is_archived=True), "archived"),
        (lambda slack, _: slack.conversations[CHANNEL].update(is_member=False), "no longer in"),
        (lambda slack, _: slack.users[DANA].update(deleted=True), "deactivated"),
    ],
)
async def test_a_follow_up_with_nowhere_to_go_ends_with_the_reason(
    slack, bed, root, turns, happens, reason
):
    happens(slack, root)
    await bed.advance(minutes=10)
    follow_up = await only_follow_up(bed)
    assert follow_up.status == "failed" and reason in follow_up.reason
    assert (len(slack.called("chat.postMessage")), len(turns)) == (1, 1)


async def test_a_refused_post_is_failed_and_never_done(slack, bed, root):
    slack.fail("chat.postMessage", "restricted_action_thread_locked")
    await bed.advance(minutes=10)
    follow_up = await only_follow_up(bed)
    assert follow_up.status == "failed" and "thread_locked" in follow_up.reason


async def test_a_broken_token_holds_the_post_and_admins_are_told(slack, bed, root):
    slack.token = "xoxb-another"
    await bed.advance(minutes=30)
    assert (await only_follow_up(bed)).active
    assert "invalid_auth" in await slack.command("status", LISTED_ADMIN)
    slack.token = BOT_TOKEN
    await bed.advance(minutes=10)
    assert len(slack.answers(root)) == 2
    assert "invalid_auth" not in await slack.command("status", ADMIN)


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


async def test_code_can_schedule_in_a_thread_that_was_never_seen(slack, bed, turns):
    root = slack.write("Deploy 7 is starting", SAM)
    await bed.bot.follow_ups.add("Check it.", thread=thread_of(root), delay_minutes=5)
    malformed = await bed.bot.follow_ups.add("Check it.", thread="slack:C1", delay_minutes=5)
    await bed.advance(minutes=5)
    assert texts(slack, root) == ["The deploy is green."] and malformed.reason == "unknown_thread"
    assert [line.text for line in turns[0].history] == ["Deploy 7 is starting"]
