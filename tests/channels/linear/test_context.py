import json

import pytest
from graphql import GraphQLError

from checkback_channels.values import Destination, Profile, Unavailable
from tests.support.fake_linear import Fault


async def catch_up(bot, thread, earlier=None):
    state = json.loads(json.dumps(earlier.state)) if earlier else {}
    return await bot.channel.catch_up(thread, state, True)


def texts(caught):
    return [remark.text for remark in caught.remarks]


async def test_the_agent_sees_the_issue_as_it_is_now(linear, app, issue, thread):
    first = await catch_up(app, thread)
    assert first.about == (
        "Linear issue ENG-1: Checkout fails\nState: In Progress (started)\n"
        "Assignee: Ada\nDescription: Cards are declined."
    )
    linear.close(issue)
    second = await catch_up(app, thread, first)
    assert "State: Done (completed)" in second.about
    assert (first.closed, second.closed) == (False, True)


async def test_each_comment_is_caught_up_once_oldest_first(linear, app, issue, root, thread):
    linear.page_size = 2
    for number in range(5):
        linear.comment(issue, str(number), root)
    first = await catch_up(app, thread)
    assert texts(first) == [root["body"], "0", "1", "2", "3", "4"]
    linear.comment(issue, "5", root)
    second = await catch_up(app, thread, first)
    assert (texts(second), texts(await catch_up(app, thread, second))) == (["5"], [])


async def test_old_comments_do_not_come_back_or_swell_the_state(linear, app, issue, root, thread):
    root["createdAt"] = "2020-01-01T00:00:00.000Z"
    linear.comment(issue, "reacted to just now", root, createdAt="2020-01-02T00:00:00.000Z")
    linear.delete(linear.comment(issue, "never seen", root))
    newest = linear.comment(issue, "new", root)
    first = await catch_up(app, thread)
    assert first.state["seen"] == [newest["id"]]
    linear.delete(newest)
    assert texts(await catch_up(app, thread, first)) == []


async def test_a_comment_that_shows_up_late_is_not_missed(linear, app, issue, root, thread):
    slow = linear.comment(issue, "slow", root)
    linear.comment(issue, "quick", root)
    linear.delete(slow)
    first = await catch_up(app, thread)
    linear.comments[slow["id"]] = slow
    assert texts(await catch_up(app, thread, first)) == ["slow"]


async def test_an_edit_is_a_new_remark(linear, app, root, thread):
    first = await catch_up(app, thread)
    linear.edit(root, "Deploy 42, not 41")
    [remark] = (await catch_up(app, thread, first)).remarks
    assert remark.text == "(edited) Deploy 42, not 41"
    assert remark.id != root["id"]


async def test_a_long_thread_is_read_in_a_bounded_number_of_pages(linear, app, issue, root, thread):
    linear.page_size = 1
    for number in range(15):
        linear.comment(issue, str(number), root)
    assert texts(await catch_up(app, thread)) == [root["body"], *map(str, range(5, 15))]


async def test_integrations_are_read_but_the_bot_itself_is_not(linear, app, issue):
    root = linear.delegate(issue)["comment"]
    linear.comment(issue, "My own response", root, linear.app)
    linear.comment(issue, "Merged", root, botActor={"name": "GitHub"})["user"] = None
    linear.comment(issue, "Reviewed", root, linear.user("robot", app=True))
    caught = await catch_up(app, linear.thread(root))
    assert [remark.name for remark in caught.remarks] == ["GitHub", "Robot"]
    assert caught.state["people"] == {}


async def test_the_owners_comments_are_told_from_the_bots(linear, personal, issue, root, thread):
    personal.host.posts.add(linear.comment(issue, "By the bot", root)["id"])
    linear.comment(issue, "By the owner", root)
    assert texts(await catch_up(personal, thread)) == [root["body"], "By the owner"]


async def test_partial_data_is_used_without_inventing_the_rest(app, issue, thread):
    issue["assignee"] = GraphQLError("Forbidden", extensions={"type": "forbidden"})
    about = (await catch_up(app, thread)).about
    assert "Assignee: not known" in about
    assert "Cards are declined." in about


@pytest.mark.parametrize("field", ["issue", "comment"])
@pytest.mark.parametrize("fault", [Fault.rate_limit(), Fault.error("internal error", "INTERNAL")])
async def test_an_outage_is_not_taken_for_a_deletion(linear, app, thread, field, fault):
    linear.fail(field, fault)
    with pytest.raises(Unavailable):
        await catch_up(app, thread)


async def test_a_deleted_root_ends_the_thread(linear, app, root, thread):
    linear.delete(root)
    assert "comment was deleted" in (await catch_up(app, thread)).gone


async def test_an_issue_in_the_trash_counts_as_deleted(app, issue, thread):
    issue["trashed"] = True
    assert "issue was deleted" in (await catch_up(app, thread)).gone
    with pytest.raises(LookupError, match="issue was deleted"):
        await app.channel.destination(thread)


async def test_the_destination_follows_the_issue(linear, app, issue, thread):
    assert await app.channel.destination(thread) == Destination("linear:ENG")
    linear.move(issue, "SEC")
    linear.team("SEC")["visibility"] = "private"
    assert await app.channel.destination(thread) == Destination("linear:SEC", confidential=True)


@pytest.mark.parametrize("malformed", ["linear:", "linear:a", "linear:a:b:c", "slack:a:b"])
async def test_a_malformed_thread_has_no_destination_or_link(app, malformed):
    with pytest.raises(LookupError, match="root comment id"):
        await app.channel.destination(malformed)
    assert app.channel.link(malformed) is None


async def test_a_thread_links_to_its_comment(app, issue, root, thread):
    link = f"https://linear.app/acme/issue/{issue['id']}#comment-{root['id'][:8]}"
    assert app.channel.link(thread) == link


async def test_the_zone_comes_from_the_profile(linear, app):
    gone = linear.user("bob", active=False)
    profile = app.channel.profile
    assert await profile(f"linear:{linear.owner['id']}") == Profile("Ada", "Europe/Berlin")
    assert await profile(f"linear:{gone['id']}") == Profile("Bob", None, active=False)
    assert await profile("linear:nobody") == Profile()


async def test_a_team_is_resolved_by_its_key(linear, app, issue):
    resolve = app.channel.resolve
    assert await resolve("linear:eng") == "linear:ENG"
    assert await resolve("linear:*") == "linear:*"
    assert await resolve("#general") is None
    with pytest.raises(LookupError, match="It sees: ENG"):
        await resolve("linear:EGN")
    linear.fail("teams", Fault.bad_gateway())
    assert await resolve("linear:ops") == "linear:OPS"
