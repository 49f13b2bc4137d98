import pytest

from checkback import Agent
from checkback.core.turn import AgentFailed
from checkback_channels.posts import Delivered, Refused, RetryLater
from tests.bot.http.console.desk import ADA, PRIVATE, PUBLIC

ARCHIVED = Refused("the room is archived")


class Reporter:
    """Answers a follow-up in two parts, and keeps what each turn was told of the past."""

    def __init__(self):
        self.wakes, self.history = 0, []

    async def run(self, turn):
        self.history = [(line.source, line.text) for line in turn.history]
        if turn.human_initiated:
            return "Hello."
        self.wakes += 1
        return "one // two"


@pytest.fixture
def reporter():
    return Reporter()


@pytest.fixture
async def desk(start, reporter):
    return await start(agents=[Agent(run=reporter.run)])


async def fail_delivery(desk, *answers, **options):
    added = await desk.bot.follow_ups.add("Report.", thread=PUBLIC, delay_minutes=5, **options)
    desk.team.answers = list(answers or [ARCHIVED])
    await desk.bed.advance(minutes=5)
    assert await desk.status_of(added.follow_up) == "failed"
    return added.follow_up


async def retry(desk, item):
    page = await desk.submit(await desk.story(item), "/retry")
    await desk.bed.settle()
    return page


def posted(desk):
    return [post.text for post in desk.team.posts]


async def test_a_retry_sends_the_saved_text_once_and_sets_all_right(start, reporter, database_url):
    desk = await start(agents=[Agent(run=reporter.run)], database_url=database_url)
    item = await fail_delivery(desk)
    failed = await desk.story(item)
    assert "Not delivered The room is archived." in failed.text

    statuses = []
    for _ in range(2):
        statuses.append((await desk.submit(failed, "/retry")).status)
        await desk.bed.settle()

    assert (statuses, posted(desk), reporter.wakes) == ([200, 409], ["one", "two"], 1)
    done = await desk.bot.follow_ups.get(item.id)
    assert (done.status, done.reason) == ("done", None)
    assert "web:admin retried delivering it" in (await desk.story(item)).text
    assert "Everything is working" in (await desk.open("/admin")).text
    await desk.ask("hi")
    assert ("agent", "one // two") in reporter.history


async def test_a_part_that_was_delivered_is_not_sent_again(desk):
    item = await fail_delivery(desk, Delivered("1"), ARCHIVED)

    await retry(desk, item)

    assert (posted(desk), await desk.status_of(item)) == (["two"], "done")


async def test_a_post_that_arrived_despite_the_error_is_not_sent_again(desk):
    send = desk.team.send

    async def arrive_and_refuse(post):
        await send(post)
        return ARCHIVED

    desk.team.send = arrive_and_refuse
    item = await fail_delivery(desk, None)
    desk.team.send = send

    await retry(desk, item)

    assert (posted(desk), await desk.status_of(item)) == (["one", "two"], "done")


async def test_a_retry_that_is_refused_too_fails_again(desk, reporter):
    item = await fail_delivery(desk, ARCHIVED, Refused("still archived"))

    await retry(desk, item)

    again = await desk.bot.follow_ups.get(item.id)
    assert (again.status, again.reason, posted(desk)) == ("failed", "still archived", [])
    await desk.ask("hi")
    assert ("unsent", "one // two") in reporter.history


async def test_a_retry_passes_the_gate(desk):
    item = await fail_delivery(desk)
    await desk.bot.policy.update({"allowed_destinations": ["web"]})

    await retry(desk, item)

    assert (posted(desk), await desk.status_of(item)) == ([], "blocked")


async def test_a_repeat_goes_on_after_a_retry(desk):
    item = await fail_delivery(desk, every_minutes=60)

    await retry(desk, item)
    await desk.bed.advance(minutes=60)

    assert (posted(desk), await desk.status_of(item)) == (["one", "two"] * 2, "pending")


async def test_a_repeat_whose_key_was_taken_only_delivers(desk):
    item = await fail_delivery(desk, every_minutes=60, key="report")
    await desk.bot.follow_ups.add("Report.", thread=PUBLIC, every_minutes=60, key="report")

    await retry(desk, item)

    assert (posted(desk), await desk.status_of(item)) == (["one", "two"], "done")
    assert "another follow-up has taken its key" in (await desk.story(item)).text


async def test_delivering_the_notice_of_a_failure_does_not_undo_the_failure(start):
    async def run(turn):
        if not turn.human_initiated:
            raise AgentFailed("no answer")
        await turn.call("schedule_follow_up", {"instruction": "Report.", "delay_minutes": 5})
        return "Done."

    desk = await start(agents=[Agent(run=run)])
    item = await desk.ask("report later")
    desk.team.answers = [ARCHIVED]
    await desk.bed.advance(hours=2)

    await retry(desk, item)

    assert "could not be handled" in posted(desk)[-1]
    assert (await desk.bot.follow_ups.get(item.id)).reason == "agent_error"


async def test_a_failed_reply_to_a_person_is_retried_from_its_own_page(desk):
    desk.team.answers = [ARCHIVED]
    await desk.ask("hi", thread=PRIVATE)
    page = await desk.open((await desk.open("/admin")).link("undelivered"))
    assert "archived" not in page.html and "Hello" not in page.html
    page = await desk.submit(page, "/reveal")
    assert "The room is archived." in page.text and "Hello" in page.text
    assert f"web:admin revealed {PRIVATE}" in (await desk.open("/admin/log")).text

    after = await desk.submit(page, "/retry")
    await desk.bed.settle()

    assert (posted(desk), "No post has failed" in after.text) == (["Hello."], True)


async def test_a_repeat_with_no_room_left_only_delivers(desk):
    item = await fail_delivery(desk, every_minutes=60, person=ADA)
    await desk.bot.follow_ups.add("Other.", thread=PRIVATE, person=ADA, delay_minutes=60)
    await desk.bot.policy.update({"max_active_per_person": 1})
    await retry(desk, item)
    assert (posted(desk), await desk.status_of(item)) == (["one", "two"], "done")
    assert "a limit on pending follow-ups was reached" in (await desk.story(item)).text


@pytest.mark.parametrize(
    "answer", [Refused("cannot say SECRET"), RetryLater("SECRET is long", 600)]
)
async def test_a_platforms_words_about_a_private_post_are_shown_only_when_revealed(desk, answer):
    added = await desk.bot.follow_ups.add("Report.", thread=PRIVATE, person=ADA, delay_minutes=5)
    desk.team.answers = [answer]
    await desk.bed.advance(minutes=5)

    for path in ("", "/follow-ups", "/undelivered", f"/people/{ADA}"):
        assert "SECRET" not in (await desk.open(f"/admin{path}")).html
    story = await desk.story(added.follow_up)
    assert "reason is hidden" in story.text and "SECRET" not in story.html
    assert "SECRET" in (await desk.submit(story, "/reveal")).text
