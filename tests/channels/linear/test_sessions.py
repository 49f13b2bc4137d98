import uuid

import pytest

from checkback_channels.controls import ControlResult
from checkback_channels.linear import sessions
from checkback_channels.posts import Delivered, Post, Unknown
from tests.support.fake_linear import Fault


def reply(message, text="Still blocked."):
    return Post(str(uuid.uuid4()), message.thread, text, reply_to=message.data)


def in_root(linear, issue):
    mention = linear.comment(issue, "@checkback have a look")
    return mention, mention, linear.session(mention)


def in_reply(linear, issue):
    root = linear.comment(issue, "@checkback an earlier question")
    linear.comment(issue, "@checkback another", root)
    mention = linear.comment(issue, "@checkback have a look", root)
    linear.comment(issue, "@checkback a later one", root)
    return root, mention, linear.session(mention)


def in_another_thread(linear, issue):
    root = linear.comment(issue, "Any news?")
    mention = linear.comment(issue, "@checkback have a look", root)
    return root, mention, linear.delegate(issue, sourceComment=mention)


@pytest.mark.parametrize("order", [1, -1], ids=["comment first", "session first"])
@pytest.mark.parametrize("mentioned", [in_root, in_reply, in_another_thread])
async def test_one_mention_is_one_message_in_either_order(linear, app, issue, mentioned, order):
    root, mention, session = mentioned(linear, issue)
    events = [linear.comment_event(mention), linear.created_event(session)][::order]
    await app.deliver(*events, *events)
    [message] = app.host.messages
    assert (message.thread, message.text) == (linear.thread(root), "have a look")
    assert isinstance(await app.channel.send(reply(message)), Delivered)
    assert linear.activity_types(session) == ["thought", "response"]
    assert len(linear.posts) == 1


async def test_a_session_whose_event_comes_after_the_answer_stays_complete(linear, app, root):
    session = linear.session(root)
    await app.deliver(linear.comment_event(root))
    await app.channel.send(reply(app.host.messages[0]))
    await app.deliver(linear.created_event(session))
    assert linear.activity_types(session) == ["response"]


async def test_a_session_opened_after_the_answer_is_ended_once(linear, app, root):
    await app.deliver(linear.comment_event(root))
    await app.channel.send(reply(app.host.messages[0]))
    session = linear.session(root)
    await app.deliver(linear.created_event(session), linear.created_event(session))
    assert linear.posts_under(root) == ["Still blocked.", "Answered in the thread."]
    assert session["status"] == "complete"


async def test_a_retried_comment_does_not_become_a_response_too(linear, start, app, root):
    await app.deliver(linear.comment_event(root))
    post = reply(app.host.messages[0])
    linear.fail("commentCreate", Fault.drop())
    assert isinstance(await app.channel.send(post), Unknown)
    await app.deliver(linear.created_event(linear.session(root)))
    replica = await start(linear.app_settings, app.host)
    assert isinstance(await replica.channel.send(post), Delivered)
    assert linear.posts_under(root).count("Still blocked.") == 1


async def test_a_response_is_found_by_reconciling_and_never_repeated(linear, app, root):
    await app.deliver(linear.created_event(linear.session(root)))
    post = reply(app.host.messages[0])
    linear.fail("agentActivityCreate", Fault.drop())
    assert isinstance(await app.channel.send(post), Unknown)
    assert await app.channel.reconcile(post) == await app.channel.send(post) == Delivered(post.id)
    assert len(linear.posts) == 1


async def test_a_reply_to_a_vanished_session_becomes_a_comment(linear, app, root):
    await app.deliver(linear.created_event(linear.session(root)))
    linear.sessions.clear()
    await app.channel.send(reply(app.host.messages[0]))
    assert linear.posts_under(root) == ["Still blocked."]


async def test_a_follow_up_in_a_session_is_a_comment(linear, app, root, thread):
    session = linear.session(root)
    await app.deliver(linear.created_event(session))
    await app.channel.send(Post(str(uuid.uuid4()), thread, "News.", human_initiated=False))
    assert (linear.posts_under(root), linear.activity_types(session)) == (["News."], ["thought"])


async def test_a_slow_first_activity_does_not_hold_up_the_message(linear, app, root, monkeypatch):
    monkeypatch.setattr(sessions, "PATIENCE", 0.05)
    linear.fail("agentActivityCreate", Fault.hang(applied=False))
    session = linear.session(root)
    await app.deliver(linear.created_event(session))
    monkeypatch.undo()
    await app.channel.acknowledge(app.host.messages[0], True)
    assert linear.activity_types(session) == ["thought"]


