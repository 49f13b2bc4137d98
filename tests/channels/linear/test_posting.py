import uuid
from datetime import UTC, datetime

import pytest

from checkback_channels.posts import (
    Absent,
    Delivered,
    FollowUpCard,
    Post,
    Refused,
    RetryLater,
    Unknown,
)
from tests.support.fake_linear import Fault


def post_to(thread, text="Still blocked.", **fields):
    return Post(str(uuid.uuid4()), thread, text, **fields)


@pytest.mark.parametrize("status", [200, 400])
async def test_a_post_sent_twice_appears_once_under_the_root(linear, app, root, thread, status):
    linear.error_status = status
    post = post_to(thread)
    assert await app.channel.send(post) == await app.channel.send(post) == Delivered(post.id)
    assert [(each["id"], each["parentId"]) for each in linear.posts] == [(post.id, root["id"])]


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (Fault.error("ratelimited", "RATELIMITED", 400), RetryLater),
        (Fault(429), RetryLater),
        (Fault(401), RetryLater),
        (Fault.error("authentication error", "AUTHENTICATION_ERROR", 400), RetryLater),
        (Fault.error("lock timeout", "LOCK_TIMEOUT"), Unknown),
        (Fault.error("internal error", "INTERNAL_SERVER_ERROR"), Unknown),
        (Fault.bad_gateway(), Unknown),
        (Fault.drop(applied=False), Unknown),
        (Fault(200, "not JSON"), Unknown),
        (Fault(403, "<html>A proxy's page</html>"), Unknown),
        (Fault.error("forbidden", "FORBIDDEN"), Refused),
        (Fault.error("forbidden", "FORBIDDEN", data={"commentCreate": None}), Refused),
        (Fault.error("invalid input", "INPUT_ERROR", 400), Refused),
        (Fault.error("usage limit exceeded", "USAGE_LIMIT_EXCEEDED"), Refused),
        (Fault(200, {"data": {"commentCreate": {"success": False}}}), Refused),
        (Fault.error("internal error", "X", data={"commentCreate": {"success": True}}), Delivered),
    ],
)
async def test_each_answer_has_its_outcome(linear, personal, thread, fault, outcome):
    linear.fail("commentCreate", fault)
    assert isinstance(await personal.channel.send(post_to(thread)), outcome)


async def test_a_rate_limit_waits_for_the_limit_that_is_spent_and_a_minute_at_most(
    linear, app, thread
):
    linear.fail("commentCreate", Fault.rate_limit(50))
    assert 1 < (await app.channel.send(post_to(thread))).seconds <= 50
    linear.fail("commentCreate", Fault.rate_limit(3500))
    assert (await app.channel.send(post_to(thread))).seconds == 60
    linear.fail("commentCreate", Fault(429, headers={"Retry-After": "7"}))
    assert (await app.channel.send(post_to(thread))).seconds == 7


async def test_a_post_that_never_left_is_simply_retried(linear, app, thread):
    linear.tokens.clear()
    linear.fail("token", Fault.drop())
    assert isinstance(await app.channel.send(post_to(thread)), RetryLater)
    await linear.stop()
    assert isinstance(await app.channel.send(post_to(thread)), RetryLater)


@pytest.mark.parametrize("applied", [True, False])
async def test_reconciling_tells_whether_the_post_landed(linear, app, thread, applied):
    post = post_to(thread)
    linear.fail("commentCreate", Fault.bad_gateway(applied))
    assert isinstance(await app.channel.send(post), Unknown)
    linear.fail("comment", Fault.rate_limit())
    assert isinstance(await app.channel.reconcile(post), RetryLater)
    assert await app.channel.reconcile(post) == (Delivered(post.id) if applied else Absent())


@pytest.mark.parametrize("records", ["comments", "issues"])
async def test_nothing_is_posted_once_the_root_or_issue_is_deleted(linear, app, thread, records):
    getattr(linear, records).clear()
    result = await app.channel.send(post_to(thread))
    assert isinstance(result, Refused)
    assert "deleted" in result.reason
    assert linear.posts == []


async def test_a_malformed_thread_id_is_refused(app):
    assert isinstance(await app.channel.send(post_to("linear:ENG")), Refused)


async def test_a_confirmation_shows_its_time_and_id(linear, app, thread):
    card = FollowUpCard("f7k2", thread, "Look", datetime.now(UTC), "pending", "Tue 2 Mar 09:00 CET")
    await app.channel.send(post_to(thread, "Will do.", confirms=[card]))
    assert linear.posts[0]["body"] == "Will do.\n\nFollow-up `f7k2`: Tue 2 Mar 09:00 CET"


async def test_only_people_who_wrote_in_the_thread_are_pinged(linear, app, thread):
    ceo = linear.user("ceo")
    state = (await app.channel.catch_up(thread, {}, True)).state
    await app.channel.send(post_to(thread, f"@Ada, ask {ceo['url']}", state=state))
    assert linear.posts[0]["body"] == f"{linear.owner['url']}, ask @\u2060ceo"


@pytest.mark.parametrize(
    ("text", "body"),
    [("Done.", "URL Done."), ("# Done", "URL\n\n# Done"), ("Done, @ada.", "Done, URL.")],
)
async def test_a_follow_up_mentions_whoever_asked_once(linear, app, thread, text, body):
    askers = [f"linear:{linear.owner['id']}", "web:someone"]
    await app.channel.send(post_to(thread, text, human_initiated=False, askers=askers))
    assert linear.posts[0]["body"] == body.replace("URL", linear.owner["url"])


async def test_a_reaction_shows_work_and_any_replica_removes_it(linear, start, app, root):
    await app.deliver(linear.comment_event(root))
    await app.channel.acknowledge(app.host.messages[0], True)
    assert [each["commentId"] for each in linear.reactions.values()] == [root["id"]]
    replica = await start(linear.app_settings)
    await replica.channel.acknowledge(app.host.messages[0], False)
    assert linear.reactions == {}


async def test_a_long_confirmation_leaves_out_the_id(linear, app, thread):
    brief = "Every weekday at 09:00 Berlin time, Wed 3 Mar to Thu 1 Apr, only if there is news"
    card = FollowUpCard("f7k2", thread, "Look", datetime.now(UTC), "pending", "", brief=brief)
    await app.channel.send(post_to(thread, "Will do.", confirms=[card]))
    assert linear.posts[0]["body"] == f"Will do.\n\n{brief}"
