import json
import time

import pytest

from tests.support.fake_linear import Fault


async def test_a_mention_becomes_a_message_in_its_own_thread(linear, app, root, thread):
    await app.deliver(linear.comment_event(root))
    [message] = app.host.messages
    assert (message.thread, message.text) == (thread, "is this still blocked?")
    assert (message.person, message.name) == (f"linear:{linear.owner['id']}", "Ada")


async def test_a_mention_in_a_reply_belongs_to_the_root(linear, app, issue, root, thread):
    await app.deliver(linear.comment_event(linear.comment(issue, "@checkback stop", root)))
    assert [(each.thread, each.text) for each in app.host.messages] == [(thread, "stop")]


@pytest.mark.parametrize("signature", [None, "", "0" * 64, "é" * 64])
async def test_a_wrong_signature_is_refused(linear, app, root, signature):
    headers = {} if signature is None else {"Linear-Signature": signature}
    assert await linear.deliver(app.url, linear.comment_event(root), headers) == 401
    assert app.host.messages == []


async def test_a_body_changed_after_signing_is_refused(linear, app, root):
    body = json.dumps(linear.comment_event(root)).encode()
    assert await linear.deliver(app.url, body + b" ", linear.sign(body)) == 401


@pytest.mark.parametrize(("hours", "status"), [(7.1, 200), (8.1, 401), (-1, 401)])
async def test_late_retries_pass_and_older_events_do_not(linear, app, root, hours, status):
    event = {**linear.comment_event(root), "webhookTimestamp": (time.time() - hours * 3600) * 1000}
    assert await linear.deliver(app.url, event) == status
    assert len(app.host.messages) == (status == 200)


@pytest.mark.parametrize("body", [b"", b"[]", b"{}", b"\xff", b'{"webhookTimestamp": "now"}'])
async def test_a_signed_body_that_is_no_event_is_a_bad_request(linear, app, body):
    assert await linear.deliver(app.url, body) == 400


async def test_a_comment_event_without_its_comment_is_a_bad_request(linear, app, root):
    assert await linear.deliver(app.url, {**linear.comment_event(root), "data": {}}) == 400


async def test_a_retry_under_a_new_delivery_id_is_one_message(linear, app, root):
    await app.deliver(linear.comment_event(root), linear.comment_event(root))
    assert len(app.host.messages) == 1


async def test_an_event_that_was_not_stored_gets_no_200(linear, app, root):
    app.host.away = True
    assert await linear.deliver(app.url, linear.comment_event(root)) == 503


async def test_a_mention_is_sent_again_if_the_app_cannot_learn_its_name(linear, start, root):
    linear.fail("viewer", Fault.bad_gateway(), times=2)
    app = await start(linear.app_settings)
    assert await linear.deliver(app.url, linear.comment_event(root)) == 503
    await app.deliver(linear.comment_event(root))
    assert len(app.host.messages) == 1


async def test_other_events_get_a_200_and_nothing_else(linear, app, issue, root):
    other_app = linear.user("robot", app=True, email="robot@oauthapp.linear.app")
    event, calls = linear.comment_event(root), list(linear.calls)
    await app.deliver(
        {**event, "type": "Issue", "data": {}},
        {**event, "type": ["odd"]},
        {**event, "actor": {"id": "1", "name": "Zapier", "type": "OauthClient"}},
        linear.comment_event(root, "update"),
        linear.comment_event(root, "remove"),
        linear.comment_event(root, botActor="github"),
        linear.comment_event(root, externalUserId="outsider"),
        linear.comment_event(root, userId=None, user=None),
        linear.comment_event(linear.comment(None, "@checkback on a project update")),
        linear.comment_event(linear.comment(issue, "no mention", root)),
        linear.comment_event(linear.comment(issue, "@checkback hi", user=linear.app)),
        linear.comment_event(linear.comment(issue, "@checkback hi", user=other_app)),
    )
    assert (app.host.messages, linear.calls) == ([], calls)


async def test_with_a_personal_key_the_owner_is_heard_and_the_bot_is_not(linear, start, issue):
    bot = await start(linear.key_settings, mention_name="@Helper")
    own = linear.comment(issue, "Write @helper to reach me")
    bot.host.posts.add(own["id"])
    to_owner = linear.comment(issue, "@ada lunch?", user=linear.user("bob"))
    asked = linear.comment(issue, "@helper list")
    await bot.deliver(*map(linear.comment_event, (own, to_owner, asked)))
    assert [message.text for message in bot.host.messages] == ["list"]


async def test_with_a_personal_key_sessions_are_ignored(linear, personal, root):
    await personal.deliver(linear.created_event(linear.session(root)))
    assert personal.host.messages == []
    await personal.deliver(linear.comment_event(root))
    assert len(personal.host.messages) == 1
