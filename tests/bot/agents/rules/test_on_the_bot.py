"""The rule-based agent on the real bot, with a real database and a page on loopback."""

from datetime import timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback import Bot, Settings
from checkback.testing import Testbed
from checkback_channels.posts import Absent, Delivered
from checkback_channels.protocol import Channel
from checkback_channels.values import Destination, Message
from checkback_scheduler.model.clock import FrozenClock
from checkback_scheduler.model.ids import new_id
from tests.bot.agents.rules.chat import TUESDAY_AT_TEN


class Room(Channel):
    name = "room"
    shows_confirmations = True
    page = "Pending"

    async def start(self, host):
        self.host, self.posts = host, []

    async def destination(self, thread):
        return Destination("room")

    async def send(self, post):
        self.posts.append("\n".join([post.text, *(card.summary for card in post.confirms)]))
        return Delivered(post.id)

    async def reconcile(self, post):
        return Absent()

    async def serve(self, request):
        return web.Response(text=self.page)

    async def say(self, text):
        await self.host.receive(Message("room:1", "room:ada", text, new_id()))
        return await self.wait()

    async def wait(self, **duration):
        """What is posted once that much time has passed."""
        self.bot.clock.advance(timedelta(**duration))
        await self.worker.run_until_idle()
        posts, self.posts = self.posts, []
        return "\n".join(posts)


@pytest.fixture
async def room(sqlite_url):
    room, app = Room(), web.Application()
    app.router.add_get("/", room.serve)
    settings = Settings(
        database_url=sqlite_url,
        timezone="Europe/Berlin",
        fetch={"allowed_hosts": ["127.0.0.1"]},
    )
    room.bot = Bot(channels=[room], settings=settings, clock=FrozenClock(TUESDAY_AT_TEN))
    async with TestServer(app) as server:
        room.url = str(server.make_url("/"))
        room.worker = await room.bot._start(work=False)
        await room.bot.policy.update({"enabled": True, "allowed_destinations": ["room"]})
        yield room
        await room.bot.stop()


async def test_it_waits_then_checks_and_tells(room):
    confirmation = await room.say(f"wait 2 minutes, then check {room.url} and tell me")
    assert "Tue 2027-03-02 10:02 Europe/Berlin" in confirmation
    assert await room.wait(minutes=1) == ""
    room.page = "Deployed"
    assert await room.wait(minutes=1) == (
        f"I checked {room.url} (HTTP 200). It says:\n```\nDeployed\n```"
    )


async def test_a_reminder_is_asked_about_moved_and_posted(room):
    assert "03:00" in await room.say("remind me tomorrow at 3 to stretch")
    assert "Wed 2027-03-03 15:00" in await room.say("pm")
    assert "Wed 2027-03-03 17:00" in await room.say("move it to 5pm")
    assert await room.wait(hours=30) == ""
    assert await room.wait(hours=1) == "Reminder: stretch"


async def test_never_mind_leaves_nothing_to_post(room):
    await room.say("every weekday at 9 remind me to stretch for 3 days")
    assert await room.wait(hours=23) == "Reminder: stretch"
    assert await room.say("never mind") == "Cancelled: Reminder: stretch"
    assert await room.wait(days=1) == ""


async def test_an_hourly_check_posts_once_and_ends(room):
    await room.say(f"Check {room.url} every hour until it is issued")
    assert [await room.wait(hours=1) for _ in range(3)] == ["", "", ""]
    room.page = "Issued"
    assert (await room.wait(hours=1)).endswith("Issued\n```\nI've stopped checking.")
    assert await room.wait(hours=1) == ""


async def test_waiting_for_words_posts_only_when_they_appear(room):
    assert "I'll" in await room.say(f"tell me when {room.url} says ready")
    assert await room.wait(hours=1) == ""
    room.page = "Now ready"
    assert "Now ready" in await room.wait(hours=1)
    assert await room.wait(hours=1) == ""


async def test_a_reminder_beyond_the_limit_on_delays_comes_on_the_day(room):
    await room.say("remind me in 45 days to renew")
    assert await room.wait(days=30) == ""
    # The clocks go forward on the way, and it still comes at ten.
    assert await room.wait(days=14, hours=22, minutes=59) == ""
    assert await room.wait(minutes=1) == "Reminder: renew"


async def test_the_time_and_the_rhythm_are_said_once(room):
    reply = await room.say("remind me every weekday except Friday at 9 to post standup")
    assert (reply.count("every"), reply.count("Wed 2027-03-03")) == (1, 1)
    assert "Mon-Thu" in reply


