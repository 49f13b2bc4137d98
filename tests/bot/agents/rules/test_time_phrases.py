"""Every phrase is said on Tuesday 2027-03-02 at 10:00 in Berlin."""

import pytest

from tests.bot.agents.rules.chat import Chat

DELAYS = {
    "in 2 minutes": 2,
    "in a minute": 1,
    "in 5 mins": 5,
    "in 5min": 5,
    "in 10m": 10,
    "in 5": 5,
    "in 90 seconds": 2,
    "in ten minutes": 10,
    "in twenty-five minutes": 25,
    "in forty five minutes": 45,
    "in seventeen minutes": 17,
    "in sixty minutes": 60,
    "in half an hour": 30,
    "in a half hour": 30,
    "in a quarter of an hour": 15,
    "in three quarters of an hour": 45,
    "in an hour": 60,
    "in about an hour": 60,
    "in an hour or so": 60,
    "in an hour and a half": 90,
    "in one and a half hours": 90,
    "in two and a half hours": 150,
    "in 1.5 hours": 90,
    "in 1h30": 90,
    "in 1h30m": 90,
    "in 1 hr 30": 90,
    "in an hour and 15": 75,
    "in one and a quarter hours": 75,
    "in 2h 15m": 135,
    "in 2 hours and 5 minutes": 125,
    "in a couple of hours": 120,
    "in a couple minutes": 2,
    "in 10 more minutes": 10,
    "in 3 days": 4320,
    "in two days' time": 2880,
    "in a week": 10080,
    "this time next week": 10080,
    "in a fortnight": 20160,
    "after 20 minutes": 20,
    "20 minutes from now": 20,
    "an hour later": 60,
    "IN 2 HOURS": 120,
}
MOMENTS = {
    "tomorrow": "03-03 09:00",
    "tomorrow at 9": "03-03 09:00",
    "at 9 tomorrow": "03-03 09:00",
    "tomorrow at nine": "03-03 09:00",
    "tomorrow at 9:30": "03-03 09:30",
    "tomorrow at 9.30": "03-03 09:30",
    "tomorrow at nine thirty": "03-03 09:30",
    "tomorrow at 12": "03-03 12:00",
    "tomorrow 10": "03-03 10:00",
    "early tomorrow": "03-03 09:00",
    "in 4 business days": "03-08 09:00",
    "tmrw 8am": "03-03 08:00",
    "tomorrow morning": "03-03 09:00",
    "tomorrow afternoon": "03-03 15:00",
    "tomorrow evening at 7": "03-03 19:00",
    "tomorrow at 6 in the morning": "03-03 06:00",
    "tomorrow night": "03-03 20:00",
    "first thing tomorrow": "03-03 09:00",
    "this time tomorrow": "03-03 10:00",
    "the day after tomorrow": "03-04 09:00",
    "in the morning": "03-03 09:00",
    "tonight": "03-02 20:00",
    "tonight at 9": "03-02 21:00",
    "tonight at 1": "03-03 01:00",
    "this afternoon": "03-02 15:00",
    "later this evening": "03-02 18:00",
    "at noon": "03-02 12:00",
    "at midnight": "03-03 00:00",
    "tonight at midnight": "03-03 00:00",
    "after lunch": "03-02 13:30",
    "by end of day": "03-02 17:00",
    "at 5pm": "03-02 17:00",
    "at 5 p.m.": "03-02 17:00",
    "at 5:45 PM": "03-02 17:45",
    "at 530pm": "03-02 17:30",
    "@ 4pm": "03-02 16:00",
    "at 5": "03-02 17:00",
    "at 11": "03-02 11:00",
    "today at 9": "03-02 21:00",
    "at 9am": "03-03 09:00",
    "at 12am": "03-03 00:00",
    "at 12pm": "03-02 12:00",
    "at 17:30": "03-02 17:30",
    "at 1730": "03-02 17:30",
    "at 17h30": "03-02 17:30",
    "at 08:15": "03-03 08:15",
    "at 19": "03-02 19:00",
    "at four o'clock": "03-02 16:00",
    "at half past four": "03-02 16:30",
    "at quarter to five": "03-02 16:45",
    "at a quarter past 11": "03-02 11:15",
    "10 minutes before 3pm": "03-02 14:50",
    "on Friday": "03-05 09:00",
    "on Friday at 3pm": "03-05 15:00",
    "at 3pm on Friday": "03-05 15:00",
    "fri 15:00": "03-05 15:00",
    "this Friday at noon": "03-05 12:00",
    "Friday afternoon": "03-05 15:00",
    "on Tuesday": "03-09 09:00",
    "this Tuesday at 4pm": "03-02 16:00",
    "next Monday": "03-08 09:00",
    "next Tuesday at 10": "03-09 10:00",
    "Friday next week": "03-12 09:00",
    "next week on Thursday": "03-11 09:00",
    "a week from Friday": "03-12 09:00",
    "a week on Friday": "03-12 09:00",
    "the day before March 12": "03-11 09:00",
    "the night before March 12": "03-11 20:00",
    "2 weeks after tomorrow": "03-17 09:00",
    "on sat 13th": "03-13 09:00",
    "on Friday 19 at 4pm": "03-19 16:00",
    "Friday at 3p": "03-05 15:00",
    "on Monday at half 9": "03-08 09:30",
    "on March twenty-first": "03-21 09:00",
    "on the first Friday of next month": "04-02 09:00",
    "on Monday in two weeks": "03-15 09:00",
    "on Friday at 00:00": "03-05 00:00",
    "on Christmas Eve": "12-24 09:00",
    "in 3 months": "06-02 10:00",
    "in 4 weeks": "03-30 10:00",
    "next week": "03-08 09:00",
    "next month": "04-01 09:00",
    "this weekend": "03-06 09:00",
    "at the end of the week": "03-05 17:00",
    "at the end of the month": "03-31 09:00",
    "in 3 days at 8am": "03-05 08:00",
    "on March 15": "03-15 09:00",
    "on March 15th at 2pm": "03-15 14:00",
    "on 15 March 2027, 14:00": "03-15 14:00",
    "on the 15th of March": "03-15 09:00",
    "on Monday, Mar 15": "03-15 09:00",
    "on the 15th": "03-15 09:00",
    "on the 1st": "04-01 09:00",
    "on 15/3": "03-15 09:00",
    "on 3/15": "03-15 09:00",
    "on 15.3.2027": "03-15 09:00",
    "on 2027-03-15 at 14:00": "03-15 14:00",
    "at 2027-03-15 14:00": "03-15 14:00",
    "at 2027-03-15T14:00:00Z": "03-15 15:00",
    "at 3pm UTC": "03-02 16:00",
    "at 3pm UTC+3": "03-02 13:00",
    "at five to midnight": "03-02 23:55",
    "tomorrow at quarter to midnight": "03-03 23:45",
    "at 10 past noon": "03-02 12:10",
    "tomorrow at 9am PST": "03-03 18:00",
    "at 3pm London time": "03-02 16:00",
    "at 3pm America/New_York": "03-02 21:00",
}
REPEATS = {
    "every minute": {"every_minutes": 1},
    "every 10 minutes": {"every_minutes": 10},
    "every half hour": {"every_minutes": 30},
    "every hour": {"every_minutes": 60},
    "hourly": {"every_minutes": 60},
    "once an hour": {"every_minutes": 60},
    "every two hours": {"every_minutes": 120},
    "twice an hour": {"every_minutes": 30},
    "every other day": {"every_minutes": 2880},
    "every week": {"every_minutes": 10080},
    "every 2 days at 9": {"every_minutes": 2880, "run_at": "2027-03-03 09:00"},
    "every other Friday at 10": {"every_minutes": 20160, "run_at": "2027-03-05 10:00"},
    "every 10 minutes from 13:30": {"every_minutes": 10, "run_at": "2027-03-02 13:30"},
    "every hour starting in 5 minutes": {"every_minutes": 60, "delay_minutes": 5},
    "every hour for 3 days": {"every_minutes": 60, "until": "3d"},
    "every 5 minutes for the next hour": {"every_minutes": 5, "until": "1h"},
    "every hour until 5pm": {"every_minutes": 60, "until": "2027-03-02 17:00"},
    "every hour until 5": {"every_minutes": 60, "until": "2027-03-02 17:00"},
    "every hour until Friday": {"every_minutes": 60, "until": "2027-03-05 23:59"},
    "every hour on weekdays": {"cron": "0 * * * 1-5"},
    "every day": {"cron": "0 9 * * *"},
    "daily at 17:30": {"cron": "30 17 * * *"},
    "every day at noon for a week": {"cron": "0 12 * * *", "until": "7d"},
    "every day at 8 starting Monday": {"cron": "0 8 * * *", "run_at": "2027-03-08 08:00"},
    "every day except weekends": {"cron": "0 9 * * 1-5"},
    "every morning": {"cron": "0 9 * * *"},
    "every evening at 7": {"cron": "0 19 * * *"},
    "every weekday at 9": {"cron": "0 9 * * 1-5"},
    "every weekday except Friday at 9": {"cron": "0 9 * * 1,2,3,4"},
    "every day but not on Saturdays or Mondays": {"cron": "0 9 * * 0,2,3,4,5"},
    "weekday mornings at 8": {"cron": "0 8 * * 1-5"},
    "every 2 weeks on Wednesday at 14:00": {"every_minutes": 20160, "run_at": "2027-03-03 14:00"},
    "every 3 months on the 15th": {"cron": "0 9 15 3,6,9,12 *"},
    "every month on the 31st": {"cron": "0 9 L * *"},
    "every year on March 15": {"cron": "0 9 15 3 *"},
    "every day next week at 9": {
        "cron": "0 9 * * *",
        "run_at": "2027-03-08 09:00",
        "until": "2027-03-14 23:59",
    },
    "every hour today": {"every_minutes": 60, "until": "2027-03-02 23:59"},
    "every weekday morning": {"cron": "0 9 * * 1-5"},
    "at 9 on weekdays": {"cron": "0 9 * * 1-5"},
    "Monday to Friday at 8:45": {"cron": "45 8 * * 1-5"},
    "on weekends at 10": {"cron": "0 10 * * 0,6"},
    "every Monday": {"cron": "0 9 * * 1"},
    "every Sunday evening": {"cron": "0 18 * * 0"},
    "every Mon, Wed and Fri at 4pm": {"cron": "0 16 * * 1,3,5"},
    "on Tuesdays and Thursdays": {"cron": "0 9 * * 2,4"},
    "weekly on Friday at 4pm": {"cron": "0 16 * * 5"},
    "every month on the 15th": {"cron": "0 9 15 * *"},
    "on the first of every month": {"cron": "0 9 1 * *"},
}
EXPECTED = (
    {phrase: {"delay_minutes": minutes} for phrase, minutes in DELAYS.items()}
    | {phrase: {"run_at": f"2027-{moment}"} for phrase, moment in MOMENTS.items()}
    | REPEATS
)


