"""A Slack channel against the fake."""

import json
import re
import uuid
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from aiohttp import web

from checkback_channels.posts import FollowUpCard, Post
from checkback_channels.slack.channel import SlackChannel
from tests.support.fake_slack.rules import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET

LISTED_ADMIN = "U0LISTED"
DUE = datetime(2027, 3, 2, 17, tzinfo=UTC)


def channel_for(slack, socket_mode=False):
    transport = {"app_token": APP_TOKEN} if socket_mode else {"signing_secret": SIGNING_SECRET}
    return SlackChannel(bot_token=BOT_TOKEN, api_url=slack.api_url, **transport)


@asynccontextmanager
async def serving(slack, app):
    """Serve an aiohttp application as the place where the fake delivers."""
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    slack.request_url = f"http://127.0.0.1:{runner.addresses[0][1]}/slack/events"
    try:
        yield
    finally:
        await runner.cleanup()


def thread_of(message):
    return SlackChannel.thread_id(message)


def post_to(message, text="The deploy is green.", **fields):
    fields = {"first_sent_at": datetime.now(UTC), **fields}
    return Post(str(uuid.uuid4()), thread_of(message), text, **fields)


def card_in(message, id="f7k2", status="pending", **fields):
    fields = {"instruction": "Check the deploy", "summary": "Tue 2 Mar 18:00 CET", **fields}
    return FollowUpCard(id, thread_of(message), due_at=DUE, status=status, **fields)


def shown(surface):
    return json.dumps(surface["blocks"], ensure_ascii=False)


def pings(post):
    """Everything in a post that Slack could turn into a notification."""
    everything = f"{post['text']} {shown(post)}".replace("\\n", " ")
    pattern = r"<@[^>]*>|<!(?!date\^|--|doctype)[^>]*>|(?<!\w)@(?:here|channel|everyone)\b"
    return set(re.findall(pattern, everything, re.IGNORECASE))


def texts(slack, root):
    return [answer["text"] for answer in slack.answers(root)]


async def only_follow_up(bed):
    [follow_up] = await bed.bot.follow_ups.list()
    return follow_up
