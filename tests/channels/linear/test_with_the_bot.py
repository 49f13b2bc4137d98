"""The real bot, its database and its HTTP server, against the fake Linear."""

import asyncio

import pytest

from tests.support.fake_linear import Fault
from tests.support.rendering import as_read


async def outcomes(bed):
    return [(item.status, item.reason) for item in await bed.bot.follow_ups.list()]


@pytest.mark.parametrize("answered_between", [False, True])
@pytest.mark.parametrize("order", [1, -1], ids=["comment first", "session first"])
async def test_one_mention_makes_one_turn(linear, bed, agents, root, order, answered_between):
    session = linear.session(root)
    first, second = [linear.comment_event(root), linear.created_event(session)][::order]
    await bed.deliver(first)
    if answered_between:
        await bed.settle()
    await bed.deliver(second, first, second)
    await bed.settle()
    assert (len(agents.turns), agents.turns[0].history) == (1, [])
    assert linear.posts_under(root) == ["generalist answers"]
    assert (session["status"], linear.reactions) == ("complete", {})


async def test_both_events_at_the_same_moment_make_one_turn(linear, bed, agents, root):
    events = [linear.comment_event(root), linear.created_event(linear.session(root))]
    await asyncio.gather(*map(bed.deliver, events * 3))
    await bed.settle()
    assert [len(turn.inputs) for turn in agents.turns] == [1]
    assert len(linear.posts) == 1


async def test_a_follow_up_sees_the_issue_and_the_thread_as_they_are(linear, bed, agents, issue):
    root = await bed.ask(issue, "look later")
    linear.comment(issue, "The vendor shipped a fix", root, linear.user("bob"))
    issue["state"] = {"name": "In Review", "type": "started"}
    await bed.advance(hours=1)
    turn = agents.turns[-1]
    assert [line.source for line in turn.history] == ["person", "agent", "remark"]
    assert (turn.history[-1].name, turn.zone.key) == ("Bob", "Europe/Berlin")
    assert "In Review" in turn.briefing
    assert "get_linear_issue" in turn.tools
    assert linear.posts_under(root)[-1] == f"{linear.owner['url']} generalist follows up"


async def test_a_session_starts_while_every_worker_is_busy(linear, run_bot, agents, issue):
    bed = await run_bot(worker={"people_slots": 1})
    await bed.deliver(linear.comment_event(linear.comment(issue, "@checkback slowly")))
    working = asyncio.create_task(bed.settle())
    await agents.waiting.wait()
    session = linear.delegate(issue)
    await bed.deliver(linear.created_event(session))
    assert (linear.activity_types(session), len(agents.turns)) == (["thought"], 1)
    agents.let_go.set()
    await working
    assert linear.activity_types(session) == ["thought", "response"]


async def test_the_stop_signal_ends_the_turn_and_the_follow_ups(linear, bed, agents, issue):
    root = linear.comment(issue, "@checkback look hourly")
    session = linear.session(root)
    await bed.deliver(linear.created_event(session))
    await bed.settle()
    prompt = linear.comment(issue, "and later, slowly", root)
    await bed.deliver(linear.prompted_event(session, prompt))
    bed.worker.start()
    await agents.waiting.wait()
    stop = linear.prompted_event(session, signal="stop")
    await bed.deliver(stop, stop)
    await agents.ended.wait()
    await linear.wait_for_posts(2)
    await bed.advance(hours=3)
    _, notice = linear.posts_under(root)
    assert "stopped" in notice.lower()
    assert (session["status"], len(agents.turns)) == ("complete", 2)
    assert await outcomes(bed) == [("cancelled", "stopped")]


async def test_a_typed_command_needs_no_agent(linear, bed, agents, issue):
    root = await bed.ask(issue, "look later")
    await bed.ask(issue, "list", root)
    assert "Look again, later" in linear.posts_under(root)[-1]
    assert len(agents.turns) == 1


async def test_a_repeat_on_a_closed_issue_ends_with_one_notice(linear, bed, agents, issue):
    root = await bed.ask(issue, "look hourly")
    await bed.advance(hours=1)
    linear.close(issue)
    await bed.advance(hours=5)
    _, _, notice = linear.posts_under(root)
    assert "closed" in notice
    assert (await outcomes(bed), len(agents.turns)) == ([("done", "closed")], 2)


async def test_route_and_allowlist_follow_a_moved_issue(linear, run_bot, issue):
    linear.team("OPS")
    routes = [{"destination": "linear:OPS", "agent": "oncall"}]
    bed = await run_bot(allowed=["linear:ENG", "linear:OPS"], routes=routes)
    root = await bed.ask(issue, "look hourly")
    linear.move(issue, "OPS")
    await bed.advance(hours=1)
    assert linear.posts_under(root)[-1].endswith("oncall follows up")
    linear.move(issue, "HR")
    await bed.advance(hours=3)
    assert (await outcomes(bed), len(linear.posts)) == ([("blocked", "destination_not_allowed")], 2)


@pytest.mark.parametrize("records", ["comments", "issues"])
async def test_a_deletion_fails_the_follow_up_with_the_reason(linear, bed, agents, issue, records):
    await bed.ask(issue, "look later")
    getattr(linear, records).clear()
    await bed.advance(hours=1)
    [(status, reason)] = await outcomes(bed)
    assert (status, len(linear.posts), len(agents.turns)) == ("failed", 1, 1)
    assert "deleted" in reason


async def test_a_follow_up_survives_an_outage_and_is_posted_once(linear, bed, agents, issue):
    await bed.ask(issue, "look later")
    linear.fail("issue", Fault.bad_gateway(), times=8)
    linear.fail("commentCreate", Fault.rate_limit(), times=8)
    linear.tokens.clear()
    await bed.advance(hours=2)
    assert (len(linear.posts), len(agents.turns)) == (2, 2)
    assert await outcomes(bed) == [("done", None)]


async def test_with_a_personal_key_the_bot_never_answers_itself(linear, run_bot, agents, issue):
    bed = await run_bot(linear.key_settings)
    root = await bed.ask(issue, "hello")
    linear.posts[0]["body"] += ", says @checkback"
    await bed.deliver(linear.comment_event(linear.posts[0]))
    await bed.ask(issue, "again", root)
    assert [turn.text for turn in agents.turns] == ["hello", "again"]
    assert [line.source for line in agents.turns[-1].history] == ["person", "agent"]


@pytest.mark.parametrize(
    "stored", ["edit __init__.py and compute 2*3*4", r"edit \_\_init\_\_.py and compute 2\*3\*4"]
)
async def test_a_reminder_is_confirmed_in_words_and_arrives_as_typed(linear, bed, issue, stored):
    await bed.ask(issue, stored)
    await bed.advance(days=1)
    confirmation, reminder = (as_read(post["body"]) for post in linear.posts)
    assert "Every Mon-Thu at 09:00" in confirmation and "Wed 3 Mar to Thu 1 Apr" in confirmation
    assert reminder.endswith(" edit __init__.py and compute 2*3*4")