@pytest.mark.parametrize("phrase", EXPECTED)
async def test_a_time_is_understood_wherever_it_stands(phrase):
    for sentence in (
        "remind me {} to stretch",
        "remind me to stretch {}",
        "{}, remind me to stretch",
    ):
        chat = Chat()
        reply = await chat.say(sentence.format(phrase))
        plain = {"instruction": "Reminder: stretch", "post_as_is": True}
        assert chat.calls == [("schedule_follow_up", plain | EXPECTED[phrase])], (sentence, reply)


@pytest.mark.parametrize(
    ("phrase", "question", "answer", "expected"),
    [
        ("at 9", "21:00 on Tuesday 2 March or 09:00 on Wednesday", "am", "03-03 09:00"),
        ("at 9", "21:00", "tonight", "03-02 21:00"),
        ("at 9", "21:00", "tomorrow", "03-03 09:00"),
        ("at 9", "21:00", "21:00", "03-02 21:00"),
        ("at 9", "21:00", "9:00", "03-03 09:00"),
        ("on Friday at 3", "03:00 on Friday 5 March or 15:00", "PM", "03-05 15:00"),
        ("on Friday at 3", "15:00", "p.m.", "03-05 15:00"),
        ("on Friday at 3", "15:00", "in the afternoon", "03-05 15:00"),
        ("on Friday at 3", "15:00", "afternoon, of course", "03-05 15:00"),
        ("on Friday at 3", "15:00", "the second one", "03-05 15:00"),
        ("on Friday at 3", "15:00", "I meant 3pm", "03-05 15:00"),
        ("on Friday at 3", "15:00", "actually make it 4:30pm", "03-05 16:30"),
        ("on Monday at half 3", "03:30 on Monday 8 March or 15:30", "pm", "03-08 15:30"),
        ("on Friday at midnight", "Friday 5 March or 00:00 on Saturday", "second", "03-06 00:00"),
        ("on sat 14th", "14 March 2027 is a Sunday", "the 13th", "03-13 09:00"),
        ("at 5pm on Purim", "couldn't read `on Purim`", "March 23", "03-23 17:00"),
        ("2 days before Purim", "couldn't read `Purim`", "March 21", "03-21 09:00"),
        ("next Friday", "Friday 5 March or Friday 12 March", "the 12th", "03-12 09:00"),
        ("next Friday at 4pm", "12 March", "this week", "03-05 16:00"),
        ("next Friday at 4pm", "12 March", "the latter", "03-12 16:00"),
        ("on 3/4", "4 March or Saturday 3 April", "April", "04-03 09:00"),
        ("later", "When?", "at 4pm", "03-02 16:00"),
        ("later", "When?", "4", "03-02 16:00"),
        ("later", "When?", "20 minutes", 20),
        ("in a few minutes", "When?", "in five", 5),
        ("today", "When?", "4pm", "03-02 16:00"),
        ("", "When?", "tomorrow at noon", "03-03 12:00"),
        ("today at 8am", "has passed", "tomorrow", "03-03 08:00"),
        ("on 2024-01-01", "has passed", "in an hour", 60),
        ("yesterday", "in the past", "tomorrow", "03-03 09:00"),
        ("on February 30", "no such date", "March 30", "03-30 09:00"),
        ("tomorrow at 25:00", "no such time", "23:00", "03-03 23:00"),
        ("at 3pm Narnia time", "time zone", "4pm", "03-02 16:00"),
        ("at 3pm and 5pm", "only one time", "5pm", "03-02 17:00"),
    ],
)
async def test_an_unclear_time_is_asked_about(phrase, question, answer, expected):
    chat = Chat()
    assert question in await chat.say(f"remind me {phrase} to stretch")
    assert chat.calls == []
    await chat.say(answer)
    time = (
        {"delay_minutes": expected} if isinstance(expected, int) else {"run_at": f"2027-{expected}"}
    )
    assert chat.arguments == {"instruction": "Reminder: stretch", "post_as_is": True} | time


async def test_one_answer_can_lead_to_another_question():
    chat = Chat()
    await chat.say("remind me to stretch")
    assert "12 March" in await chat.say("next Friday at 3")
    assert "15:00" in await chat.say("the 12th")
    await chat.say("pm")
    assert chat.arguments["run_at"] == "2027-03-12 15:00"


async def test_the_hour_of_a_repeat_is_asked_about():
    chat = Chat()
    assert "05:00 or 17:00" in await chat.say("remind me every weekday at 5 to go home")
    await chat.say("pm")
    assert chat.arguments["cron"] == "0 17 * * 1-5"


async def test_a_question_is_answered_only_by_who_was_asked_and_only_once():
    chat = Chat()
    await chat.say("remind me on Friday at 3 to stretch")
    assert "didn't understand" in await chat.say("am", name="Bo")
    await chat.say("pm")
    assert "didn't understand" in await chat.say("pm")
    assert [arguments["run_at"] for _, arguments in chat.calls] == ["2027-03-05 15:00"]