async def test_months_are_months_and_a_snooze_counts_from_the_far_date(room):
    assert "Wed 2027-06-02 10:00" in await room.say("remind me in 3 months to renew")
    assert "Wed 2027-06-02 10:00" in await room.say("what reminders do I have?")
    assert "Wed 2027-06-02 11:00" in await room.say("snooze the renew reminder for 1 hour")


async def test_a_fortnightly_repeat_keeps_its_hour_across_a_clock_change(room):
    await room.say("remind me every 2 weeks on Wednesday at 14:00 to water")
    assert "Wed 2027-03-17 14:00" in await room.say("move it to March 17 at 14:00 from now on")
    assert (await room.wait(days=15, hours=4)).startswith("Reminder: water\n")
    assert (await room.wait(days=13, hours=23)).startswith("Reminder: water\n")


async def test_moving_one_run_of_a_repeat_leaves_the_others(room):
    await room.say("remind me every weekday at 11 to stretch")
    assert "`once`, or `always`" in await room.say("push it back 30 minutes")
    assert "Tue 2027-03-02 11:30" in await room.say("just this once")
    assert await room.wait(hours=1) == ""
    assert await room.wait(minutes=30) == "Reminder: stretch"
    assert await room.wait(hours=23, minutes=30) == "Reminder: stretch"
    assert await room.wait(minutes=30) == ""


async def test_never_mind_undoes_only_what_was_just_set(room):
    await room.say("remind me at noon to eat")
    await room.say("remind me at noon to edit __init__.py")
    assert await room.say("never mind") == "Cancelled: Reminder: edit `__init__.py`"
    assert "changed nothing" in await room.say("never mind")
    assert await room.wait(hours=2) == "Reminder: eat"


@pytest.mark.parametrize(("page", "posts"), [("Build passed", False), ("Build failed", True)])
async def test_a_check_can_speak_only_if_it_failed(room, page, posts):
    await room.say(f"check {room.url} in 5 minutes and only tell me if it failed")
    room.page = page
    assert bool(await room.wait(minutes=5)) == posts
    assert await room.wait(hours=2) == ""


@pytest.mark.parametrize("policy", [{"enabled": False}, {"allowed_destinations": ["web"]}])
async def test_where_it_may_not_come_back_it_says_who_can_change_that(room, policy):
    await room.bot.policy.update(policy)
    reply = await room.say("remind me in 5 minutes to stretch")
    assert "admin" in reply and "I'll" not in reply and "promise" not in reply
    assert await room.wait(minutes=5) == ""


@pytest.mark.parametrize("shown", [False, True])
async def test_the_reply_states_the_time_only_where_the_channel_does_not(shown):
    async with Testbed(in_memory=True) as bed:
        bed.channel.shows_confirmations = shown
        [post] = await bed.say("remind me in 10 minutes to stretch")
    assert ("Tue 2027-03-02 12:10 UTC" in post.text) != shown


@pytest.mark.parametrize(
    ("own", "named", "hour_in_utc"),
    [
        ("Europe/Berlin", "CST", None),
        ("America/Chicago", "CST", 21),
        ("Asia/Shanghai", "CST", 7),
        ("Europe/Berlin", "Mumbai time", 9),
    ],
)
async def test_a_zone_with_several_meanings_is_their_own_or_a_question(own, named, hour_in_utc):
    async with Testbed(timezone=own, in_memory=True) as bed:
        [post] = await bed.say(f"remind me on March 5 at 3pm {named} to call")
        hours = [item.due_at.hour for item in await bed.bot.follow_ups.list()]
    assert hours == ([hour_in_utc] if hour_in_utc else [])
    assert ("which time zone" in post.text) == (hour_in_utc is None)


async def test_snoozing_a_repeat_says_how_to_move_every_run(room):
    await room.say("remind me every weekday at 9 to post standup")
    answer = await room.say("snooze 30m")
    assert "09:30" in answer and "Only this run moved" in answer
    assert "every weekday at 10:00" in await room.say(answer.split("`")[-2])


async def test_twice_a_day_runs_at_the_times_that_were_given(room):
    await room.say("remind me twice a day to stretch!")
    await room.say("11am and 4:30pm")
    assert await room.wait(hours=1) == "Reminder: stretch!"
    assert await room.wait(hours=5) == ""
    assert await room.wait(minutes=30) == "Reminder: stretch!"
