"""Repeats: "every 10 minutes", "every weekday", "on Mondays and Thursdays", "monthly"."""

import re
from datetime import datetime, timedelta

from checkback.agents.rules.times.days import WEEKDAY, weekday_number
from checkback.agents.rules.times.durations import DURATION, NUMBER_WORD, UNIT, length_of, number
from checkback.agents.rules.times.hours import PART, PARTS
from checkback.agents.rules.times.timing import DAY, WEEK, Fields, Tally, form
from checkback.times import WEEKDAYS

RANGE_OF_HOURS = "I can't keep to a range of hours."

_EVERY = r"(?:once )?(?:every|each)(?: single)?"
_AND = r"(?:,? and |, ?| ?& ?|/| )"
_PLURAL = rf"(?:{'|'.join(WEEKDAYS)})s"
_A_DAY = rf"(?:{WEEKDAY}|weekend)s?"
_WORKDAY = r"(?:week ?day|work(?:ing)? ?day|business day)"
_LENGTHS = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "fortnightly": "2 weeks"}
_LENGTHS |= {
    "monthly": "1 month",
    "quarterly": "3 months",
    "yearly": "1 year",
    "annually": "1 year",
}
_COUNTS = {"twice": 2, "thrice": 3}
_WORKDAYS, _WEEKEND = frozenset(range(5)), frozenset((5, 6))
_EXCEPT = (
    r"(?:except|excluding|(?:but )?not|apart from|other than|but|skip(?:ping)?)(?: on| at| for)?"
)
_CLOCK = rf"(?:\d\d?(?:[:.]\d\d)?|{NUMBER_WORD}|noon|midnight)(?: ?[ap]m)?"
# "The daily report" names a thing.
_NO_ARTICLE = r"(?<!the )(?<!my )(?<!our )(?<!your )"


def _named_days(words: str) -> frozenset[int]:
    names = re.findall(rf"\b{WEEKDAY}", words, re.IGNORECASE)
    weekend = _WEEKEND if "weekend" in words.lower() else ()
    return frozenset(map(weekday_number, names)).union(weekend)


def _listed(found: re.Match[str], _: datetime) -> Fields:
    return {"weekdays": _named_days(found[0])}


def _range(found: re.Match[str], _: datetime) -> Fields:
    first, last = weekday_number(found[1]), weekday_number(found[2])
    return {"weekdays": frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))}


def _alternate_weeks(found: re.Match[str], now: datetime) -> Fields:
    offset = (weekday_number(found[1]) - now.weekday()) % 7 or 7
    return {"every": 2 * WEEK, "days": (now.date() + timedelta(offset),)}


def _every(words: str) -> Fields:
    length = length_of(words)
    if not length.months:
        every = {"every": length.days * DAY + length.minutes}
        return every | {"in_hours": True} if length.minutes == DAY else every
    if length.days or length.minutes or 12 % length.months:
        return {"fault": "I can repeat every 1, 2, 3, 4, 6 or 12 months."}
    return {"every_months": length.months}


def _tally(found: re.Match[str], _: datetime) -> Fields:
    """Only within an hour do the times go without saying: evenly apart."""
    count = int(number(found["count"])) if found["count"] else _COUNTS.get(found[1].lower())
    period = (found["period"] or _LENGTHS[found["adverb"].lower()].split()[1]).lower()
    if count == 1:
        return _every(f"1 {period}")
    if period == "hour" and count and 60 % count == 0:
        return {"every": 60 // count}
    return {"tally": Tally(count, period)}


FORMS = [
    form(
        rf"(twice|thrice|(?P<count>\d\d?|{NUMBER_WORD})(?: times| ?x)"
        r"|(?:several|multiple|a few|a couple(?: of)?) times)"
        rf"(?:(?: (?:an?|per|{_EVERY}) |/)(?P<period>hour|day|week|month|year)"
        r"|[ -](?P<adverb>(?:hour|dai|week|month|year)ly))",
        _tally,
    ),
    form(
        rf"between {_CLOCK} and {_CLOCK}|from {_CLOCK}(?: to | ?[-–] ?){_CLOCK}"
        rf"|(?:at )?{_CLOCK} ?[-–] ?{_CLOCK}(?<=[ap]m)|\d[\d:]* ?[ap]m to {_CLOCK}"
        r"|(?:(?:only )?(?:during|in|within|outside(?: of)?) )(?:the |my |our )?"
        r"(?:business|working|work|office|waking|opening) hours",
        lambda *_: {"fault": RANGE_OF_HOURS},
    ),
    form(
        rf"{_EXCEPT} (?:the )?{_A_DAY}(?:(?:{_AND}| or ){_A_DAY}){{0,6}}",
        lambda found, _: {"skipped": _named_days(found[0])},
    ),
    form(
        rf"(?:on )?the (?:last|first|second|third) (?:day|{WEEKDAY}) of {_EVERY} month",
        lambda *_: {"fault": "I can repeat monthly only on a date, such as `on the 28th`."},
    ),
    form(rf"(?:{_EVERY} |on |from )?({WEEKDAY})(?: to | through | ?- ?)({WEEKDAY})", _range),
    form(rf"{_EVERY} (?:other|second) ({WEEKDAY})", _alternate_weeks),
    form(rf"{_EVERY} {WEEKDAY}(?:{_AND}{WEEKDAY}){{0,6}}", _listed),
    form(rf"(?:(?<=week )|(?<=weekly ))on {WEEKDAY}(?:{_AND}{WEEKDAY}){{1,6}}", _listed),
    form(rf"(?:on )?{_PLURAL}(?! from)(?:{_AND}{_PLURAL}){{0,6}}", _listed),
    form(rf"(?:on )?{WEEKDAY}(?= {PART}s)", _listed),
    form(
        rf"{_EVERY} {_WORKDAY}|(?:(?:but )?only )?on {_WORKDAY}s|weekdays(?! from)(?: only)?"
        rf"|(?:on )?{_WORKDAY}(?= {PART}s)",
        lambda *_: {"weekdays": _WORKDAYS},
    ),
    form(rf"{_EVERY} weekend|(?:on |at )?(?:weekends|weekend(?= {PART}s))", _listed),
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
    form(
        rf"{_NO_ARTICLE}({'|'.join(_LENGTHS)})",
        lambda found, _: _every(_LENGTHS[found[1].lower()]),
    ),
    form("everyday", lambda *_: {"every": DAY}),
    form(rf"{_EVERY} quarter(?! of| hour| past| to \d)", lambda *_: {"every_months": 3}),
    form(
        rf"{_EVERY} (?:few {UNIT}|so often|now and then)|regularly|periodically"
        rf"|{_NO_ARTICLE}(?:bi|semi)-?(?:weekly|monthly|annually)",
        lambda *_: {"fault": "I need an exact interval, such as `every 10 minutes`."},
    ),
]
