"""Numbers and lengths of time: "twenty-five", "1h30m", "an hour and a half"."""

import math
import re

from checkback.agents.rules.times.timing import form

HOUR, DAY, WEEK = 60, 1440, 10080

_SMALL = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_VALUES = {word: index + 1.0 for index, word in enumerate(_SMALL.split("|"))}
_VALUES |= {word: index * 10 + 20.0 for index, word in enumerate(_TENS.split("|"))}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25, "couple": 2.0}
_UNITS = {"mo": 30 * DAY, "s": 1 / 60, "m": 1, "h": HOUR, "d": DAY, "w": WEEK}
_UNITS |= {"f": 2 * WEEK, "y": 365 * DAY}

NUMBER_WORD = rf"(?:(?:{_TENS})(?:[ -](?:{_SMALL})\b)?|(?:{_SMALL})\b)"
UNIT = (
    r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|fortnights?|months?|years?"
    r"|(?<=\d)[smhdw]|(?<=\d )[mhd])(?![a-z])"
)
_AMOUNT = (
    r"(?:(?:a |one |three )?(?:half|quarters?|couple)(?: of)?(?: an?)?|an?(?= )"
    rf"|(?:\d{{1,7}}(?:\.\d{{1,3}})?|{NUMBER_WORD})(?: and a half)?(?: more)?)"
)
_PART = rf"({_AMOUNT})[ -]?({UNIT})( and a half(?! {UNIT})|(?<=h)[0-5]\d\b)?"
DURATION = rf"(?P<length>{_PART}(?:(?:,? and |,? )?{_PART}){{0,3}})"
_ABOUT = r"(?:(?:about|around|roughly|approximately|exactly|another|like|just|say) |~ ?)?"


def number(words: str) -> float:
    """The value of "12", "forty-five", "two and a half", "three quarters of an" or "a"."""
    whole, half, _ = words.lower().partition(" and a half")
    value, factor = None, 1.0
    for word in re.split("[ -]", whole):
        if word in _VALUES or word[:1].isdigit():
            value = (value or 0) + (_VALUES.get(word) or float(word))
        factor *= _FRACTIONS.get(word, 1)
    return (1 if value is None else value) * factor + (0.5 if half else 0)


def minutes_in(duration: str) -> int:
    """Rounded up, since a follow-up must not come early."""
    total = 0.0
    for amount, unit, extra in re.findall(_PART, duration.lower()):
        size = next(size for start, size in _UNITS.items() if unit.startswith(start))
        total += number(amount) * size
        if extra:
            total += int(extra) if extra.isdigit() else size / 2
    return math.ceil(round(total, 6))


FORMS = [
    form(
        rf"(?:in )?{_ABOUT}{DURATION} (?:from now|later)",
        lambda found, _: {"delay": minutes_in(found["length"])},
    ),
    form(
        rf"{DURATION} before(?: that)?",
        lambda found, _: {"early": minutes_in(found["length"])},
    ),
    form(
        rf"(?:in|after|(?:wait|sleep|hold on|hang on)(?: for)?|give (?:it|me)) {_ABOUT}{DURATION}"
        r"(?:'s?)?(?: time| or so)?",
        lambda found, _: {"delay": minutes_in(found["length"])},
    ),
    form(
        rf"(?:for(?: up to| at most)?|within|(?:for|over|during) the next) {_ABOUT}{DURATION}",
        lambda found, _: {"span": minutes_in(found["length"])},
    ),
    form(
        r"(?:for|over|during) the next (hour|day|week|month)",
        lambda found, _: {"span": minutes_in(f"1 {found[1]}")},
    ),
    form(
        rf"in (\d{{1,2}}|{NUMBER_WORD})(?= to | about |[.,!?]|$)",
        lambda found, _: {"delay": int(number(found[1]))},
    ),
    form(
        rf"(?:in|after|wait) (?:a (?:little )?(?:bit|while|moment|sec)|(?:a few|some) {UNIT})"
        r"|later(?: on)?|(?<!as )soon|shortly|some ?time|at some point|eventually",
        lambda *_: {"vague": True},
    ),
]
