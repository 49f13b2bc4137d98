import asyncio
import json
import time

import aiohttp
import pytest

from checkback_channels.controls import Rules
from checkback_channels.slack.inbound import events
from tests.channels.slack.support import thread_of
from tests.support.fake_slack import Fault, rate_limit
from tests.support.fake_slack.rules import signed
from tests.support.fake_slack.workspace import (
    BOT_USER,
    CHANNEL,
    DANA,
    DM,
    GROUP_DM,
    GUEST,
    OUTSIDER,
    PRIVATE,
    SAM,
    SHARED,
)
from tests.support.shared import shared_data

pytestmark = pytest.mark.usefixtures("channel")
both_transports = pytest.mark.parametrize("transport", ["http", "socket"])


def recorded(name):
    return json.loads((shared_data("slack-recorded") / f"{name}.json").read_text())


@both_transports
@pytest.mark.parametrize("where", [CHANNEL, PRIVATE, GROUP_DM])
async def test_a_mention_starts_a_thread_under_itself(slack, host, where):
    mention = await slack.mention("check the deploy", channel=where)
    [message] = host.messages
    assert message.thread == f"slack:{where}:{mention['ts']}"
    assert (message.person, message.name) == (f"slack:{DANA}", "Dana")
    assert (message.text, message.timezone) == ("check the deploy", "Europe/Berlin")
    assert not message.private and not message.guest


async def test_a_mention_in_a_reply_belongs_to_the_root(slack, host):
    root = slack.write("Deploying now", SAM)
    await slack.mention("watch this", thread_ts=root["ts"])
    assert host.messages[0].thread == thread_of(root)


async def test_a_dms_top_level_is_one_conversation_and_its_threads_are_their_own(slack, host):
    first = await slack.dm("one")
    await slack.dm("two")
    await slack.dm("three", thread_ts=first["ts"])
    threads = [message.thread for message in host.messages]
    assert threads == [f"slack:{DM}", f"slack:{DM}", f"slack:{DM}:{first['ts']}"]
    assert all(message.private for message in host.messages)


@both_transports
async def test_one_message_is_one_however_it_arrives(slack, host):
    payload = slack.mention_event("once")
    event = payload["event"]
    await asyncio.gather(
        slack.deliver(payload),
        slack.deliver(payload, retry=1),
        slack.deliver(slack.event({**event, "type": "message", "channel_type": "channel"})),
    )
    await slack.deliver(slack.event({**event, "text": event["text"] + "!", "edited": {"ts": "1"}}))
    await slack.deliver(slack.event({**event, "ts": slack.next_ts()}))
    assert [message.text for message in host.messages] == ["once"]


async def test_a_retry_is_handled_when_the_first_delivery_was_lost(slack, host):
    await slack.deliver(slack.mention_event("late"), retry=3)
    assert [message.text for message in host.messages] == ["late"]


async def test_editing_a_mention_from_last_month_starts_nothing(slack, host):
    await slack.mention("old", ts=f"{time.time() - 30 * 86400:.6f}", edited={"user": DANA})
    assert host.messages == []


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "B0ALERTS"},
        {"bot_id": "B0ALERTS", "user": None},
        {"user": BOT_USER},
        {"user": "USLACKBOT"},
        {"subtype": "bot_message"},
        {"subtype": "message_changed"},
        {"subtype": "message_deleted"},
        {"subtype": "channel_join"},
    ],
)
async def test_bots_and_housekeeping_get_a_200_and_start_nothing(slack, host, fields):
    await slack.mention("hello", **fields)
    await slack.dm("hello", **fields)
    assert host.messages == []


@pytest.mark.parametrize("subtype", ["file_share", "thread_broadcast", "me_message"])
async def test_subtypes_that_people_write_are_heard(slack, host, subtype):
    await slack.dm("look", subtype=subtype, files=[{"name": "log.txt"}])
    assert host.messages[0].text == "look\n[file] log.txt"


async def test_a_group_dm_needs_a_mention(slack, host):
    for text in ("just us", f"<@{BOT_USER}> and you"):
        await slack.deliver(slack.event(slack.write(text, channel=GROUP_DM, channel_type="mpim")))
    assert [message.text for message in host.messages] == ["and you"]


async def test_markup_becomes_plain_text(slack, host):
    await slack.mention(
        f"ask <@{SAM}> in <#{CHANNEL}> or <#{PRIVATE}> if a &lt; b &amp;&amp; c, see "
        "<http://127.0.0.1:9000/deploy?a=1&amp;b=2>, <https://example.com|example.com>, "
        "<https://example.com/x|the log>, <mailto:a@example.com|a@example.com> <!here>"
    )
    assert host.messages[0].text == (
        f"ask @Sam Lee in #deploys or #{PRIVATE} if a < b && c, see "
        "http://127.0.0.1:9000/deploy?a=1&b=2, https://example.com, "
        "the log (https://example.com/x), a@example.com @here"
    )


