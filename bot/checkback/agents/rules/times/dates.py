"""Dates on the calendar: "3 March", "May twenty-first", "2027-03-05", "Christmas Eve"."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from checkback.agents.rules.times.durations import UNIT
from checkback.agents.rules.times.timing import ENDS, Fields, form

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
NO_SUCH_DATE = "There is no such date."

_FIRST_NINE = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_FIRST_TWENTY = (
    f"{_FIRST_NINE}|tenth|eleventh|twelfth|thirteenth|fourteenth|fifteenth|sixteenth|seventeenth"
    "|eighteenth|nineteenth|twentieth"
)
ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty|thirty)[ -]?(?:{_FIRST_NINE})|thirtieth|{_FIRST_TWENTY})"
)
NOT_A_CLOCK = rf"(?! ?(?:[ap]\.? ?m\b|o'? ?clock|{UNIT}))"
AFTER_A_WEEKDAY = r"(?<=day )|(?<=day, )|(?<=\b(?:mon|tue|wed|thu|fri|sat|sun) )"
_ON = r"(?:on )?(?:the )?"
_DAY = rf"(?P<day>{ORDINAL}|\d\d?)"
_MONTH = rf"(?P<month>{MONTH})"
_YEAR = r"(?:(?:, ?| of | in |[ /-]|\. ?)(?P<year>(?:19|20|')\d\d|(?:next|this) year))?"
# Only those that fall on the same date in every year and country.
_HOLIDAYS = {
    "(?:christmas|xmas) eve": (24, 12),
    "(?:christmas|xmas)(?: day)?": (25, 12),
    "new year(?:'?s)? eve": (31, 12),
    "new year(?:'?s)?(?: day)?": (1, 1),
    r"(?:st\.? |saint )?valentine'?s day": (14, 2),
    "halloween": (31, 10),
}


def month_number(name: str) -> int:
    return "janfebmaraprmayjunjulaugsepoctnovdec".index(name[:3].lower()) // 3 + 1


def ordinal_number(words: str) -> int:
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    tens, ones = re.split("(?<=ty)[ -]?|^(?!twenty|thirty)", words.lower(), maxsplit=1)
    if ones == "thirtieth":
        return 30
    return {"twenty": 20, "thirty": 30}.get(tens, 0) + _FIRST_TWENTY.split("|").index(ones) + 1


def next_date(now: datetime, day: int, month: int, year: str | None = None) -> list[date]:
    """Empty if there is none."""
    year = year and year.lstrip("'")
    if year and not year.isdigit():
        year = str(now.year + year.lower().startswith("next"))
    years = [int(f"20{year}"[-4:])] if year else range(now.year, now.year + 9)
    for candidate in years:
        with suppress(ValueError):
            if year or date(candidate, month, day) >= now.date():
                return [date(candidate, month, day)]
    return []


def _dates(days: list[date]) -> Fields:
    if not days or not all(1900 <= day.year < 2200 for day in days):
        return {"fault": NO_SUCH_DATE}
    return {"days": tuple(sorted(set(days)))}


def _date(found: re.Match[str], now: datetime) -> Fields:
    month = int(found["month"]) if found["month"].isdigit() else month_number(found["month"])
    return _dates(next_date(now, ordinal_number(found["day"]), month, found["year"]))


def _either_order(found: re.Match[str], now: datetime) -> Fields:
    """3/4 is in March to some and in April to others."""
    one, other, year = int(found[1]), int(found[2]), found[3]
    return _dates(next_date(now, one, other, year) + next_date(now, other, one, year))


def _iso(found: re.Match[str], now: datetime) -> Fields:
    fields = _date(found, now)
    if found["clock"]:
        fields |= {"clocks": (time.fromisoformat(found["clock"]),), "exact": True}
    return fields | ({"zone": "UTC"} if found["utc"] else {})


def _holiday(found: re.Match[str], now: datetime) -> Fields:
    named = (on for name, on in _HOLIDAYS.items() if re.fullmatch(name, found[1], re.IGNORECASE))
    return _dates(next_date(now, *next(named), found["year"]))


FORMS = [
    form(
        rf"(?:at )?{_ON}(?P<year>\d{{4}})[-/.](?P<month>\d\d?|{MONTH})[-/.](?P<day>\d\d?)"
        r"(?:T(?P<clock>(?:[01]\d|2[0-3]):[0-5]\d)(?::\d\d)?(?P<utc>Z)?)?",
        _iso,
    ),
    form(r"on (?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)", _date),
    form(rf"on (?P<year>20\d\d),? {_MONTH}\.? {_DAY}", _date),
    form(rf"(?<!at ){_ON}{_DAY}(?:\.? ?|[/-]|(?: day)? of |, ){_MONTH}{_YEAR}", _date),
    form(rf"{_ON}{_MONTH}(?:\.? ?|[/-]|, )(?:the )?{_DAY}{NOT_A_CLOCK}{_YEAR}", _date),
    form(rf"{_ON}(?P<day>\d\d?)\.(?P<month>0?\d|1[012])\.(?P<year>20\d\d)", _date),
    form(rf"{_ON}(\d\d?)[/.-](\d\d?)[/.-](20\d\d)", _either_order),
    form(
        r"(?:on |(?<=until )|(?<=before )|(?<=after )|(?<=from )"
        rf"|{AFTER_A_WEEKDAY})"
        r"(\d\d?)/(\d\d?)(?:/(\d\d))?",
        _either_order,
    ),
    form(rf"on (\d\d?)[.-](\d\d?)(?:[.-](\d\d))?{ENDS}", _either_order),
    form(
        r"(?:on |next |this |(?<=until )|(?<=before )|(?<=after ))"
        rf"({'|'.join(_HOLIDAYS)}){_YEAR}",
        _holiday,
    ),
]