async def test_a_delegation_takes_the_issue_as_the_request(linear, app, issue):
    session = linear.delegate(issue)
    await app.deliver(linear.created_event(session), linear.created_event(session))
    [message] = app.host.messages
    assert message.thread == linear.thread(session["comment"])
    assert message.text.endswith("ENG-1: Checkout fails\n\nCards are declined.")


async def test_a_session_with_no_comment_is_its_own_thread(linear, app, issue):
    session = linear.delegate(issue, comment=None)
    await app.deliver(linear.created_event(session))
    thread = app.host.messages[0].thread
    assert "ENG-1" in (await app.channel.catch_up(thread, {}, True)).about
    await app.channel.send(Post(str(uuid.uuid4()), thread, "News.", human_initiated=False))
    assert linear.activity_types(session) == ["thought", "response"]


async def test_a_session_with_no_person_behind_it_is_declined(linear, app, issue):
    session = linear.delegate(issue, creator=None)
    await app.deliver(linear.created_event(session), linear.created_event(session))
    assert (app.host.messages, linear.activity_types(session)) == ([], ["response"])


async def test_a_session_with_no_issue_is_told_that_it_works_on_issues(linear, app, root):
    session = linear.session(root)
    again = linear.prompted_event(session, linear.comment(root["issue"], "Please?", root))
    for event in (linear.created_event(session), again):
        event["agentSession"].update(issue=None, issueId=None)
        await app.deliver(event, event)
    assert (app.host.messages, linear.activity_types(session)) == ([], ["response"] * 2)
    assert all("only on issues" in post["body"] for post in linear.posts)


async def test_a_reply_that_cannot_be_found_is_read_from_the_prompt_context(linear, app, issue):
    root = linear.comment(issue, "Any news?")
    mention = linear.comment(issue, "@checkback is a < b?", root)
    event = linear.created_event(linear.session(mention))
    linear.delete(mention)
    await app.deliver(event)
    assert [message.text for message in app.host.messages] == ["is a < b?"]


async def test_a_mention_in_a_reply_is_sent_again_if_linear_is_down(linear, app, issue):
    *_, session = in_reply(linear, issue)
    linear.fail("comment", Fault.bad_gateway())
    assert await linear.deliver(app.url, linear.created_event(session)) == 503
    assert app.host.messages == []


@pytest.mark.parametrize("order", [1, -1], ids=["comment first", "prompt first"])
@pytest.mark.parametrize("mentioned", [in_root, in_another_thread])
async def test_a_later_prompt_is_one_message_from_its_author(linear, app, issue, mentioned, order):
    root, _, session = mentioned(linear, issue)
    await app.deliver(linear.created_event(session))
    prompt = linear.comment(issue, "@checkback and now?", session["comment"], linear.user("bob"))
    events = [linear.comment_event(prompt), linear.prompted_event(session, prompt)]
    await app.deliver(*events[::order])
    _, message = app.host.messages
    assert (message.thread, message.name, message.text) == (linear.thread(root), "Bob", "and now?")


async def test_a_prompt_finds_its_thread_after_the_notes_are_pruned(linear, app, issue):
    root, _, session = in_another_thread(linear, issue)
    prompt = linear.comment(issue, "and now?", session["comment"])
    await app.deliver(linear.prompted_event(session, prompt))
    assert app.host.messages[0].thread == linear.thread(root)


async def test_the_stop_signal_is_a_control_even_while_the_api_is_down(linear, app, root, thread):
    event = linear.prompted_event(linear.session(root), signal="stop")
    linear.chaos = lambda field: Fault.bad_gateway()
    await app.deliver(event)
    [(actor, stop)] = app.host.controls
    assert (actor.name, stop.thread, stop.once) == ("Ada", thread, event["agentActivity"]["id"])
    assert app.host.messages == []


async def test_a_request_that_arrives_after_its_stop_starts_nothing(linear, app, issue, root):
    session = linear.session(root)
    late = [linear.created_event(session), linear.comment_event(root)]
    await app.deliver(linear.prompted_event(session, signal="stop"), *late)
    assert (app.host.messages, linear.activities) == ([], {})
    await app.deliver(linear.prompted_event(session, linear.comment(issue, "go on", root)))
    assert [message.text for message in app.host.messages] == ["go on"]


async def test_a_stop_that_is_refused_says_why(linear, app, root):
    app.host.result = ControlResult(False, "Not allowed.")
    await app.deliver(linear.prompted_event(linear.session(root), signal="stop"))
    assert linear.posts_under(root) == ["Not allowed."]
