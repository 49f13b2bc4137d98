"""Times of day: "3pm", "15:30", "half past nine", "noon", "tonight", and their zones."""

import re
from datetime import datetime, time
from zoneinfo import ZoneInfo

from checkback.agents.rules.times.durations import NUMBER_WORD, UNIT, number
from checkback.agents.rules.times.timing import ENDS, Fields, Length, form
from checkback.zones import zones_meant

PARTS = {"morning": time(9), "afternoon": time(15), "evening": time(18), "night": time(20)}
PART = f"(?:{'|'.join(PARTS)})"
MIDNIGHT = time(0)
END_OF_DAY = time(17)

_SHORT_ZONES = "utc|gmt|ces?t|bst|[ecp][sd]?t|m[sd]t|eastern|pacific|jst|ist"
_REGIONS = ("europe", "america", "asia", "australia", "africa", "pacific")
_AT = r"(?:(?:at|by|around|@) ?(?:about |around |exactly )?)"
_HOUR = rf"(?P<hour>\d{{1,2}}|{NUMBER_WORD})"
_MINUTE_WORDS = rf"(?:oh? |(?=ten|eleven|twe|thirt|\w+teen|\w+ty)){NUMBER_WORD}"
_MINUTE = rf"(?:[:.h ]?(?P<minute>\d\d|{_MINUTE_WORDS})(?::\d\d)?)?"
_HALF = r"(?: ?(?P<half>[ap])\.? ?m\b\.?)"
_SHARP = r"(?: ?o'? ?clock| sharp|-?ish)"
_EARLY_OR_LATE = r"(?:(?:early|late) )?"


def _clocks(hour: int, minute: int, half: str | None, exact: bool = False) -> Fields:
    if hour > 24 or minute > 59 or (half and hour > 12 and half.lower() == "a"):
        return {"fault": "There is no such time of day."}
    if half:
        return {"clocks": (time(hour % 12 + (12 if half.lower() == "p" else 0), minute),)}
    if hour == 0:
        return {"clocks": (time(0, minute),), "exact": True}
    if exact or hour > 12:
        return {"clocks": (time(hour % 24, minute),)}
    return {"clocks": (time(hour % 12, minute), time(hour % 12 + 12, minute))}


def _clock(found: re.Match[str], _: datetime) -> Fields:
    groups = found.groupdict()
    minute = int(number(groups.get("minute") or "0"))
    exact = found["hour"].startswith("0") or bool(re.search(r"\dh|\d{4}", found[0]))
    return _clocks(int(number(found["hour"])), minute, groups.get("half"), exact)


def _trailing_clock(found: re.Match[str], now: datetime) -> Fields:
    """One that counts only after other words of time, as in "tomorrow nine thirty"."""
    return _clock(found, now) | {"trails": True}


def _past_or_to(found: re.Match[str], _: datetime) -> Fields:
    minutes = {"half": 30, "quarter": 15}.get(found["by"].lower()) or int(number(found["by"]))
    if twelve := found.groupdict().get("twelve"):
        fields: Fields = {"clocks": (MIDNIGHT if "night" in twelve.lower() else time(12),)}
    else:
        fields = _clocks(int(number(found["hour"])), 0, found["half"])
    shift = minutes if (found["way"] or "past").lower() in ("past", "after") else -minutes
    if "clocks" in fields:
        shifted = (divmod((clock.hour * 60 + shift) % 1440, 60) for clock in fields["clocks"])
        fields["clocks"] = tuple(sorted(time(hour, minute) for hour, minute in shifted))
    return fields


def _part(found: re.Match[str], _: datetime) -> Fields:
    return {"part": PARTS[found["part"].lower()]}


def _zone(found: re.Match[str], now: datetime) -> Fields:
    """Blank if it is unknown, or could be several and the person's own is not among them."""
    word = found[1].lower()
    if offset := re.fullmatch(r"(?:utc|gmt)([+-])0?(\d+)", word):
        word = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"  # These names flip the sign.
    zones = zones_meant(word, now)
    own = [zone for zone in zones if now.astimezone(ZoneInfo(zone)).utcoffset() == now.utcoffset()]
    return {"zone": zones[0] if len(zones) == 1 else next(iter(own), "")}