async def test_a_name_that_slack_linked_by_itself_stays_as_it_was_typed(slack, host):
    await slack.mention("edit <http://main.py|main.py>, see <https://example.com/spec|spec>")
    assert host.messages[0].text == "edit main.py, see spec (https://example.com/spec)"


async def test_an_event_is_not_acknowledged_until_it_is_committed(slack, host):
    host.away, payload = True, slack.mention_event("keep me")
    assert (await slack.deliver(payload))[0] == 503
    host.away = False
    assert (await slack.deliver(payload, retry=1))[0] == 200
    assert len(host.messages) == 1


async def test_an_event_is_committed_while_slacks_api_hangs(slack, host, monkeypatch):
    monkeypatch.setattr(events, "SECONDS_FOR_NAMES", 0.05)
    slack.choose_fault = lambda *_: Fault(hang=True)
    await slack.mention(f"tell <@{SAM}>")
    assert host.messages[0].text == f"tell @{SAM}"


@pytest.mark.parametrize("lookups_work", [True, False])
async def test_other_organisations_start_turns_only_if_policy_allows(slack, host, lookups_work):
    if not lookups_work:
        slack.fail("users.info", rate_limit(60))
    await slack.mention("from outside", OUTSIDER, SHARED)
    await slack.mention("from inside", DANA, SHARED)
    assert [whisper["user"] for whisper in slack.whispers] == [OUTSIDER]
    host.rules = Rules(allow_external_people=True)
    await slack.mention("allowed", OUTSIDER, SHARED)
    assert [message.text for message in host.messages] == ["from inside", "allowed"]
    assert host.messages[1].guest


async def test_a_guest_is_heard_as_a_guest(slack, host):
    await slack.mention("stop", GUEST)
    assert host.messages[0].guest


async def test_a_revoked_token_is_reported_but_a_revoked_user_token_is_not(slack, host):
    await slack.deliver(slack.event({"type": "tokens_revoked", "tokens": {"oauth": [DANA]}}))
    assert host.problem is None
    await slack.deliver(slack.event({"type": "tokens_revoked", "tokens": {"bot": [BOT_USER]}}))
    assert "revoked" in host.problem


async def test_the_url_handshake_and_unknown_events_get_a_200(slack):
    handshake = {"type": "url_verification", "challenge": "abc"}
    assert await slack.deliver(handshake) == (200, {"challenge": "abc"})
    assert await slack.deliver({"type": "app_rate_limited"}) == (200, None)
    assert await slack.deliver(slack.event({"type": "reaction_added"})) == (200, None)


@pytest.mark.parametrize("forgery", [{"secret": "wrong"}, {"at": 1_700_000_000}])
async def test_a_wrong_or_old_signature_is_refused(slack, host, forgery):
    body, headers = signed(slack.mention_event("forged"), **forgery)
    async with aiohttp.request("POST", slack.request_url, data=body, headers=headers) as response:
        assert response.status == 401
        assert (await response.json())["error"]["code"] == "bad_signature"
    assert host.messages == []


@pytest.mark.parametrize(
    "body",
    [
        "{not json",
        "[1]",
        '{"type": "event_callback"}',
        '{"type": "event_callback", "event": 7}',
        '{"type": "event_callback", "event": {"type": "app_mention", "user": "U1"}}',
        '{"type": "block_actions", "actions": 3}',
    ],
)
async def test_a_malformed_body_gets_a_400(slack, host, body):
    status, answer = await slack.deliver(body)
    assert (status, answer["error"]["code"], host.messages) == (400, "bad_request", [])


@both_transports
async def test_a_recorded_thread_is_one_message(slack, host):
    for payload in recorded("thread-sequence"):
        assert (await slack.deliver(payload))[0] == 200
    assert [(m.thread, m.text) for m in host.messages] == [
        (f"slack:{CHANNEL}:1766458026.240809", "1")
    ]


async def test_every_other_recorded_payload_is_acknowledged(slack, host):
    slack.add_conversation("C00FAKECHAN2", "releases")
    names = "actions-reactions-slack channel-mention-slack dm-slack dm-slack-direct"
    for name in [*names.split(), "slash-commands-slack"]:
        for payload in recorded(name).values():
            if isinstance(payload, dict) and {"type", "command"} & set(payload):
                payload = {**payload, "response_url": f"{slack.url}/response"}
                assert (await slack.deliver(payload))[0] == 200
    assert [message.text for message in host.messages] == [
        "Test",
        "Can you see the name of this channel: #releases?",
        "Hey",
        "Hey!",
        "hello hello",
        "cool!!",
    ]
