"""Numbers and lengths of time: "twenty-five", "1h30m", "an hour and a half"."""

import math
import re
from datetime import datetime

from checkback.agents.rules.times.timing import (
    DAY,
    ENDS,
    HOUR,
    ONE_TIME,
    WEEK,
    Fields,
    Length,
    form,
)

_SMALL = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_VALUES = {word: index + 1.0 for index, word in enumerate(_SMALL.split("|"))}
_VALUES |= {word: index * 10 + 20.0 for index, word in enumerate(_TENS.split("|"))}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25, "couple": 2.0}
_MINUTES_IN = {"s": 1 / 60, "m": 1, "h": HOUR, "d": DAY, "w": WEEK, "f": 2 * WEEK}

NUMBER_WORD = rf"(?:(?:{_TENS})(?:[ -](?:{_SMALL})\b)?|(?:{_SMALL})\b)"
UNIT = (
    r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|fortnights?|months?|years?|yrs?"
    r"|(?<=\d)[smhdw]|(?<=\d )[mhd])(?![a-z])"
)
_AMOUNT = (
    r"(?:(?:a |one |three )?(?:half|quarters?|couple)(?: of)?(?: an?)?|an?(?= )"
    rf"|(?:\d{{1,7}}(?:\.\d{{1,3}})?|{NUMBER_WORD})(?: and a (?:half|quarter))?(?: more)?)"
)
# After hours, a bare number is minutes: "1h30", "1 hr 30", "an hour and 15".
_ODD_MINUTES = (
    r"(?:(?<=h)|(?<=hr)|(?<=hrs)|(?<=hour)|(?<=hours))(?: and | )?"
    rf"(?:[0-5]?\d|{NUMBER_WORD}){ENDS}"
)
_PART = rf"({_AMOUNT})[ -]?({UNIT})( and a (?:half|quarter)(?! {UNIT}| of)|{_ODD_MINUTES})?"
DURATION = rf"(?P<length>{_PART}(?:(?:,? and |,? )?{_PART}){{0,3}})"
_ABOUT = r"(?:(?:about|around|roughly|approximately|exactly|another|like|just|say) |~ ?)?"


def number(words: str) -> float:
    """The value of "12", "forty-five", "two and a half", "three quarters of an" or "a"."""
    whole, _, fraction = words.lower().partition(" and a ")
    value, factor = None, 1.0
    for word in re.split("[ -]", whole):
        if word in _VALUES or word[:1].isdigit():
            value = (value or 0) + (_VALUES.get(word) or float(word))
        factor *= _FRACTIONS.get(word, 1)
    return (1 if value is None else value) * factor + _FRACTIONS.get(
        fraction.removesuffix(" more"), 0
    )


def length_of(duration: str) -> Length:
    """Minutes are rounded up, since a follow-up must not come early."""
    months = calendar_minutes = minutes = 0.0
    for amount, unit, extra in re.findall(_PART, duration, re.IGNORECASE):
        count, unit, extra = number(amount), unit.lower(), extra.lower()
        if extra.startswith(" and a "):
            count += _FRACTIONS[extra.split()[-1]]
        elif extra:
            minutes += number(extra)
        if unit.startswith(("mo", "y")):
            months += count * (12 if unit[0] == "y" else 1)
        elif (size := _MINUTES_IN.get(unit[0], 1 / 60)) >= DAY:
            calendar_minutes += count * size
        else:
            minutes += count * size
    days, rest = divmod(calendar_minutes + months % 1 * 30 * DAY, DAY)
    return Length(int(months), int(days), math.ceil(round(minutes + rest, 6)))


def _delay(found: re.Match[str], _: datetime) -> Fields:
    units = [unit[:2].lower() for _, unit, _ in re.findall(_PART, found["length"], re.IGNORECASE)]
    if len(set(units)) < len(units):  # In 10 minutes and 30 minutes.
        return {"fault": ONE_TIME}
    return {"delay": length_of(found["length"])}


def _offset(found: re.Match[str], _: datetime) -> Fields:
    length = length_of(found["length"] or f"1 {found['unit']}")
    return {"offset": length if found["after"] else -length}


def _span(found: re.Match[str], now: datetime) -> Fields:
    words = found.groupdict().get("length") or f"1 {found[1]}"
    return {"span": length_of(words).minutes_from(now)}


FORMS = [
    form(rf"(?:in )?{_ABOUT}{DURATION} (?:from now|later)", _delay),
    form(
        rf"(?:in |on |at )?(?:{DURATION}|(?:the )?(?P<unit>day|week|month)(?! from| early))"
        r" (?:(?P<after>after|from)|before(?:hand)?|earlier|early"
        r"|ahead(?: of(?: time)?)?|in advance(?: of)?|prior(?: to)?)(?: that| it| then)?",
        _offset,
    ),
    form(
        r"(?<!in )(?P<length>(?:a|one|two|three|\d) (?:weeks?|fortnight))"
        r"(?= on \w+day\b| today| tomorrow)",
        lambda found, _: {"offset": length_of(found["length"])},
    ),
    form(
        rf"(?:in|after|(?:wait|sleep|hold on|hang on)(?: for)?|give (?:it|me)) {_ABOUT}{DURATION}"
        r"(?:'s?)?(?: time| or so)?",
        _delay,
    ),
    form(
        rf"(?:for(?: up to| at most)?|within|(?:for|over|during) the next) {_ABOUT}{DURATION}",
        _span,
    ),
    form(r"(?:for|over|during) the next (hour|day|week|month)", _span),
    form(
        rf"in (\d{{1,2}}|{NUMBER_WORD})(?= to (?!\d)| about |[.,!?]|$)",
        lambda found, _: {"delay": Length(minutes=int(number(found[1])))},
    ),
    form(
        rf"(?:in|after|wait) (?:a (?:little )?(?:bit|while|moment|sec)|(?:a few|some) {UNIT})"
        r"|later(?: on)?|(?<!as )soon|shortly|some ?time|at some point|eventually",
        lambda *_: {"vague": True},
    ),
]
