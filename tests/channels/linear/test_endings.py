"""What ends follow-ups from Linear's side: a delegation that is taken away, and archiving."""

import asyncio

import pytest

from checkback_scheduler import Reason


@pytest.fixture
async def delegated(linear, bed):
    """The session of a delegation that has led to an hourly repeat and a one-off."""
    session = linear.delegate(linear.issue("Check hourly, and look later"))
    await bed.deliver(linear.created_event(session))
    await bed.settle()
    return session


async def statuses(bed, root=None):
    found = await bed.bot.follow_ups.list()
    return [item.status for item in found if root is None or item.thread.endswith(root["id"])]


async def test_taking_the_delegation_away_ends_what_it_led_to_and_no_more(linear, bed, delegated):
    issue, root = delegated["issue"], delegated["comment"]
    mention = await bed.ask(issue, "look later")
    by_code = await bed.bot.follow_ups.add("Audit.", thread=linear.thread(root), delay_minutes=600)
    event = linear.undelegate(issue)
    await bed.deliver(event, event)
    await bed.settle()
    assert sorted(await statuses(bed, root)) == ["cancelled", "cancelled", "pending"]
    assert await statuses(bed, mention) == ["pending"]
    [_, notice] = linear.posts_under(root)
    assert notice.startswith("This issue is no longer delegated to me, so I have cancelled")
    assert by_code.follow_up.id not in notice and delegated["status"] == "complete"


async def test_an_issue_event_does_the_same(linear, bed, delegated):
    issue = delegated["issue"]
    event = {**linear.undelegate(issue), "type": "Issue", "action": "update"}
    event |= {"data": {"id": issue["id"]}, "updatedFrom": {"delegateId": linear.app["id"]}}
    await bed.deliver(event)
    assert await statuses(bed) == ["cancelled"] * 2


@pytest.mark.parametrize("successor", [None, "another agent"])
async def test_without_the_event_they_end_when_due_and_cost_no_turn(
    linear, bed, delegated, agents, successor
):
    delegated["issue"]["delegate"] = successor and linear.user("other", app=True)
    await bed.advance(hours=3)
    assert {item.reason for item in await bed.bot.follow_ups.list()} == {Reason.WITHDRAWN}
    assert len(agents.turns) == 1 and len(linear.posts) == 2


async def test_a_late_event_ends_nothing_that_is_delegated_again(linear, bed, delegated):
    event = linear.undelegate(delegated["issue"])
    delegated["issue"]["delegate"] = linear.app
    await bed.deliver(event)
    assert await statuses(bed) == ["pending"] * 2


async def test_what_a_person_asks_there_afterwards_stands(linear, bed, delegated):
    issue, root = delegated["issue"], delegated["comment"]
    linear.undelegate(issue)
    await bed.deliver(linear.prompted_event(delegated, linear.comment(issue, "look later", root)))
    await bed.advance(hours=2)
    assert sorted(await statuses(bed)) == ["cancelled", "cancelled", "done"]


async def test_it_stops_a_turn_that_is_still_running(linear, bed, agents):
    session = linear.delegate(linear.issue("Look later, slowly"))
    await bed.deliver(linear.created_event(session))
    working = asyncio.create_task(bed.settle())
    await agents.waiting.wait()
    await bed.deliver(linear.undelegate(session["issue"]))
    agents.let_go.set()
    await working
    assert await statuses(bed) == [] and session["status"] == "complete"
    assert [post["body"][-15:] for post in linear.posts] == ["I have stopped."]


async def test_a_one_off_on_an_archived_issue_ends_before_its_turn(linear, bed, issue, agents):
    await bed.ask(issue, "look later")
    issue["archivedAt"] = linear.now()
    await bed.advance(hours=1)
    [ended] = await bed.bot.follow_ups.list()
    assert ended.status == "failed" and "archived" in ended.reason and len(agents.turns) == 1


async def test_an_issue_that_is_archived_during_the_turn_gives_the_true_reason(
    linear, bed, issue, agents
):
    await bed.ask(issue, "look later")

    def archive_before_posting(field):
        if field == "commentCreate":
            issue["archivedAt"] = linear.now()

    linear.chaos = archive_before_posting
    await bed.advance(hours=1)
    [ended] = await bed.bot.follow_ups.list()
    assert ended.status == "failed" and "archived" in ended.reason
