"""Repeats: "every 10 minutes", "every weekday", "on Mondays and Thursdays", "monthly"."""

import re
from datetime import datetime, timedelta

from checkback.agents.rules.times.days import WEEKDAY, weekday_number
from checkback.agents.rules.times.durations import (
    DAY,
    DURATION,
    HOUR,
    UNIT,
    WEEK,
    minutes_in,
    number,
)
from checkback.agents.rules.times.hours import PART, PARTS
from checkback.agents.rules.times.timing import Fields, form
from checkback.times import WEEKDAYS

_EVERY = r"(?:once )?(?:every|each)(?: single)?"
_AND = r"(?:,? and |, ?| ?& ?|/| )"
_PLURAL = rf"(?:{'|'.join(WEEKDAYS)})s"
_WORKDAY = r"(?:week ?day|work(?:ing)? ?day|business day)"
_LENGTHS = {"hourly": HOUR, "daily": DAY, "weekly": WEEK, "fortnightly": 2 * WEEK}
# "The daily report" names a thing.
_NO_ARTICLE = r"(?<!the )(?<!my )(?<!our )(?<!your )"


def _cron_day(name: str) -> str:
    return str((weekday_number(name) + 1) % 7)


def _listed(found: re.Match[str], _: datetime) -> Fields:
    names = re.findall(WEEKDAY, found[0], re.IGNORECASE)
    return {"weekdays": ",".join(sorted({_cron_day(name) for name in names}))}


def _range(found: re.Match[str], _: datetime) -> Fields:
    first, last = weekday_number(found[1]), weekday_number(found[2])
    days = sorted((first + step + 1) % 7 for step in range((last - first) % 7 + 1))
    return {"weekdays": "1-5" if days == [1, 2, 3, 4, 5] else ",".join(map(str, days))}


def _alternate_weeks(found: re.Match[str], now: datetime) -> Fields:
    offset = (weekday_number(found[1]) - now.weekday()) % 7 or 7
    return {"every": 2 * WEEK, "days": (now.date() + timedelta(offset),)}


def _every(length: str) -> Fields:
    if re.fullmatch("(?:1|a|one) month", length, re.IGNORECASE):
        return {"monthly": True}
    return {"every": minutes_in(length)}


def _times_a(found: re.Match[str], _: datetime) -> Fields:
    times = 2 if found[1].lower() == "twice" else max(int(number(found[1])), 1)
    return {"every": minutes_in(f"1 {found[2]}") // times}


FORMS = [
    form(
        r"(?:between|from) \d[\d:]{0,4} ?(?:[ap]m )?(?:and|to) \d[\d:]{0,4}(?: ?[ap]m)?",
        lambda *_: {"fault": "I can't keep to a range of hours."},
    ),
    form(
        rf"(?:on )?the (?:last|first|second|third) (?:day|{WEEKDAY}) of {_EVERY} month",
        lambda *_: {"fault": "I can repeat monthly only on a date, such as `on the 28th`."},
    ),
    form(rf"(?:{_EVERY} |on |from )?({WEEKDAY})(?: to | through | ?- ?)({WEEKDAY})", _range),
    form(rf"{_EVERY} (?:other|second) ({WEEKDAY})", _alternate_weeks),
    form(rf"{_EVERY} {WEEKDAY}(?:{_AND}{WEEKDAY}){{0,6}}", _listed),
    form(rf"(?:on )?{_PLURAL}(?:{_AND}{_PLURAL}){{0,6}}", _listed),
    form(
        rf"{_EVERY} {_WORKDAY}|on {_WORKDAY}s|weekdays|(?:except|but not) (?:on |at )?weekends",
        lambda *_: {"weekdays": "1-5"},
    ),
    form(
        rf"{_EVERY} weekend|(?:on |at )?weekends",
        lambda *_: {"weekdays": "0,6"},
    ),
    form(
        rf"{_EVERY} ({PART})|{_NO_ARTICLE}(night)ly",
        lambda found, _: {"every": DAY, "part": PARTS[(found[1] or found[2]).lower()]},
    ),
    form(rf"{_EVERY} {DURATION}", lambda found, _: _every(found["length"])),
    form(rf"{_EVERY} (?:other|second) ({UNIT})", lambda found, _: _every(f"2 {found[1]}")),
    form(
        rf"(?:(?:of )?{_EVERY}|once an?|once per) ({UNIT})",
        lambda found, _: _every(f"1 {found[1]}"),
    ),
    form(r"(twice|(?:\d\d?|three|four|five|six) times) (?:an?|per) (hour|day|week)", _times_a),
    form(
        rf"{_NO_ARTICLE}({'|'.join(_LENGTHS)})",
        lambda found, _: {"every": _LENGTHS[found[1].lower()]},
    ),
    form("everyday", lambda *_: {"every": DAY}),
    form(rf"{_NO_ARTICLE}monthly", lambda *_: {"monthly": True}),
    form(
        rf"{_EVERY} (?:few {UNIT}|so often|now and then)|regularly|periodically",
        lambda *_: {"fault": "I need an exact interval, such as `every 10 minutes`."},
    ),
]
