"""Quiet hours: a daily stretch in which a person is not woken."""

import re
from datetime import datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

from checkback.times import first_zone, from_wall_time
from checkback_scheduler import FollowUp

_CLOCK = r"(?:12 ?)?(?:noon|midday|midnight)|\d\d?(?:[:.h]?\d\d)?h?(?: ?[ap]\.?(?:m\.?)?)?"
_RANGE = re.compile(
    rf"(?:from |between )?({_CLOCK})\s*(?:-|–|—|to|until|till?|and)\s*({_CLOCK})"
    r"(?: daily| every (?:day|night))?"
)
_PARTS = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))?h? ?(?:([ap]).*)?")
_FORM = "write quiet hours as 22:00-07:00 or 10pm-7am"
_DAY = 1440
_HALF_DAY = 720


def is_range_of_hours(text: str) -> bool:
    """Whether it has the form of one. Its numbers may still be wrong."""
    return bool(_RANGE.fullmatch(text))


def parse_quiet_hours(text: str) -> str:
    """Returns them as `22:00-07:00`. With am or pm on one end only, it is the shorter stretch."""
    ends = _ends(text)
    twelve_hour = any(re.search("[apn]", end) for end in ends)
    pairs = product(*(_readings(end, twelve_hour) for end in ends))
    start, end = min(pairs, key=lambda pair: (pair[1] - pair[0]) % _DAY or _DAY)
    if start == end:
        raise ValueError("quiet hours must start and end at different times, as in 22:00-07:00")
    return f"{_written(start)}-{_written(end)}"


def refuse_unclear_hours(text: str) -> None:
    """By the 24-hour clock `10-7` is 21 hours, which a person who types it hardly means."""
    first, last = (_readings(end, twelve_hour=True) for end in _ends(text))
    start, end = parse_quiet_hours(text).split("-")
    if len(first) == len(last) == 2 and end < start:
        one, other = (
            f"`quiet {_written(begin)}-{_written(min(last, key=lambda at: (at - begin) % _DAY))}`"
            for begin in reversed(first)
        )
        raise ValueError(f"those hours can be by night or by day. Say {one} or {other}.")


def _ends(text: str) -> tuple[str, str]:
    if not (found := _RANGE.fullmatch(text.strip().lower())):
        raise ValueError(_FORM)
    return found[1], found[2]


def _readings(clock: str, twelve_hour: bool) -> list[int]:
    """The minutes after midnight that it can mean."""
    if not (found := _PARTS.fullmatch(clock)):
        return [0 if "midnight" in clock else _HALF_DAY]
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if hour > 24 or minute > 59 or (half == "a" and hour > 12):
        raise ValueError(_FORM)
    morning = hour % 12 * 60 + minute
    if half:
        return [morning + (_HALF_DAY if half == "p" else 0)]
    if twelve_hour and hour <= 12 and not clock.startswith("0"):
        return [morning, morning + _HALF_DAY]
    return [hour % 24 * 60 + minute]


def _written(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def after_quiet(follow_up: FollowUp, at: datetime, hours: str | None, zone: str | None) -> datetime:
    """When something that is due `at` may run. `zone` is the one that the person chose."""
    if not hours or not follow_up.respect_quiet_hours or follow_up.approved:
        return at
    stretch = _stretch_around(at, hours, first_zone(zone, follow_up.timezone))
    if stretch is None:
        return at
    start, end = stretch
    they_are_up = follow_up.asked_at is not None and start <= follow_up.asked_at < end
    return at if they_are_up else end


def holds_before(follow_up: FollowUp, now: datetime, hours: str, zone: str | None) -> bool:
    """Whether any moment from `now` to its slot would be put off."""
    place, starts = first_zone(zone, follow_up.timezone), time.fromisoformat(hours.split("-")[0])
    days = (now.astimezone(place).date() + timedelta(days=ahead) for ahead in range(3))
    beginnings = [now, *(from_wall_time(datetime.combine(day, starts), place) for day in days)]
    return any(
        now <= at <= follow_up.slot_at and after_quiet(follow_up, at, hours, zone) > at
        for at in beginnings
    )


def _stretch_around(at: datetime, hours: str, zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    starts, ends = map(time.fromisoformat, hours.split("-"))
    today = at.astimezone(zone).date()
    for day in (today - timedelta(days=1), today):
        start = from_wall_time(datetime.combine(day, starts), zone)
        end = from_wall_time(datetime.combine(day + timedelta(days=ends < starts), ends), zone)
        if start <= at < end:
            return start, end
    return None