FORMS = [
    form(
        rf"{_AT}?(?:a )?(?P<by>half|quarter|five|ten|twenty(?:[ -]five)?"
        rf"|(?<=at )(?:5|10|15|20|25)|(?:[1-5]?\d|{NUMBER_WORD})(?= past| min))"
        rf"(?: min(?:ute)?s?)? (?P<way>past|to|till?|after(?= \w+{ENDS}))"
        rf" (?:{_HOUR}{_SHARP}?{_HALF}?|(?P<twelve>noon|mid[ -]?day|mid[ -]?night))",
        _past_or_to,
    ),
    form(rf"{_AT}(?P<by>half)(?P<way>) {_HOUR}{_HALF}?(?! {UNIT})", _past_or_to),
    form(
        rf"{_AT}?(?:12(?::00)?{_SHARP}? ?)?(?:noon(?:ish)?|mid[ -]?day|lunch ?time)|at lunch",
        lambda *_: _clocks(12, 0, "p"),
    ),
    form(rf"{_AT}?(?:12(?::00)?{_SHARP}? )?mid[ -]?night", lambda *_: {"clocks": (MIDNIGHT,)}),
    form(rf"{_AT}?{_HOUR}{_MINUTE}{_SHARP}?{_HALF}{_SHARP}?", _clock),
    form(rf"(?:{_AT}|(?<=day )|(?<=row )|(?=\d\d?:)){_HOUR}{_MINUTE}(?P<half>[ap])", _clock),
    form(rf"{_AT}?(?P<hour>\d{{1,2}}):(?P<minute>\d\d)(?::\d\d)?h?{_SHARP}?", _clock),
    form(rf"{_AT}?{_HOUR}(?: ?o'? ?clock|-?ish)", _clock),
    form(rf"{_AT}(?P<hour>\d\d):?(?P<minute>\d\d) ?(?:hrs|hours)", _clock),
    form(rf"(?:(?<=day )|(?<=row )){_HOUR}(?= to | about |[,.]?$|, )", _clock),
    form(rf"(?:{_AT}|(?<=until )|(?<=till )){_HOUR}{_MINUTE}h?{_SHARP}?(?! {UNIT}|%)", _clock),
    form(rf"{_HOUR}{_MINUTE}(?= in the {PART}| at night)", _clock),
    form(rf"(?P<hour>{NUMBER_WORD}) (?P<minute>{_MINUTE_WORDS}){ENDS}", _trailing_clock),
    form(r"(?P<hour>\d\d?)h(?P<minute>\d\d)", _trailing_clock),
    form(
        r"(?:at )?(?:this|(?:the )?same) time",
        lambda _, now: {"clocks": (time(now.hour, now.minute),), "exact": True},
    ),
    form(
        rf"(?:this |to(?=night))(?P<part>{PART})",
        lambda found, now: {"days": (now.date(),)} | _part(found, now),
    ),
    form(
        rf"(?:on )?the (?P<part>{PART}) before",
        lambda found, now: {"offset": Length(days=-1)} | _part(found, now),
    ),
    form(
        rf"(?:first thing )?(?:{_EARLY_OR_LATE}(?:in the |at |on the (?=\w+ of)){_EARLY_OR_LATE}"
        rf"|early |late )(?P<part>{PART})",
        _part,
    ),
    form(rf"(?P<part>{PART})s?", lambda found, now: _part(found, now) | {"trails": True}),
    form("first thing", lambda *_: {"part": PARTS["morning"]}),
    form("after lunch", lambda *_: {"part": time(13, 30)}),
    form(
        rf"{_AT}?(?:(?:the )?end of (?:the )?(?:(?:work(?:ing)? ?|business )?day|business)"
        r"|(?:the )?end of(?: the(?= \w+day\b))?(?= (?:this |next )?\w+day\b| tomorrow)"
        r"|close of business|eod|cob)",
        lambda *_: {"part": END_OF_DAY},
    ),
    form(
        rf"((?:utc|gmt)[+-]\d\d?(?::\d\d)?|{_SHORT_ZONES}"
        rf"|(?:{'|'.join(_REGIONS)})/[\w/]+)(?: time)?",
        _zone,
    ),
    form(r"((?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?)) time", _zone),
]
