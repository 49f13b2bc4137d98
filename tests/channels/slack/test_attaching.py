import asyncio
import json

import pytest
from aiohttp import web
from slack_bolt import App, BoltRequest
from slack_bolt.async_app import AsyncApp
from slack_sdk import WebClient
from slack_sdk.web.async_client import AsyncWebClient

from checkback_channels.posts import Unknown
from checkback_channels.slack.channel import SlackChannel
from tests.channels.slack.support import card_in, post_to, serving, thread_of
from tests.support.channels import started
from tests.support.fake_slack import Fault
from tests.support.fake_slack.rules import BOT_TOKEN, SIGNING_SECRET
from tests.support.fake_slack.workspace import BOT_ID, BOT_USER, CHANNEL, DANA, DM


class TheirApp:
    """Someone's Bolt app, asynchronous or not, that notes what its listeners hear."""

    def __init__(self, app):
        self.app = app
        self.heard = []

    def listen(self, register):
        def listener(ack, payload):
            self.heard.append(payload)
            return ack()

        async def async_listener(ack, payload):
            await listener(ack, payload)

        register(async_listener if isinstance(self.app, AsyncApp) else listener)

    def web_app(self):
        if isinstance(self.app, AsyncApp):
            return self.app.web_app()

        async def dispatch(request):
            parsed = BoltRequest(body=await request.text(), headers=dict(request.headers))
            response = await asyncio.to_thread(self.app.dispatch, parsed)
            return web.Response(status=response.status, text=response.body)

        app = web.Application()
        app.router.add_post("/slack/events", dispatch)
        return app


@pytest.fixture(params=["AsyncApp", "App"])
async def theirs(request, slack):
    options = {"signing_secret": SIGNING_SECRET, "process_before_response": True}
    if request.param == "AsyncApp":
        app = AsyncApp(client=AsyncWebClient(BOT_TOKEN, slack.api_url), **options)
    else:
        app = await asyncio.to_thread(App, client=WebClient(BOT_TOKEN, slack.api_url), **options)
    theirs = TheirApp(app)
    async with serving(slack, theirs.web_app()):
        yield theirs


async def test_handles_divides_the_mentions(slack, host, theirs):
    theirs.listen(theirs.app.event("app_mention"))
    channel = SlackChannel.attached_to(theirs.app, handles=lambda event: "remind" in event["text"])
    async with started(channel, host):
        await slack.mention("remind me")
        await slack.mention("deploy")
    assert [message.text for message in host.messages] == ["remind me"]
    assert [event["text"] for event in theirs.heard] == [f"<@{BOT_USER}> deploy"]


async def test_without_handles_it_gets_only_what_the_apps_listeners_leave(slack, host, theirs):
    async with started(SlackChannel.attached_to(theirs.app), host):
        theirs.listen(theirs.app.message("weather"))
        await slack.dm("weather please")
        await slack.dm("remind me")
        await slack.mention("and me")
    assert [message.text for message in host.messages] == ["remind me", "and me"]
    assert [event["text"] for event in theirs.heard] == ["weather please"]


async def test_the_app_keeps_its_messages_buttons_commands_and_home(slack, host, theirs):
    app = theirs.app
    channel = SlackChannel.attached_to(app, handles=lambda _: True)
    for register in (app.event("message"), app.event("app_home_opened"), app.command("/deploy")):
        theirs.listen(register)
    theirs.listen(app.action("approve"))
    button = {"type": "button", "action_id": "approve", "text": {"text": "Approve"}}
    async with started(channel, host):
        await slack.deliver(slack.event(slack.write(f"<@{BOT_USER}> hi", channel_type="channel")))
        await slack.open_home()
        await slack.command("now", command="/deploy")
        await slack.click(slack.write("Ship?", blocks=[{"accessory": button}]), "Approve")
    assert (len(theirs.heard), host.messages, host.controls, slack.homes) == (4, [], [], {})
    assert channel.webhooks() == {} and slack.called("apps.connections.open") == []


async def test_its_own_buttons_command_and_requested_home_work(slack, host, theirs):
    channel = SlackChannel.attached_to(theirs.app, handles=lambda _: False, app_home=True)
    root = slack.write("root")
    async with started(channel, host):
        await channel.send(post_to(root, confirms=[card_in(root)]))
        await slack.click(slack.answers(root)[0], "Cancel")
        assert "Follow-ups are *on*" in await slack.command("status")
        assert "Your follow-ups" in json.dumps(await slack.open_home())
    assert [control.action for _, control in host.controls] == ["cancel"]


@pytest.mark.parametrize("handles", [None, lambda _: True])
async def test_an_event_is_not_acknowledged_until_it_is_committed(slack, host, theirs, handles):
    theirs.app.listener_runner.process_before_response = False
    channel, payload = SlackChannel.attached_to(theirs.app, handles), slack.mention_event("keep me")
    assert (await slack.deliver(payload))[0] == 503
    async with started(channel, host):
        host.away = True
        assert (await slack.deliver(payload, retry=1))[0] == 503
        host.away = False
        assert (await slack.deliver(payload, retry=2))[0] == 200
    assert len(host.messages) == 1


async def test_the_apps_retries_are_neither_used_nor_changed(slack, host, theirs):
    slack.fail("chat.postMessage", Fault(accept=True, drop=True))
    async with started(SlackChannel.attached_to(theirs.app), host) as channel:
        assert isinstance(await channel.send(post_to(slack.write("root"))), Unknown)
    assert len(slack.posts) == 1 and theirs.app.client.retry_handlers


async def test_what_the_app_said_itself_is_read_as_context(slack, channel):
    root = slack.write("deploy")
    slack.write("Deploy 42 started", BOT_USER, thread_ts=root["ts"], bot_id=BOT_ID)
    found = await channel.catch_up(thread_of(root), {}, False)
    assert [remark.text for remark in found.remarks] == ["deploy", "Deploy 42 started"]


async def test_ids_for_a_listeners_event_or_post(slack):
    client = AsyncWebClient(BOT_TOKEN, slack.api_url)
    root = await client.chat_postMessage(channel=CHANNEL, text="Deploying")
    reply = await client.chat_postMessage(channel=CHANNEL, text="Half", thread_ts=root["ts"])
    event = {"channel": CHANNEL, "ts": "9.000009", "thread_ts": root["ts"]}
    threads = {SlackChannel.thread_id(each) for each in (root, reply, event)}
    assert threads == {f"slack:{CHANNEL}:{root['ts']}"}
    assert SlackChannel.thread_id({"channel": DM, "ts": "1.000001"}) == f"slack:{DM}"
    assert SlackChannel.person_id(DANA) == f"slack:{DANA}"


def test_an_app_for_many_workspaces_or_an_async_predicate_is_refused():
    async def anything(event): ...

    with pytest.raises(ValueError, match="one-workspace"):
        SlackChannel.attached_to(AsyncApp(signing_secret="s", authorize=anything))
    with pytest.raises(ValueError, match="plain function"):
        SlackChannel.attached_to(AsyncApp(signing_secret="s", token=BOT_TOKEN), anything)
