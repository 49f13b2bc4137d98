import re
from dataclasses import replace

import pytest

from checkback_channels.linear.mentions import request_in
from checkback_channels.linear.outbound import render
from checkback_channels.posts import Post
from checkback_channels.slack.ui import blocks
from tests.support.rendering import as_read
from tests.support.steps import ask

TYPED = "edit __init__.py and compute 2*3*4"
TWO_LINES = 90


@pytest.fixture
async def bed(start):
    return await start(timezone="Europe/Berlin")


@pytest.mark.parametrize(
    ("cron", "rhythm"),
    [
        ("0 9 * * MON-FRI", "every weekday at 09:00"),
        ("0 9 * * 1,2,3,4", "every Mon-Thu at 09:00"),
        ("30 8 * * 7", "every Sunday at 08:30"),
        ("0 10 * * 0,6", "every Sat and Sun at 10:00"),
        ("0 9,17 * * *", "every day at 09:00 and 17:00"),
        ("0 9 1-31 * 1", "every day at 09:00"),
        ("0 9 15 * *", "on the 15th day of every month at 09:00"),
        ("0 9 31 * *", "on the 31st day of every month at 09:00"),
        ("0 9 L * *", "on the last day of every month at 09:00"),
        ("0 9 * * 5#3", "on the third Friday of the month at 09:00"),
        ("0 12 30 3,9 *", "on the 30th day of March and September at 12:00"),
        ("0 */2 * * *", "every 2 hours"),
        ("*/30 9-16 * * 1-5", "every 30 minutes 09:00-16:30 on weekdays"),
        ("5,20 * * * *", "at minutes 5 and 20 of every hour"),
    ],
)
async def test_a_rhythm_is_told_in_words_and_never_as_cron(bed, model, cron, rhythm):
    await ask(bed, model, cron=cron)
    [card] = bed.posts[-1].confirms
    assert f", {rhythm} until " in card.summary
    assert card.brief.lower().startswith(rhythm.lower())


@pytest.mark.parametrize(
    ("asked", "brief"),
    [
        (
            {"cron": "0 9 * * 1-5", "only_if_news": True},
            "Every weekday at 09:00 Berlin time, Wed 3 Mar to Thu 1 Apr, only if there is news",
        ),
        (
            {"every_minutes": 20_160, "run_at": "2027-03-17 14:00"},
            "Every 2 weeks at 14:00 Berlin time, Wed 17 Mar to Wed 14 Apr",
        ),
        (
            {"every_minutes": 60, "until": "2027-03-02 17:30"},
            "Every hour, 2 Mar 14:00 to 2 Mar 17:00 Berlin time",
        ),
        (
            {"every_minutes": 5, "only_if_news": True},
            "Every 5 minutes, 2 Mar 13:05 to 3 Mar 05:40 Berlin time (capped), "
            "only if there is news",
        ),
        (
            {"cron": "0 9 15 * *"},
            "On the 15th day of every month at 09:00 Berlin time, Mon 15 Mar to Thu 15 Apr",
        ),
        (
            {"delay_minutes": 10, "only_if_news": True},
            "Tue 2027-03-02 13:10 Europe/Berlin, only if there is news",
        ),
    ],
)
async def test_the_confirmation_has_the_time_rhythm_condition_and_end(bed, model, asked, brief):
    await ask(bed, model, **asked)
    [card] = bed.posts[-1].confirms
    assert (card.brief or card.summary) == brief
    assert len(brief) <= TWO_LINES


async def test_a_first_run_that_quiet_hours_move_is_shown_with_its_time(bed, model):
    await bed.say("quiet 22:00-07:00")
    await ask(bed, model, cron="0 6 * * *", until="3d")
    [card] = bed.posts[-1].confirms
    assert card.brief == "Every day at 06:00 Berlin time, 3 Mar 07:00 to Fri 5 Mar"


async def test_a_reminder_is_handed_to_its_channel_as_typed(bed, model):
    await ask(bed, model, TYPED, delay_minutes=5, post_as_is=True)
    [post] = await bed.advance(minutes=5)
    assert post.text == as_read(post.markdown) == TYPED


@pytest.mark.parametrize("command", ["list", "cancel", "snooze 1h", "run now", "renew"])
async def test_a_command_names_the_follow_up_by_its_words(bed, model, command):
    await ask(bed, model, TYPED, every_minutes=600, post_as_is=True)
    assert TYPED in as_read((await bed.say(command))[0].text)


async def test_the_notice_of_a_last_run_names_it_by_its_words(bed, model):
    await ask(bed, model, TYPED, every_minutes=60, until="1h", post_as_is=True)
    _, notice = await bed.advance(hours=1)
    assert TYPED in as_read(notice.text)


async def test_a_refusal_in_its_thread_names_it_by_its_words(bed, model):
    item = await ask(bed, model, TYPED, delay_minutes=5, post_as_is=True)
    [refusal] = await bed.say(f"renew {item.id}")
    assert f"{TYPED}”) does not repeat" in as_read(refusal.text)


@pytest.mark.parametrize(
    ("stored", "read"),
    [("Time for **standup**", "Time for standup"), (f"Reminder: {TYPED}", f"Reminder: {TYPED}")],
)
async def test_a_reminder_from_the_first_format_reads_as_it_was_meant(bed, model, stored, read):
    item = await ask(bed, model, stored, delay_minutes=5, post_as_is=True)
    await bed.bot.follow_ups.cancel(item.id)
    async with bed.bot.runtime.store.edit(item.thread) as edit:
        await edit.add(replace(item, id="f1old", steps_alone=None))
    [post] = await bed.advance(minutes=5)
    assert as_read(post.markdown) == read


def longest_on_slack_and_linear(card, named=False):
    markup = blocks.confirmation(card, "1", named)[0]["elements"][0]["text"]
    slack = re.sub("<!date[^>]*>", "Tomorrow at 12:00 PM", markup).replace(":alarm_clock:", "⏰")
    linear = render(Post("1", "linear:1", "", confirms=[card]), [])
    return max(len(each.replace("`", "")) for each in (slack, linear))


@pytest.mark.parametrize(
    "asked",
    [
        {"delay_minutes": 10, "only_if_news": True},
        {"run_at": "2027-12-24 09:00"},
        {"cron": "0 9 * * 1-5"},
        {"cron": "0 9 * * 1-5", "only_if_news": True},
        {"cron": "0 9 * * 1,3,5", "only_if_news": True},
        {"cron": "0 9 15 * *"},
        {"every_minutes": 20_160, "run_at": "2027-03-17 14:00"},
        {"every_minutes": 60, "only_if_news": True},
        {"every_minutes": 5, "only_if_news": True},
    ],
)
async def test_common_confirmations_fit_two_lines_on_slack_and_linear(bed, model, asked):
    await ask(bed, model, TYPED, **asked)
    assert longest_on_slack_and_linear(*bed.posts[-1].confirms) <= TWO_LINES


async def test_one_of_several_confirmations_fits_with_its_words(bed, model):
    await ask(bed, model, TYPED * 2, cron="0 9 * * 1-5")
    assert longest_on_slack_and_linear(*bed.posts[-1].confirms, named=True) <= TWO_LINES


def test_a_reminders_link_keeps_its_label_on_linear():
    stored = r"read [the spec](https://example.com/a_b) on [main.py](http://main.py), 2\*3\*4"
    post = Post("1", "linear:1", request_in(stored, ()), literal=True)
    assert render(post, []) == "read [the spec](https://example.com/a_b) on main.py, `2*3*4`"
