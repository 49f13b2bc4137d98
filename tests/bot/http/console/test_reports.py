from datetime import timedelta

import pytest

from checkback.testing import Testbed
from checkback_channels.posts import Refused, RetryLater
from checkback_channels.values import Message
from checkback_scheduler.reports import audit, backlog, names, people, search, story, trouble, usage
from checkback_scheduler.reports.search import Filter


@pytest.fixture
async def bed(database_url):
    async with Testbed(database_url=database_url) as bed:
        bed.database = bed.bot.runtime.store.database
        yield bed


def answer_sends_with(bed, answer):
    async def send(post):
        return answer

    bed.channel.send = send


async def test_a_story_has_the_request_every_turn_and_what_was_posted(bed):
    await bed.say("remind me every 10 minutes to stretch")
    await bed.say("remind me in 15 minutes to drink")
    await bed.advance(minutes=31)
    [repeat] = await search.search(bed.database, Filter(kind="repeat"), 10)

    told = await story.story(bed.database, repeat.follow_up.id, limit=2)

    assert [message.text for message in told.asked] == ["remind me every 10 minutes to stretch"]
    assert (told.cost.turns, len(told.turns), len(told.posts)) == (3, 2, 2)
    [first] = (await story.story(bed.database, repeat.follow_up.id, limit=2, skip=2)).turns
    assert first.created_at < told.turns[0].created_at < told.turns[1].created_at
    assert await story.story(bed.database, "nothing") is None


async def test_the_backlog_counts_what_is_due_held_and_unsent(bed):
    for number in range(3):
        await bed.say(f"remind me in {number + 1} minutes to stretch", thread=f"web:{number}")
    due = await backlog.due_next(bed.database, 2)
    assert [item.thread.id for item in due] == ["web:0", "web:1"]
    bed.clock.advance(timedelta(minutes=5))

    waiting = await backlog.backlog(bed.database, bed.clock.now(), at_most=2)
    assert (waiting.wakes.count, waiting.wakes.seconds(bed.clock.now())) == (2, 240)

    await bed.bot.policy.update({"paused": True})
    answer_sends_with(bed, RetryLater("rate_limited", 60))
    await bed.say("hello")
    waiting = await backlog.backlog(bed.database, bed.clock.now())
    assert (waiting.wakes.count, waiting.posts.count, waiting.held) == (0, 1, {"paused": 3})
    sending = await backlog.sending(bed.database, "web")
    assert (sending.waiting.count, sending.reason) == (1, "rate_limited")
    assert sending.last_delivered_at == bed.clock.now() - timedelta(minutes=5)


async def test_failures_are_grouped_and_lateness_is_measured(bed):
    start = bed.clock.now()
    await bed.say("remind me in 1 minute to stretch")
    answer_sends_with(bed, Refused("is_archived"))
    bed.clock.advance(timedelta(minutes=3))
    await bed.settle()
    await bed.say("hello")

    found = await trouble.troubles(bed.database, start)

    assert {(t.kind, t.reason, t.count) for t in found} == {
        ("follow_up", "is_archived", 1),
        ("reply", "is_archived", 1),
    }
    assert len(await trouble.failed_posts(bed.database, 10)) == 2
    assert await trouble.troubles(bed.database, bed.clock.now() + timedelta(seconds=1)) == []
    assert await usage.lateness(bed.database, start) == [120]


async def test_search_pages_and_never_matches_confidential_text(bed):
    for number in range(5):
        await bed.say("remind me in 5 minutes to buy 100% rye", thread=f"web:{number}")
        async with bed.bot.runtime.store.edit(f"web:{number}") as edit:
            edit.change(confidential=number >= 3)

    for status in ("", "active"):
        wanted = Filter(status=status, text="RYE 100%")
        first = await search.search(bed.database, wanted, 2)
        last = first[-1].follow_up
        rest = await search.search(bed.database, wanted, 9, (last.due_at, last.id))
        assert sorted(item.thread.id for item in first + rest) == ["web:0", "web:1", "web:2"]
    assert await search.search(bed.database, Filter(text="1_0"), 9) == []
    assert len(await search.search(bed.database, Filter(text="web:4"), 9)) == 1


async def test_people_and_the_audit_log_are_listed_a_page_at_a_time(bed):
    for name in ("ada", "bo", "cy"):
        await bed.say("remind me in 5 minutes to go", thread=f"web:{name}", person=f"web:{name}")
        await bed.bot.runtime.store.log("web:admin", "reveal", name)

    assert await people.known(bed.database, 1, after="web:ada") == ["web:bo"]
    message = Message("web:dee", "web:u1", "hello", "1", name="Dee")
    await bed.bot.runtime.intake.receive(message)
    assert await people.known(bed.database, 9, text="dee") == ["web:u1"]
    assert await names.of(bed.database, ["web:cy", "web:nobody"]) == {"web:cy": "cy"}
    page = await audit.actions(bed.database, 2, action="reveal")
    rest = await audit.actions(bed.database, 2, before=min(page), action="reveal")
    assert [line.subject for line in [*page.values(), *rest.values()]] == ["cy", "bo", "ada"]
