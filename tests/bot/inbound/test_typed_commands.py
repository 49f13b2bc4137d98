"""Commands as people type them. The clock starts on Tuesday 2027-03-02 at 12:00 UTC."""

import pytest

from checkback import Agent, Bot
from checkback.channels import Profile
from checkback.inbound.command_words import parse_command
from checkback.testing import MemoryChannel
from tests.support.steps import active, ask, texts


async def answer(bed, text, **where):
    [post] = await bed.say(text, **where)
    assert post.role == "notice", text
    return post.text


async def test_quiet_hours_are_read_from_either_clock(bed):
    for typed, hours in {
        "quiet 10pm-7am": "22:00-07:00",
        "quiet from 22:00 to 07:00": "22:00-07:00",
        "Quiet hours: 10:30 P.M. – 6:45 a.m.": "22:30-06:45",
        "set my quiet hours to 11p to 6a please": "23:00-06:00",
        "quiet between midnight and 7": "00:00-07:00",
        "quiet 12am until 12 noon": "00:00-12:00",
        "quiet 10-7am": "22:00-07:00",
        "quiet 9am-5": "09:00-17:00",
        "quiet 1-3pm": "13:00-15:00",
        "quiet 22-7": "22:00-07:00",
        "quiet 2200-0730": "22:00-07:30",
        "quiet 22.30-7.00 every night": "22:30-07:00",
        "quiet 10:00-07:00": "10:00-07:00",
    }.items():
        assert f"Your quiet hours are {hours} " in await answer(bed, typed)
    assert await answer(bed, "quiet none") == "You have no quiet hours."


async def test_unclear_or_impossible_quiet_hours_change_nothing(bed):
    assert "`quiet 22:00-07:00` or `quiet 10:00-19:00`" in await answer(bed, "quiet 10-7")
    assert "`quiet 00:00-07:00`" in await answer(bed, "quiet 12-7")
    for typed in ("quiet 13am-7am", "quiet 10:75pm-7am", "quiet 7am-7am"):
        assert (await answer(bed, typed)).startswith("Not changed")
    assert await answer(bed, "quiet") == "You have no quiet hours."


async def test_a_zone_is_found_by_city_country_or_abbreviation(bed):
    for typed, zone in {
        "timezone New York": "America/New_York",
        "time zone: São Paulo": "America/Sao_Paulo",
        "set my timezone to Pacific Standard Time": "America/Los_Angeles",
        "my timezone is Germany": "Europe/Berlin",
        "timezone buenos aires": "America/Argentina/Buenos_Aires",
        "timezone America/New York": "America/New_York",
        "timezone Port-au-Prince": "America/Port-au-Prince",
        "timezone EST": "America/New_York",
        "timezone India": "Asia/Kolkata",
        "timezone Etc/GMT+5": "Etc/GMT+5",
        "timezone utc": "UTC",
    }.items():
        assert f"Your time zone is {zone}." in await answer(bed, typed)


async def test_an_ambiguous_zone_gets_the_candidates_and_changes_nothing(bed):
    for typed, candidates in {
        "CST": ["America/Chicago", "Asia/Shanghai"],
        "IST": ["Asia/Kolkata", "Europe/Dublin"],
        "MST": ["America/Denver", "America/Phoenix"],
        "Australia": ["Australia/Perth", "Australia/Brisbane"],
        "United States": ["America/New_York", "America/Los_Angeles"],
        "UTC+5:30": ["Asia/Kolkata"],
        "GMT-5": ["America/New_York"],
    }.items():
        said = await answer(bed, f"timezone {typed}")
        assert all(f"`timezone {zone}`" in said for zone in candidates), said
    assert "did you mean Europe/Berlin?" in await answer(bed, "timezone Europe/Berln")
    assert "Your time zone is UTC." in await answer(bed, "timezone")


async def test_timezone_auto_follows_the_profile_again(start, model):
    class InTokyo(MemoryChannel):
        async def profile(self, person):
            return Profile(timezone="Asia/Tokyo")

    chat = InTokyo("chat")
    bed = await start(channels=[chat], policy={"allowed_destinations": ["chat"]})
    ana = {"thread": "chat:1", "person": "chat:ana"}
    await bed.say("timezone New York", **ana)
    await bed.say("timezone auto", **ana)
    assert "Asia/Tokyo" in chat.posts[-1].text
    assert (await bed.bot.runtime.store.person("chat:ana")).timezone is None
    assert (await ask(bed, model, run_at="2027-03-03 09:00", **ana)).due_at.hour == 0


