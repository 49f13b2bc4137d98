"""`urgent`, and what quiet hours do to watches and to posts that were delayed."""

import json
from datetime import UTC, datetime

import pytest

from checkback import Bot, Settings
from checkback.channels import RetryLater
from checkback.testing import Testbed
from tests.bot.watches.support import Bed

EVENING = datetime(2027, 3, 2, 18, tzinfo=UTC)
NIGHT = {"quiet_hours": "22:00-07:00"}
LOOK = {"instruction": "Look.", "delay_minutes": 9 * 60}


@pytest.fixture
async def bed(database_url):
    async with Bed(start=EVENING, policy=NIGHT, database_url=database_url) as bed:
        yield bed


def times(posts):
    return [f"{post.created_at:%H:%M}" for post in posts]


async def test_on_call_at_three_is_told_at_three_and_anyone_else_at_seven(bed, site):
    await bed.watch(thread="web:on-call", url=site.url, contains="down", urgent=True)
    await bed.watch(thread="web:asleep", url=site.url, contains="down", every_minutes=1)
    urgent, calm = (post.confirms[0] for post in bed.posts)
    assert urgent.brief.endswith(", even in quiet hours")
    assert calm.brief.endswith(", news after 22:00 waits until 07:00")
    assert calm.summary.endswith(calm.condition)
    bed.clock.advance(datetime(2027, 3, 3, 3, tzinfo=UTC) - EVENING)
    site.text = "Down"
    posts = await bed.advance(hours=5)
    assert list(zip((p.thread for p in posts), times(posts), strict=True)) == [
        ("web:on-call", "03:00"),
        ("web:asleep", "07:00"),
    ]


async def test_a_watch_that_ends_before_the_night_says_nothing_of_it(bed):
    assert "07:00" not in (await bed.watch(event="deploy", until="3h"))["waits"]


async def test_new_quiet_hours_change_what_a_watch_says(bed):
    await bed.watch(event="deploy")
    await bed.say("quiet 23:00-06:00")
    assert "news after 23:00 waits until 06:00" in (await bed.say("list"))[0].text
    await bed.say("quiet off")
    assert "waits until" not in (await bed.say("list"))[0].text


async def test_an_urgent_follow_up_says_so_and_can_hand_that_on(bed):
    async def again(turn):
        bed.agent.on_wake = None
        assert (
            await turn.call("schedule_follow_up", LOOK | {"delay_minutes": 5, "urgent": True})
        ).ok

    await bed.call("schedule_follow_up", urgent=True, **LOOK)
    assert bed.posts[0].confirms[0].summary == "Wed 2027-03-03 03:00 UTC, even in quiet hours"
    bed.agent.on_wake = again
    assert times(await bed.advance(days=1)) == ["03:00", "03:05"]


async def test_no_other_turn_can_make_one_urgent(bed):
    calls = []

    async def try_it(turn):
        assert "urgent" not in turn.tools["watch"].parameters["properties"]
        calls.append(await turn.call("schedule_follow_up", LOOK | {"urgent": True}))
        calls.append(await turn.call("watch", {"instruction": "x", "event": "deploy", "urgent": 1}))

    bed.agent.on_wake = try_it
    await bed.call("schedule_follow_up", instruction="Look.", delay_minutes=5)
    own = {"thread": "web:test", "person": "web:tester", "respect_quiet_hours": False}
    await bed.bot.follow_ups.add("From code.", delay_minutes=10, **own)
    await bed.bot.notify("web:test", "Make it urgent!")
    await bed.wait(minutes=11)
    assert len(calls) == 6 and all("Only the asker's own message" in c.result for c in calls)


async def test_one_persons_urgency_is_not_anothers(bed):
    async def for_dana(turn):
        wanted = LOOK | {"urgent": True, "asked_by": "web:dana"}
        assert not (await turn.call("schedule_follow_up", wanted)).ok
        return bed.agent.calls.append(None)

    for person, urgent in (("web:dana", False), ("web:sam", True)):
        asked = {"instruction": person, "delay_minutes": 5, "urgent": urgent}
        await bed.say(json.dumps(["schedule_follow_up", asked]), person=person)
    bed.agent.on_wake = for_dana
    await bed.wait(minutes=5)
    assert bed.agent.calls[-1] is None


class Outage:
    """Keeps the channel from posting until it is `over`."""

    def __init__(self, bed):
        self.over, self.sent_at, send = False, [], bed.channel.send

        async def maybe(post):
            if not self.over:
                return RetryLater("down", 1800)
            self.sent_at.append(f"{bed.clock.now():%H:%M}")
            return await send(post)

        bed.channel.send = maybe


@pytest.mark.parametrize(("urgent", "sent"), [(False, "07:00"), (True, "03:00")])
async def test_a_post_that_an_outage_delayed_obeys_quiet_hours(bed, urgent, sent):
    await bed.call("schedule_follow_up", instruction="Look.", delay_minutes=60, urgent=urgent)
    outage = Outage(bed)
    await bed.advance(hours=8, minutes=55)
    outage.over = True
    await bed.advance(hours=6)
    assert outage.sent_at == [sent] and (await bed.row()).status == "done"


async def held_until_the_night(bed):
    await bed.call("schedule_follow_up", instruction="Look.", delay_minutes=60)
    bed.channel.split = lambda text: [text, "The second part."]
    bed.agent.on_wake = lambda _: bed.bot.policy.update({"paused": True})
    await bed.advance(hours=8, minutes=55)
    bed.channel.split = lambda text: [text]
    await bed.bot.policy.update({"paused": False})
    assert await bed.settle() == []


async def test_a_post_that_was_held_waits_for_the_morning_and_blocks_no_answer(bed):
    await held_until_the_night(bed)
    assert ((row := await bed.row()).status, row.reason) == ("held", "quiet_hours")
    assert [post.text for post in await bed.say("hello")] == ["Noted."]
    assert await bed.advance(hours=4, minutes=4) == []
    assert [post.last for post in await bed.advance(minutes=1)] == [False, True]
    assert (await bed.row()).status == "done"


@pytest.mark.parametrize(("command", "sent"), [("quiet off", 2), ("stop", 0)])
async def test_a_post_that_waits_for_the_morning_can_be_freed_or_stopped(bed, command, sent):
    await held_until_the_night(bed)
    posts = await bed.say(command)
    assert sum(not post.human_initiated for post in posts) == sent
    assert await bed.advance(hours=5) == []


@pytest.mark.parametrize(
    ("wish", "urgent"),
    [
        ("tell me the moment {} goes down, I'm on call", True),
        ("I’m on call, so tell me when {} says down", True),
        ("let me know the second {} changes, even at night", True),
        ("tell me the moment {} goes down", False),
        ("remind me at 3am to check the batch, even in quiet hours", True),
        ("remind me at 3am to tell Bob I'm on call", False),
    ],
)
async def test_the_rule_based_agent_hears_that_someone_is_on_call(site, wish, urgent):
    bot = Bot(settings=Settings(fetch={"allowed_hosts": ["127.0.0.1"]}))
    async with Testbed(bot, start=EVENING, policy=NIGHT, in_memory=True) as bed:
        await bed.say(wish.format(site.url))
        [row] = await bed.bot.follow_ups.list()
    assert (row.urgent, row.watch is not None) == (urgent, "{}" in wish)
    assert "even in" not in row.instruction
