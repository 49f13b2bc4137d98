from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from checkback.times import parse_span
from checkback_scheduler import remaining_slots
from tests.support.fake_model import schedule
from tests.support.steps import ask, tool_result

BERLIN = ZoneInfo("Europe/Berlin")
DAY = 1440


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).astimezone(UTC)


def walls(moments):
    return [f"{moment.astimezone(BERLIN):%m-%d %H:%M}" for moment in moments]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("2027-03-17 14:00", ["03-17 14:00", "03-31 14:00", "04-14 14:00"]),
        ("2027-10-20 14:00", ["10-20 14:00", "11-03 14:00", "11-17 14:00"]),
    ],
)
async def test_every_two_weeks_keeps_its_hour_across_a_clock_change(start, model, first, expected):
    bed = await start(start=berlin(first) - timedelta(days=1), timezone="Europe/Berlin")
    await ask(bed, model, every_minutes=14 * DAY, run_at=first, post_as_is=True)
    posts = await bed.advance(days=40)
    assert walls(post.created_at for post in posts if post.role == "agent") == expected


async def test_a_daily_repeat_in_the_skipped_hour_returns_to_its_time(start, model):
    bed = await start(start=berlin("2027-03-26 12:00"), timezone="Europe/Berlin")
    repeat = await ask(bed, model, every_minutes=DAY, run_at="2027-03-27 02:30")
    slots = islice(remaining_slots(repeat, bed.clock.now()), 3)
    assert walls(slots) == ["03-27 02:30", "03-28 03:00", "03-29 02:30"]


async def test_days_keep_their_hour_from_the_first_run_to_the_last(start, model):
    bed = await start(start=berlin("2027-10-30 09:00"), timezone="Europe/Berlin")
    daily = await ask(bed, model, every_minutes=DAY, until="2d")
    assert walls(remaining_slots(daily, bed.clock.now())) == ["10-31 09:00", "11-01 09:00"]
    assert walls(remaining_slots(daily, berlin("2027-11-01 08:30"))) == ["11-01 09:00"]
    rare = await ask(bed, model, every_minutes=30 * DAY)
    assert walls(remaining_slots(rare, bed.clock.now())) == ["11-29 09:00", "12-29 09:00"]


async def test_hours_and_repeats_of_the_first_format_count_elapsed_time(start, model):
    bed = await start(start=berlin("2027-03-26 12:00"), timezone="Europe/Berlin")
    hours = await ask(bed, model, every_minutes=36 * 60, run_at="2027-03-27 09:00")
    stored = replace(hours, every_minutes=DAY, keeps_local_hour=None)
    assert walls(next(remaining_slots(each, each.slot_at)) for each in (hours, stored)) == [
        "03-28 22:00",
        "03-28 10:00",
    ]


async def test_until_counts_months_on_the_calendar(start, model):
    now = berlin("2027-01-31 09:00")
    bed = await start(start=now, timezone="Europe/Berlin", policy={"max_repeat_days": 366})
    repeat = await ask(bed, model, every_minutes=DAY, until="3 months")
    assert repeat.until == berlin("2027-04-30 09:00")


async def test_an_end_beyond_the_horizon_is_not_shortened_in_silence(bed, model):
    told = await tool_result(bed, model, schedule(every_minutes=DAY, until="3 months"))
    assert "sooner than asked" in told["note"]
    assert "note" not in await tool_result(bed, model, schedule(every_minutes=DAY, until="30d"))


async def test_commands_count_days_and_months_on_the_calendar(start, model):
    now = berlin("2027-02-27 08:00")
    bed = await start(start=now, timezone="Europe/Berlin", policy={"max_delay_days": 60})
    await ask(bed, model, delay_minutes=60)
    assert "2027-03-27 09:00" in (await bed.say("snooze 1 month"))[0].text
    assert "2027-03-28 09:00" in (await bed.say("snooze 1d"))[0].text
    assert "2027-04-27 08:00" in (await bed.say("pause 2mo"))[0].text


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("1 month", "2027-02-28 09:00"),
        ("P2M", "2027-03-31 09:00"),
        ("PT2M", "2027-01-31 09:02"),
        ("2m", "2027-01-31 09:02"),
        ("1Y 1mo", "2028-02-29 09:00"),
        ("1 month 2 days 3h", "2027-03-02 12:00"),
        ("P1M1DT1H", "2027-03-01 10:00"),
        ("9 weeks", "2027-04-04 09:00"),
        ("1512h", "2027-04-04 10:00"),
        ("1.5d", "2027-02-01 21:00"),
        ("9999 years", "2127-01-31 09:00"),
    ],
)
def test_a_span_ends_where_a_calendar_says(text, end):
    assert parse_span(text).after(berlin("2027-01-31 09:00"), BERLIN) == berlin(end)


@pytest.mark.parametrize("text", ["", "P", "month", "1.5 months", "2 monday", "1 month ago"])
def test_other_words_are_no_span(text):
    assert parse_span(text) is None
