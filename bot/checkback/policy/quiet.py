"""Quiet hours: a daily stretch in which a person is not woken."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from checkback.times import first_zone, from_wall_time
from checkback_scheduler import FollowUp

_RANGE = re.compile(r"(\d\d?)(?::(\d\d))?\s*(?:-|–|—|to)\s*(\d\d?)(?::(\d\d))?")


def parse_quiet_hours(text: str) -> str:
    """Returns them as `22:00-07:00`."""
    found = _RANGE.fullmatch(text.strip())
    numbers = [int(part or 0) for part in found.groups()] if found else []
    if not numbers or max(numbers[::2]) > 24 or max(numbers[1::2]) > 59:
        raise ValueError("write quiet hours as 22:00-07:00")
    start, end = time(numbers[0] % 24, numbers[1]), time(numbers[2] % 24, numbers[3])
    if start == end:
        raise ValueError("quiet hours must start and end at different times, as in 22:00-07:00")
    return f"{start:%H:%M}-{end:%H:%M}"


def after_quiet(follow_up: FollowUp, at: datetime, hours: str | None, zone: str | None) -> datetime:
    """When something that is due `at` may run. `zone` is the one that the person chose."""
    if not hours or not follow_up.respect_quiet_hours:
        return at
    stretch = _stretch_around(at, hours, first_zone(zone, follow_up.timezone))
    if stretch is None:
        return at
    start, end = stretch
    they_are_up = follow_up.asked_at is not None and start <= follow_up.asked_at < end
    return at if they_are_up else end


def _stretch_around(at: datetime, hours: str, zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    starts, ends = map(time.fromisoformat, hours.split("-"))
    today = at.astimezone(zone).date()
    for day in (today - timedelta(days=1), today):
        start = from_wall_time(datetime.combine(day, starts), zone)
        end = from_wall_time(datetime.combine(day + timedelta(days=ends < starts), ends), zone)
        if start <= at < end:
            return start, end
    return None