async def test_a_pause_ends_when_it_was_told_to_in_the_persons_zone(bed):
    await answer(bed, "timezone Berlin")
    for typed, end in {
        "pause until Monday": "Mon 2027-03-08 09:00",
        "Pause till 5pm.": "Tue 2027-03-02 17:00",
        "pause until 17:30": "Tue 2027-03-02 17:30",
        "pause until tomorrow at 8am": "Wed 2027-03-03 08:00",
        "pause until April 5": "Mon 2027-04-05 09:00",
        "please pause for an hour": "Tue 2027-03-02 14:00",
        "pause for half an hour": "Tue 2027-03-02 13:30",
        "pause for 2 days": "Thu 2027-03-04 13:00",
    }.items():
        assert f"Paused until {end} Europe/Berlin" in await answer(bed, typed)


async def test_a_pause_until_a_day_mutes_until_then(bed, model):
    await ask(bed, model, "Stretch!", cron="0 10 * * *", post_as_is=True)
    await answer(bed, "pause until Thursday")
    assert await bed.advance(hours=44) == []
    assert texts(await bed.advance(hours=3))[-1] == "Stretch!"


async def test_a_pause_or_snooze_of_no_length_changes_nothing(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    for typed in ("pause 0m", "pause for 0 days", "pause until 2020-01-01", "pause until today"):
        said = await answer(bed, typed)
        assert said.startswith("Not changed") and "`pause 2h`" in said
    assert "paused" not in await answer(bed, "list")
    assert (await answer(bed, "snooze 0m")).startswith("Not changed")
    assert (await active(bed))[0].due_at == row.due_at


NEAR_MISSES = {
    "quiet after 10pm": "`quiet 10pm-7am`",
    "quiet 10pm-7am on weekdays": "`quiet 10pm-7am`",
    "timezone Middle Earth": "`timezone Europe/Berlin`",
    "what's my time zone?": "`timezone` alone",
    "pause until the deploy is done": "`pause until Monday`",
    "pause 30": "`pause 2h`",
    "pause -5m": "`pause 2h`",
    "resume tomorrow": "`resume`",
    "snooze 10": "`snooze 30m`",
    "cancel f2abc f2def": "`cancel all`",
    "run f2abc": "`run now`",
    "quite 10pm-7am": "meant `quiet 10pm-7am`",
    "lsit": "meant `list`",
}


async def test_without_a_model_a_near_miss_gets_the_right_form(testbed):
    bed = await testbed(Bot())
    for typed, form in NEAR_MISSES.items():
        [post] = await bed.say(typed)
        assert form in post.text and "changed nothing" in post.text, typed
    assert await active(bed) == []


async def test_a_request_beside_a_near_miss_is_still_carried_out(testbed):
    bed = await testbed(Bot())
    await bed.send("pause 30")
    [post] = await bed.say("remind me in 10 minutes to pause the deploy")
    assert "`pause 2h`" in post.text
    assert len(await active(bed)) == 1


async def test_the_answer_to_a_question_is_no_near_miss(testbed):
    bed = await testbed(Bot())
    [question] = await bed.say("remind me to call Ada")
    assert "?" in question.text
    [post] = await bed.say("pause 30")
    assert "`pause 2h`" not in post.text


async def test_a_model_takes_a_near_miss(bed):
    for typed in NEAR_MISSES:
        assert texts(await bed.say(typed)) == ["OK."]


async def test_a_function_agent_takes_a_near_miss(testbed):
    async def echo(turn):
        return turn.text

    bed = await testbed(Bot([Agent(run=echo)]))
    assert texts(await bed.say("pause 30")) == ["pause 30"]


@pytest.mark.parametrize(
    "text",
    [
        "pause until Monday and tell Ana",
        "pause the deploy until Monday",
        "pause every day at 5pm",
        "pause at 5pm",
        "pause tomorrow",
        "quiet 10pm-7am is too long",
        "quiet please",
        "timezone bugs are the worst",
        "timezone New York or London?",
        "my timezone is wrong",
    ],
)
def test_a_message_with_more_than_a_command_in_it_is_none(text):
    assert parse_command(text) is None
