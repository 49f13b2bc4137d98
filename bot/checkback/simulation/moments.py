"""Times as people write them in a scenario. Every ValueError here names the likely fix."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from checkback.times import WALL_TIME, WEEKDAYS, from_wall_time, parse_duration

_MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
]
_CLOCK = re.compile(
    r"(?:^|,? (?:at )?|(?<=\d)t)(?P<hour>\d\d?)(?=:| ?[ap]\.?m)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<ahead>\d\d?):?(?P<and_minutes>[0-5]\d)?)?$"
)
_EXAMPLE = "2027-03-02 09:00"


def read_start(text: str, zone: ZoneInfo) -> datetime:
    day, clock = _split(text)
    found = _date(day)
    if found is None:
        raise ValueError(f"{text[:60]!r} is not a date. Write it as {_EXAMPLE}")
    return _instant(found, clock, zone)


def read_moment(text: str, start: datetime, zone: ZoneInfo) -> datetime:
    """A duration since the start, a time on its first day or on `day N`, or a date."""
    if (since := _duration(text)) is not None:
        return start + since
    day, clock = _split(text)
    first = start.astimezone(zone).date()
    if numbered := re.fullmatch(r"day (\d{1,4})", day):
        if clock is None:
            raise ValueError(f"Add a time of day, as in {day} 09:00")
        found: date | None = first + timedelta(days=int(numbered[1]) - 1)
    else:
        found = first if clock is not None and not day else _date(day)
    if found is None:
        raise ValueError(
            f"{text[:60]!r} is not a time. Write 90m or 2d (since the start), 17:00, "
            f"day 3 17:00, or {_EXAMPLE}"
        )
    moment = _instant(found, clock, zone)
    if moment < start:
        raise ValueError(
            f"{text[:60]} is before the start, {start.astimezone(zone):{WALL_TIME}}. "
            "For a later day, write it as day 2 07:00"
        )
    return moment


def read_duration(text: str) -> timedelta:
    if (duration := _duration(text)) is None:
        raise ValueError(f"{text[:60]!r} is not a duration. Write it as 90m, 2h or 3d")
    return duration


def _duration(text: str) -> timedelta | None:
    text = text.strip().removeprefix("+")
    return timedelta() if text == "0" else parse_duration(text)


def _split(text: str) -> tuple[str, time | None]:
    text = " ".join(text[:100].lower().split())
    found = _CLOCK.search(text)
    return (text[: found.start()], _clock(found)) if found else (text, None)


def _clock(found: re.Match[str]) -> time:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "p")
    elif found["half"] or hour > 23 or max(minute, second) > 59:
        raise ValueError(f"{found[0].strip()!r} is not a time of day. Write 00:00 to 23:59")
    offset = timedelta(hours=int(found["ahead"] or 0), minutes=int(found["and_minutes"] or 0))
    if offset > timedelta(hours=14):
        raise ValueError("No zone is that far from UTC. Write the offset as +01:00, or drop it")
    zone = timezone(-offset if found["sign"] == "-" else offset)
    return time(hour, minute, second, tzinfo=zone if found["utc"] or found["sign"] else None)


def _instant(day: date, clock: time | None, zone: ZoneInfo) -> datetime:
    moment = datetime.combine(day, time() if clock is None else clock)
    return moment.astimezone(UTC) if moment.tzinfo else from_wall_time(moment, zone)


def _date(text: str) -> date | None:
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text)
    words = list(compact.groups()) if compact else re.findall(r"\d+|[^\W\d]+", plain)
    weekday = _named(words[0], WEEKDAYS) if words else None
    readings = _readings(words[1:] if weekday else words)
    if readings is None:
        return None
    if not readings:
        raise ValueError(f"There is no date {text}. Write a year from 1970 to 2999 as {_EXAMPLE}")
    if len(readings) > 1:
        either = " or ".join(f"{day} for {day.day} {day:%B}" for day in sorted(readings))
        raise ValueError(f"{text} is ambiguous. Write {either}")
    [day] = readings
    if weekday and weekday != day.isoweekday():
        raise ValueError(f"{day} is a {day:%A}. Correct the date or the weekday")
    return day


def _readings(words: list[str]) -> set[date] | None:
    """The real dates that three words can mean. None if they are not shaped like a date."""
    months = [month for word in words if (month := _named(word, _MONTHS))]
    numbers = [word for word in words if word.isdecimal()]
    if len(words) != 3 or len(months) > 1 or len(months) + len(numbers) != 3:
        return None
    year_first = len(numbers[0]) == 4
    if not year_first and len(numbers[-1]) != 4:
        raise ValueError(f"The year is unclear. Give it four digits, as in {_EXAMPLE}")
    year = int(numbers.pop(0 if year_first else -1))
    month, day = *months, *map(int, numbers)
    orders = [(month, day)] if months or year_first else [(month, day), (day, month)]
    return {found for order in orders if (found := _real_date(year, *order))}


def _real_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1970 <= year <= 2999 else None
    except (ValueError, OverflowError):
        return None


def _named(word: str, names: Sequence[str]) -> int | None:
    """Its number, from 1, if the word is one of the names or an abbreviation of it."""
    found = (n for n, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word))
    return next(found, None)
