"""The one case that cannot be fenced: frozen between the last lease check and the request."""

from checkback import Agent, Bot, Settings
from checkback_channels.slack.channel import SlackChannel
from checkback_channels.values import Message
from tests.scheduler.rig import Pause, Rig
from tests.support.fake_slack import FakeSlack
from tests.support.fake_slack.rules import BOT_TOKEN, SIGNING_SECRET


async def greet(turn):
    return "Hello."


async def test_the_extra_post_is_deleted_from_slack(database_url):
    async with FakeSlack() as slack:
        channel = SlackChannel(BOT_TOKEN, SIGNING_SECRET, api_url=slack.api_url)
        send, frozen = channel.send, Pause()

        async def freeze_the_first(post):
            if not frozen.reached.is_set():
                await frozen()
            return await send(post)

        channel.send = freeze_the_first
        settings = Settings(database_url=database_url, worker={"send_timeout_seconds": 120})
        async with Bot([Agent(run=greet)], channels=[channel], settings=settings) as bot:
            root = slack.write("hello")
            thread, person = channel.thread_id(root), channel.person_id(root["user"])
            await bot.runtime.intake.receive(Message(thread, person, "hello", "1"))
            await frozen.reached.wait()
            rig = Rig(database_url)
            await rig.expire()
            await rig.close()
            await slack.until(lambda: slack.posts, seconds=60)
            frozen.over.set()
            await slack.until(lambda: slack.called("chat.delete"), seconds=60)

        first, _extra = slack.posts
        assert [answer["ts"] for answer in slack.answers(root)] == [first["ts"]]
