import json
import re

import jsonschema
import pytest
import yaml

from checkback_channels.slack.channel import SlackChannel
from checkback_channels.slack.manifest import AGENT_EVENT, manifest_yaml
from tests.channels.slack.support import card_in, channel_for, post_to, thread_of
from tests.support.fake_slack import rules
from tests.support.fake_slack.workspace import BOT_USER, CHANNEL, DANA, DM, GROUP_DM, PRIVATE
from tests.support.shared import ROOT, shared_data

SOURCE = "".join(p.read_text() for p in (ROOT / "channels/checkback_channels/slack").rglob("*.py"))
EVENT_SCOPES = {
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
    "message.mpim": "mpim:history",
    "reaction_added": "reactions:read",
}


def subscribed():
    return set(rules.manifest()["settings"]["event_subscriptions"]["bot_events"])


def test_the_manifest_in_the_repository_is_the_one_that_is_printed():
    assert (ROOT / "manifest.yml").read_text() == manifest_yaml()


@pytest.mark.parametrize("agent", [False, True])
@pytest.mark.parametrize("url", [None, "https://bot.example.com"])
def test_every_form_passes_slacks_schema(url, agent):
    schema = json.loads(shared_data("slack-manifest.schema.1.0.0.json").read_text())
    manifest = yaml.safe_load(manifest_yaml(url, agent))
    jsonschema.validate(manifest, schema)
    assert manifest["settings"]["socket_mode_enabled"] is (url is None)
    assert ("agent_view" in manifest["features"]) is agent


@pytest.mark.parametrize("path", ["", "/", "/slack/events", "/slack/events/"])
def test_the_http_form_sends_everything_to_one_route(path):
    urls = re.findall(r"url: (\S+)", manifest_yaml(f"https://example.com/bot{path}"))
    assert urls == ["https://example.com/bot/slack/events"] * 3


@pytest.mark.parametrize("url", ["", "example.com", "ftp://example.com", "https://a.example/?x=1"])
def test_a_bad_url_is_explained(url):
    with pytest.raises(ValueError, match="Write it as"):
        manifest_yaml(url)


def test_the_fakes_scopes_are_slacks():
    for path in shared_data("slack-methods").glob("*.json"):
        if path.stem in rules.SCOPES:
            scope = rules.SCOPES[path.stem]
            ours = {scope.format(kind=kind) for kind in rules.KINDS.values()} if scope else set()
            assert ours == set(json.loads(path.read_text())["scope"].get("bot", ())), path.stem


@pytest.mark.parametrize("transport", ["socket"])
async def test_the_manifest_asks_for_exactly_the_scopes_that_the_code_uses(slack, host, channel):
    for where in (CHANNEL, PRIVATE, GROUP_DM, DM):
        root = await slack.mention("hello", channel=where, files=[slack.upload("a.log", b"a")])
        await channel.fetch_file(thread_of(root), host.messages[-1].files[0], 10)
        thread, post = thread_of(root), post_to(root, confirms=[card_in(root)])
        await channel.acknowledge(host.messages[-1], True)
        await channel.destination(thread)
        await channel.catch_up(thread, {}, False)
        await channel.send(post)
        await channel.remove_extras(post, (await channel.send(post)).receipt)
        await channel.acknowledge(host.messages[-1], False)
    host.result = type(host.result)(False, "It is over.", card_in(root, status="done"))
    await slack.click(slack.top_level(DM)[-1], "Cancel")
    await slack.open_home()
    await channel.resolve("#deploys")
    await channel.find_people(thread, "Sam")
    assert await slack.command("status")

    in_source = re.findall(
        r'"((?:apps|auth|chat|conversations|reactions|users|views)\.[\w.]+)"', SOURCE
    )
    assert {method for method, _ in slack.calls} == set(in_source)
    assert host.problem is None
    for_events = {EVENT_SCOPES[event] for event in subscribed() & set(EVENT_SCOPES)}
    assert slack.scopes_used | for_events | {"commands"} == rules.manifest_scopes()


async def test_the_manifest_subscribes_to_exactly_the_events_that_the_code_uses(
    slack, host, channel
):
    text = f"<@{BOT_USER}> hello"
    root, private = slack.write("Anyone?"), slack.write("Anyone?", channel=PRIVATE)
    samples = {
        "message.channels": slack.write("Me.", thread_ts=root["ts"]),
        "message.groups": slack.write("Me.", channel=PRIVATE, thread_ts=private["ts"]),
        "reaction_added": slack.react(root, DANA)["event"],
        "app_mention": {**slack.write(text), "type": "app_mention"},
        "message.im": slack.write("hello", channel=DM, channel_type="im"),
        "message.mpim": slack.write(text, channel=GROUP_DM, channel_type="mpim"),
        "app_home_opened": {"type": "app_home_opened", "user": DANA, "tab": "home"},
        "tokens_revoked": {"type": "tokens_revoked", "tokens": {"bot": [BOT_USER]}},
        "app_uninstalled": {"type": "app_uninstalled"},
    }
    assert set(samples) == subscribed()
    for name, event in samples.items():
        before = (len(host.messages + host.overheard), len(slack.homes), host.problem)
        assert (await slack.deliver(slack.event(event)))[0] == 200
        after = (len(host.messages + host.overheard), len(slack.homes), host.problem)
        assert after != before, name

    router = SOURCE[SOURCE.index('match event.get("type")') :].split("\n\n")[0]
    handled = re.findall(r'(?:case|\|) "(\w+)"', router)
    assert set(handled) == {name.split(".")[0] for name in [*subscribed(), AGENT_EVENT]}


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"bot_token": "xoxb-1"}, "SLACK_APP_TOKEN for Socket Mode"),
        ({"bot_token": "xoxb-1", "signing_secret": " "}, "SLACK_SIGNING_SECRET"),
        ({"bot_token": "", "app_token": "xapp-1"}, "SLACK_BOT_TOKEN"),
        ({"bot_token": "xapp-1", "app_token": "xoxb-1"}, "starts with xoxb-"),
        ({"bot_token": "xoxb-1", "app_token": "xoxb-1"}, "starts with xapp-"),
        ({"bot_token": "xoxb-1", "app_token": "xapp-1", "api_url": "slack"}, "SLACK_API_URL"),
    ],
)
def test_bad_settings_name_the_fix(settings, fix):
    with pytest.raises(ValueError, match=fix):
        SlackChannel(**settings)


@pytest.mark.parametrize("path", ["/api", "/api/", "", "/"])
async def test_the_api_url_is_taken_as_people_write_it(slack, path):
    channel = SlackChannel(rules.BOT_TOKEN, app_token=rules.APP_TOKEN, api_url=slack.url + path)
    found = await channel.diagnose()
    await channel.stop()
    assert [diagnosis.ok for diagnosis in found] == [True, True, True]


async def test_the_doctor_names_missing_scopes_and_bad_tokens(slack):
    slack.scopes.remove("reactions:write")
    slack.fail("apps.connections.open", "invalid_auth")
    channel = channel_for(slack, socket_mode=True)
    token, scopes, socket = await channel.diagnose()
    await channel.stop()
    assert token.ok and not scopes.ok and not socket.ok
    assert scopes.detail == "missing reactions:write" and "SLACK_APP_TOKEN" in socket.fix


async def test_the_doctor_reports_that_socket_mode_is_off(slack):
    slack.socket_mode_on = False
    channel = channel_for(slack, socket_mode=True)
    *_, socket = await channel.diagnose()
    await channel.stop()
    assert not socket.ok and "switched off" in socket.detail and "Turn it on" in socket.fix
