"""Days: "tomorrow", "next Friday", "3 March", "2027-03-05"."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from checkback.agents.rules.times.durations import DAY, DURATION, NUMBER_WORD, minutes_in, number
from checkback.agents.rules.times.timing import Fields, form
from checkback.times import WEEKDAYS

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu(?:rs?)?|fri|(?<!the )(?:sat|sun))"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_TOMORROW = r"(?:tomm?orr?ow|tmrw?)"
_ON = rf"(?:on )?(?:{WEEKDAY},? )?(?:the )?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?"


def weekday_number(name: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(name[:3].lower())


def month_number(name: str) -> int:
    return "janfebmaraprmayjunjulaugsepoctnovdec".index(name[:3].lower()) // 3 + 1


def _after(now: datetime, days: int) -> Fields:
    return {"days": (now.date() + timedelta(days),)}


def _next_date(now: datetime, day: int, month: int, year: str | None) -> list[date]:
    years = [int(f"20{year}"[-4:])] if year else range(now.year, now.year + 9)
    for candidate in years:
        with suppress(ValueError):
            if year or date(candidate, month, day) >= now.date():
                return [date(candidate, month, day)]
    return []


def _dates(days: list[date]) -> Fields:
    return {"days": tuple(sorted(set(days)))} if days else {"fault": "There is no such date."}


def _date(found: re.Match[str], now: datetime) -> Fields:
    month = int(found["month"]) if found["month"].isdigit() else month_number(found["month"])
    return _dates(_next_date(now, int(found["day"]), month, found["year"]))


def _slashed(found: re.Match[str], now: datetime) -> Fields:
    """3/4 is in March to some and in April to others."""
    one, other, year = int(found[1]), int(found[2]), found[3]
    return _dates(_next_date(now, one, other, year) + _next_date(now, other, one, year))


def _day_of_month(found: re.Match[str], now: datetime) -> Fields:
    day = 1 if found[1].lower() == "first" else int(found[1][:-2])
    days = [each for month in range(1, 13) for each in _next_date(now, day, month, None)]
    return _dates(sorted(days)[:1])


def _weekday(found: re.Match[str], now: datetime) -> Fields:
    offset = weekday_number(found["name"]) - now.weekday()
    words = found[0].lower()
    if "next week" in words:
        return _after(now, offset + 7)
    if "next" in words:
        # Said on a Tuesday, "next Friday" is in three days to some and in ten to others.
        offsets = [offset, offset + 7] if offset > 0 else [offset + 7]
    else:
        offsets = [0, 7] if offset == 0 and "this" not in words else [offset % 7]
    return {"days": tuple(now.date() + timedelta(days) for days in offsets)}


def _length_from_day(found: re.Match[str], now: datetime) -> Fields:
    named = found["name"].lower()
    if re.fullmatch(WEEKDAY, named):
        offset = (weekday_number(named) - now.weekday()) % 7
    else:
        offset = 0 if named == "today" else 1
    return _after(now, offset + min(minutes_in(found["length"]) // DAY, 36500))


def _working_days(found: re.Match[str], now: datetime) -> Fields:
    offsets = [offset for offset in range(1, 150) if (now.weekday() + offset) % 7 < 5]
    return _after(now, [0, *offsets][int(number(found[1]))])


def _end_of_month(now: datetime) -> int:
    return calendar.monthrange(now.year, now.month)[1] - now.day


def _iso(found: re.Match[str], now: datetime) -> Fields:
    fields = _date(found, now)
    if found["clock"]:
        fields["clocks"] = (time.fromisoformat(found["clock"]),)
    return fields | ({"zone": "UTC"} if found["utc"] else {})


FORMS = [
    form(
        rf"(?:at )?{_ON}(?P<year>\d{{4}})-(?P<month>\d\d?)-(?P<day>\d\d?)"
        r"(?:T(?P<clock>(?:[01]\d|2[0-3]):[0-5]\d)(?::\d\d)?(?P<utc>Z)?)?",
        _iso,
    ),
    form(rf"{_ON}{_DAY}\.? (?:of )?(?P<month>{MONTH}){_YEAR}", _date),
    form(rf"{_ON}(?P<month>{MONTH})\.? (?:the )?{_DAY}{_YEAR}", _date),
    form(rf"{_ON}(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)", _date),
    form(r"(?:on |(?<=until ))(\d\d?)/(\d\d?)(?:/((?:20)?\d\d))?", _slashed),
    form(
        rf"(?:on |(?<=until )|{WEEKDAY},? )the (\d\d?(?:st|nd|rd|th)|first)(?: of the month)?"
        r"(?! floor)",
        _day_of_month,
    ),
    form(rf"{DURATION} from (?P<name>today|{_TOMORROW}|{WEEKDAY})", _length_from_day),
    form(rf"(?:the )?day after {_TOMORROW}", lambda _, now: _after(now, 2)),
    form(rf"in (\d\d?|an?|{NUMBER_WORD}) (?:business|working) days?", _working_days),
    form(rf"(?:early )?{_TOMORROW}", lambda _, now: _after(now, 1)),
    form("today", lambda _, now: _after(now, 0)),
    form(rf"yesterday|last (?:week|night|{WEEKDAY})", lambda *_: {"fault": "That is in the past."}),
    form(
        rf"(?:next week,? )?(?:on )?(?:this coming |this |coming |next )?(?P<name>{WEEKDAY})"
        r"(?: (?:of )?(?:next|this) week)?",
        _weekday,
    ),
    form("next week", lambda _, now: _after(now, 7 - now.weekday())),
    form("next month", lambda _, now: _after(now, _end_of_month(now) + 1)),
    form(
        r"(?:this|(?:on|at|over) the) weekend",
        lambda _, now: _after(now, max(5 - now.weekday(), 0)),
    ),
    form(
        r"(?:at |by )?(?:the )?end of (?:the |this )?week",
        lambda _, now: _after(now, (4 - now.weekday()) % 7) | {"part": time(17)},
    ),
    form(
        r"(?:at |by )?(?:the )?end of (?:the |this )?month",
        lambda _, now: _after(now, _end_of_month(now)),
    ),
]
