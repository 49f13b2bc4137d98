import pytest

from checkback import Agent
from checkback_channels.controls import Actor, ChangeFollowUp
from checkback_channels.posts import Refused
from checkback_channels.values import CatchUp
from tests.bot.http.console.agents import checker
from tests.bot.http.console.desk import ADA, PRIVATE, PUBLIC

OUT = "the bot is no longer in the room"
REPEAT = "remind me every 10 minutes to stretch"


def reminders(desk, word="stretch"):
    return [p for p in desk.team.posts if not p.human_initiated and word in p.text.lower()]


async def allow(desk, *destinations):
    await desk.bot.policy.update({"allowed_destinations": list(destinations)})


async def refused_repeat(desk):
    item = await desk.ask(REPEAT)
    desk.team.answers = [Refused(OUT)]
    await desk.bed.advance(minutes=10)
    assert await desk.status_of(item) == "failed"
    return item


@pytest.mark.parametrize("how", ["stop", "cancel", "cancel all", "cancel {}", "button", "code"])
async def test_a_retry_does_not_restart_a_repeat_that_was_stopped(desk, how):
    item = await refused_repeat(desk)
    if how == "button":
        await desk.bot.runtime.actions.perform(Actor(ADA), ChangeFollowUp("cancel", item.id))
    elif how == "code":
        await desk.bot.follow_ups.cancel(item.id)
    else:
        await desk.ask(how.format(item.id))
    await desk.ask("hello")
    assert "stays ended" in (await desk.submit(await desk.story(item), "/revive")).text

    desk.team.answers = [Refused(OUT)]
    for _ in range(2):
        await desk.submit(await desk.story(item), "/retry")
        await desk.bed.advance(hours=1)

    assert (len(reminders(desk)), await desk.status_of(item)) == (1, "done")


async def test_a_stop_before_it_was_set_does_not_count(desk):
    await desk.ask("stop")
    item = await refused_repeat(desk)

    await desk.submit(await desk.story(item), "/revive")
    await desk.bed.advance(minutes=10)

    assert (len(reminders(desk)), await desk.status_of(item)) == (2, "pending")


async def test_a_blocked_reminder_is_revived_once_its_place_is_allowed(start, database_url):
    desk = await start(database_url=database_url)
    item = await desk.ask("remind me in 5 minutes to stretch")
    await allow(desk, "web")
    await desk.bed.advance(days=3)
    page = await desk.story(item)
    too_soon = await desk.submit(page, "/revive")
    assert too_soon.status == 409 and "does not allow team:deploys" in too_soon.text

    await allow(desk, "team:*")
    statuses = [(await desk.submit(page, "/revive")).status for _ in range(2)]
    await desk.bed.settle()

    assert (statuses, len(reminders(desk)), await desk.status_of(item)) == ([200, 409], 1, "done")
    assert "web:admin revived it" in (await desk.story(item)).text


async def test_reviving_sends_a_written_post_and_leaves_none_to_retry(desk):
    item = await desk.ask("remind me in 5 minutes to stretch")
    desk.team.answers = [Refused(OUT)]
    await desk.bed.advance(minutes=5)

    await desk.submit(await desk.story(item), "/revive")
    await desk.bed.settle()

    assert (len(reminders(desk)), await desk.status_of(item)) == (1, "done")
    assert "No post has failed" in (await desk.open("/admin/undelivered")).text


async def test_a_revived_watch_goes_on_watching(start):
    desk = await start(agents=[Agent(run=checker("build"))])
    item = await desk.ask("watch it")
    await allow(desk, "web")
    await desk.bed.advance(minutes=20)
    assert await desk.status_of(item) == "blocked"

    await allow(desk, "team:*")
    await desk.submit(await desk.story(item), "/revive")
    await desk.bed.settle()
    assert await desk.status_of(item) == "pending"
    desk.build = "passed"
    await desk.bed.advance(minutes=20)

    assert len(reminders(desk, "build post")) == 1


async def test_all_with_one_cause_are_revived_and_the_rest_are_accounted_for(start, database_url):
    desk = await start(database_url=database_url)
    once = await desk.ask("remind me in 5 minutes to stretch")
    repeat = await desk.ask(REPEAT, thread="team:deploys:2")
    stopped = await desk.ask(REPEAT, thread="team:deploys:3")
    other = await desk.ask(REPEAT, thread="team:archive:1")
    add = desk.bot.follow_ups.add
    paid = (await add("Chase.", thread=PUBLIC, delay_minutes=5, key="bill")).follow_up
    catch_up = desk.team.catch_up

    async def out(thread, *_):
        return CatchUp(gone="it is archived" if "archive" in thread else OUT)

    desk.team.catch_up = out
    await desk.bed.advance(minutes=10)
    desk.team.catch_up = catch_up
    await desk.ask("stop", thread=stopped.thread)
    await desk.bot.follow_ups.cancel_key("bill")
    listed = await desk.open("/admin/follow-ups", status="failed")
    assert "4 follow-ups failed The bot is no longer in the room. Revive all" in listed.text
    story = await desk.story(once)
    assert "Revive all 4 with this cause" in story.text

    after = await desk.submit(story, "/revive-all")
    await desk.bed.advance(minutes=10)

    assert "Revived 2 follow-ups. Left 2: Someone stopped or cancelled it" in after.text
    statuses = [await desk.status_of(item) for item in (once, repeat, stopped, other, paid)]
    assert statuses == ["done", "pending", "failed", "failed", "failed"]
    assert len(reminders(desk)) == 2


async def test_a_private_cause_stays_hidden_in_the_list(desk):
    await desk.ask("remind me in 5 minutes to stretch", thread=PRIVATE)
    desk.team.answers = [Refused("cannot say SECRET")]
    await desk.bed.advance(minutes=5)

    page = await desk.open("/admin/follow-ups", status="failed")

    assert "SECRET" not in page.html
    assert "Revived 1 follow-up." in (await desk.submit(page, "/revive-all")).text
