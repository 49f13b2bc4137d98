"""Days named from today: "tomorrow", "next Friday", "the first Monday of next month".

A weekday, a week, a month and a day's number are read apart. `settled` makes them one date.
"""

import calendar
import re
from datetime import date, datetime, time, timedelta

from checkback.agents.rules.times.dates import (
    AFTER_A_WEEKDAY,
    MONTH,
    NO_SUCH_DATE,
    NOT_A_CLOCK,
    ORDINAL,
    month_number,
    next_date,
    ordinal_number,
)
from checkback.agents.rules.times.durations import NUMBER_WORD, UNIT, length_of, number
from checkback.agents.rules.times.hours import END_OF_DAY
from checkback.agents.rules.times.timing import (
    DAY,
    ENDS,
    ONE_TIME,
    WEEK,
    Fields,
    Length,
    Timing,
    form,
)
from checkback.times import WEEKDAYS

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu(?:rs?)?|fri|(?<!the )(?:sat|sun))"
_TOMORROW = r"(?:tomm?orr?ow|tmrw?|tmw)"
_COUNT = rf"(\d\d?|an?|{NUMBER_WORD})"
_WHICH_DAY = "That names no single day."


def weekday_number(name: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(name[:3].lower())


def settled(fields: Fields, now: datetime) -> Fields:
    """The fields with `weekday`, `week`, `month`, `day` and `nth` turned into `days`."""
    fields = dict(fields)
    weekday, week, month, day, nth = (
        fields.pop(name, None) for name in ("weekday", "week", "month", "day", "nth")
    )
    named = fields.pop("named", False)
    if (week or month) and weekday is None and not (day or nth) and _repeats_within(fields):
        period = [week + timedelta(n) for n in range(7)] if week else _days_of(month)
        first = max(period[0], now.date())
        return fields | {"days": (first,), "end": Timing(days=(period[-1],))}
    if named and not (day or nth or fields.get("days")):
        return {"fault": _WHICH_DAY} | fields  # "Next month" starts on its 1st; "in May" is vague.
    delay = fields.get("delay")
    if weekday is not None and not week and delay and delay == Length(days=delay.days // 7 * 7):
        week = _monday(fields.pop("delay").after(now).date())  # Monday in two weeks.
    if weekday is None and not (week or month or day or nth):
        return fields
    days = list(fields.get("days", ())) or _candidates(now, weekday, week, month, day, nth)
    if not days:
        return {"fault": NO_SUCH_DATE if day else _WHICH_DAY} | fields
    fitting = [
        each
        for each in days
        if weekday in (None, each.weekday())
        and week in (None, _monday(each))
        and month in (None, each.replace(day=1))
        and day in (None, each.day)
    ]
    if fitting:
        return fields | {"days": tuple(fitting)}
    fields.pop("days", None)
    clash = f"{days[0].day} {days[0]:%B %Y} is a {days[0]:%A}."
    return {"fault": ONE_TIME if weekday in (None, days[0].weekday()) else clash} | fields


def _repeats_within(fields: Fields) -> bool:
    """As in "every day next week", which ends with that week."""
    often = fields.get("every", WEEK) <= DAY or "weekdays" in fields
    return often and not fields.keys() & {"starting", "days"}


def _candidates(
    now: datetime,
    weekday: int | None,
    week: date | None,
    month: date | None,
    day: int | None,
    nth: int | None,
) -> list[date]:
    today = now.date()
    if day:
        return next_date(now, day, month.month, str(month.year)) if month else _next_nth(now, day)
    if nth:
        days = [each for each in _days_of(month) if weekday in (None, each.weekday())]
        return days[-1:] if nth < 0 else days[nth - 1 : nth]
    if month:
        return [month] if month > today and weekday is None and not week else []
    if week:
        return [week + timedelta(weekday or 0)] if weekday is not None or week > today else []
    ahead = ((weekday or 0) - now.weekday()) % 7
    return [today + timedelta(days) for days in ([ahead] if ahead else [0, 7])]


def _next_nth(now: datetime, day: int) -> list[date]:
    return sorted(each for month in range(1, 13) for each in next_date(now, day, month))[:1]


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def _days_of(month: date | None) -> list[date]:
    if month is None:
        return []
    last = calendar.monthrange(month.year, month.month)[1]
    return [month.replace(day=day) for day in range(1, last + 1)]


def _after(now: datetime, *days: int) -> Fields:
    return {"days": tuple(now.date() + timedelta(each) for each in days)}


def _weekday(found: re.Match[str], now: datetime) -> Fields:
    weekday, which = weekday_number(found["name"]), (found["which"] or "").lower()
    ahead = weekday - now.weekday()
    if "next" in which or "following" in which:
        # Said on a Tuesday, "next Friday" is in three days to some and in ten to others.
        return _after(now, ahead, ahead + 7) if ahead > 0 else _after(now, ahead + 7)
    if "coming" in which:
        return _after(now, ahead % 7 or 7)
    return _after(now, ahead % 7) if which else {"weekday": weekday}


def _weekday_and_number(found: re.Match[str], now: datetime) -> Fields:
    """In "Friday 23" it is a date, and in "Friday 10" an hour, unless the 10th is a Friday."""
    weekday, value = weekday_number(found[1]), int(found[2])
    if not 1 <= value <= 12:
        return {"weekday": weekday, "day": value or 32}
    if _next_nth(now, value)[0].weekday() == weekday:
        return {"weekday": weekday, "fault": f"{value} may be the date or the hour."}
    return {"weekday": weekday, "clocks": (time(value % 12), time(value % 12 + 12))}


def _weekdays_from_now(found: re.Match[str], now: datetime) -> Fields:
    first = (weekday_number(found[2]) - now.weekday()) % 7 or 7
    return _after(now, first + 7 * (int(number(found[1])) - 1))


def _working_days(found: re.Match[str], now: datetime) -> Fields:
    offsets = [offset for offset in range(1, 160) if (now.weekday() + offset) % 7 < 5]
    return _after(now, [0, *offsets][int(number(found[1] or "1"))])


def _end_of_week(now: datetime, days: int) -> Fields:
    return _after(now, days) | {"part": END_OF_DAY}


def _steps_ahead(words: str) -> int:
    return 2 if "after" in words.lower() else 0 if "this" in words.lower() else 1


def _week(found: re.Match[str], now: datetime) -> Fields:
    return {"week": _monday(now.date()) + timedelta(weeks=_steps_ahead(found[0]))}


def _month(found: re.Match[str], now: datetime) -> Fields:
    return {"month": Length(months=_steps_ahead(found[0])).after(now).date().replace(day=1)}


def _named_month(found: re.Match[str], now: datetime) -> Fields:
    month = month_number(found[1])
    year = int(found[2] or now.year + (month < now.month))
    return {"month": date(year, month, 1), "named": True}


def _nth(found: re.Match[str], _: datetime) -> Fields:
    nth = -1 if found[1].lower() == "last" else ordinal_number(found[1]) or 32
    return {"nth": nth} | ({"weekday": weekday_number(found[2])} if found[2] else {})


def _day(found: re.Match[str], _: datetime) -> Fields:
    return {"day": ordinal_number(found["day"]) or 32}


_THEN = rf"(?:{ENDS}|(?= (?:\d|{NUMBER_WORD} |{WEEKDAY}\b|next |this |noon|morning|evening)))"
_END_OF = r"(?:at |by )?(?:the )?end of "
_A_MONTH = rf"(?:{MONTH}|(?:next|this) month)\b"

FORMS = [
    form(rf"(?:on )?(?:the )?({ORDINAL}|last) (?:({WEEKDAY})|day)(?= (?:of|in) {_A_MONTH})", _nth),
    form(rf"(?:at |by )?(?:the )?end(?= of {_A_MONTH})", lambda *_: {"nth": -1}),
    form(rf"(?:in |(?<=of ))({MONTH})(?:,? (20\d\d))?{ENDS}", _named_month),
    form(
        rf"(?:in )?{_COUNT} (?:business|working|work|week) ?days? (?:from (?:now|today)|later)",
        _working_days,
    ),
    form(
        rf"(?:in {_COUNT}|(?:on )?(?:the )?next) (?:business|working|work|week) ?days?",
        _working_days,
    ),
    form(rf"{_COUNT} ({'|'.join(WEEKDAYS)})s from (?:now|today)", _weekdays_from_now),
    form(rf"(?:on |by |early )?{_TOMORROW}", lambda _, now: _after(now, 1)),
    form("(?:on )?the (?:next|following) day", lambda _, now: _after(now, 1)),
    form("(?:on |by )?today", lambda _, now: _after(now, 0)),
    form(
        rf"yesterday|(?<!the )(?:last|(?:this )?past|previous) (?:week|month|year|night|{WEEKDAY})",
        lambda *_: {"fault": "That is in the past."},
    ),
    form(
        rf"(?:on )?({WEEKDAY}) (\d\d?){NOT_A_CLOCK}(?! to \d| in the| at night){ENDS}",
        _weekday_and_number,
    ),
    form(
        r"(?:on |by )?(?P<which>(?:this |the )?(?:(?:up)?coming|next|following) |this )?"
        rf"(?P<name>{WEEKDAY})",
        _weekday,
    ),
    form(
        r"(?:on |(?<=until )|(?<=before )|(?<=after )|(?<=month )"
        rf"|{AFTER_A_WEEKDAY})(?:the )?(?P<day>{ORDINAL})"
        rf"(?: of the month)?{_THEN}",
        _day,
    ),
    form(rf"the (?P<day>{ORDINAL})(?= (?:of )?(?:next|this) month)", _day),
    form(rf"(?:on the |(?<=day )the |(?<=[\dm] )on )(?P<day>\d\d?)(?! {UNIT}){ENDS}", _day),
    form(r"on (?P<day>\d\d?)(?=(?:,| at) \d)", _day),
    form(
        rf"{_END_OF}(?:the |this )?week", lambda _, now: _end_of_week(now, (4 - now.weekday()) % 7)
    ),
    form(r"(?:at )?(?:the )?(?:start|beginning) of next week", _week),
    form(r"(?:at )?(?:the )?(?:start|beginning) of next month", _month),
    form(
        r"(?:at |on )?(?:this|(?:the )?same) (?:time|day) next (week|month|year)",
        lambda found, _: {"delay": length_of(f"1 {found[1]}")},
    ),
    form(rf"{_END_OF}next week", lambda _, now: _end_of_week(now, 11 - now.weekday())),
    form(rf"{_END_OF}(?:the )?month", lambda _, now: {"days": (_days_of(now.date())[-1],)}),
    form(r"(?:in )?(?:(?:the )?(?:next|following|this) week|(?:the )?week after next)", _week),
    form(r"(?:in )?(?:(?:the )?(?:next|following|this) month|(?:the )?month after next)", _month),
    form(
        r"(?:this|(?:on|at|over) the) weekend",
        lambda _, now: _after(now, max(5 - now.weekday(), 0)),
    ),
]
