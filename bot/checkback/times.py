"""Reading and writing times, durations and zones."""

import calendar
import difflib
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from checkback_scheduler import from_wall_time as from_wall_time

MINUTE = timedelta(minutes=1)
WALL_TIME = "%Y-%m-%d %H:%M"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MINUTES_IN = {"w": 10_080, "d": 1440, "h": 60, "m": 1, "s": 1 / 60}
_AMOUNT = r"(\d{1,9}(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s)"
_PLAIN_DURATION = re.compile(rf"(?:{_AMOUNT}\s*)+")
_ISO_DURATION = re.compile(r"p(?=.*\d)(\d+w)?(\d+d)?(t(\d+h)?(\d+m)?(\d+s)?)?")
_YEARS_AND_MONTHS = re.compile(
    r"(?:(\d{1,4})\s*y(?:ears?|rs?)?\s*)?(?:(\d{1,4})\s*mo(?:nths?|s)?\s*)?(.*)", re.DOTALL
)
_ISO_YEARS_AND_MONTHS = re.compile(r"p(?:(\d{1,4})y)?(?:(\d{1,4})m)?(.*)", re.DOTALL)
_DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_LONGEST_MINUTES = 100 * 525_600
_LONGEST_MONTHS = 100 * 12


@dataclass(frozen=True)
class Span:
    """A length of time as people mean it. Months and days count on the calendar, and so keep the
    local hour across a clock change. The rest is elapsed time."""

    months: int = 0
    days: int = 0
    rest: timedelta = timedelta()

    def __bool__(self) -> bool:
        return bool(self.months or self.days or self.rest)

    def after(self, start: datetime, zone: ZoneInfo) -> datetime:
        """In UTC. A month after 31 January is the last day of February."""
        if self.months or self.days:
            wall = start.astimezone(zone).replace(tzinfo=None)
            year, month = divmod(wall.year * 12 + wall.month - 1 + self.months, 12)
            day = min(wall.day, calendar.monthrange(year, month + 1)[1])
            start = from_wall_time(wall.replace(year, month + 1, day) + timedelta(self.days), zone)
        return start.astimezone(UTC) + self.rest


def zone_name(text: str) -> str:
    """An IANA zone's proper name, from any letter case."""
    if text == "UTC":  # the usual case, without listing every zone
        return text
    names = zones_by_lower_name()
    wanted = text.strip().lower().replace(" ", "_")
    if wanted in names:
        return names[wanted]
    close = [name for name in names if name.endswith(f"/{wanted}")]
    close = close or difflib.get_close_matches(wanted[:60], names, n=1)
    hint = f"did you mean {names[close[0]]}?" if close else "use a name such as Europe/Berlin."
    raise ValueError(f"{text[:60]} is not a time zone; {hint}")


def first_zone(*names: str | None) -> ZoneInfo:
    """The first of these that is a zone. Platforms' profiles may hold anything."""
    for name in filter(None, names):
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            continue
    return ZoneInfo("UTC")


@cache
def zones_by_lower_name() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}


def parse_duration(text: str) -> timedelta | None:
    """`90m`, `1h30m`, `2 days` or `PT6H`. None for anything else."""
    text = text.strip().lower()
    if len(text) > 40 or not (_PLAIN_DURATION.fullmatch(text) or _ISO_DURATION.fullmatch(text)):
        return None
    minutes = sum(float(n) * _MINUTES_IN[unit[0]] for n, unit in re.findall(_AMOUNT, text))
    return from_minutes(minutes)


def parse_span(text: str) -> Span | None:
    """What `parse_duration` takes, and also `3 months`, `1y 6mo` or `P3M`."""
    text = text.strip().lower()
    iso = _ISO_YEARS_AND_MONTHS.fullmatch(text)
    found = iso or _YEARS_AND_MONTHS.fullmatch(text)
    years, months, rest = found.groups("") if found else ("", "", text)
    only_months = (years or months) and not rest
    length = timedelta() if only_months else parse_duration(f"p{rest}" if iso else rest)
    if length is None:
        return None
    named = sum(float(n) * _MINUTES_IN[u[0]] for n, u in re.findall(_AMOUNT, rest) if u[0] in "wd")
    days = from_minutes(named).days  # `48h` names no day, and stays elapsed time
    all_months = min(12 * int(years or 0) + int(months or 0), _LONGEST_MONTHS)
    return Span(all_months, days, length - timedelta(days))


def from_minutes(minutes: float) -> timedelta:
    """Whole seconds, and never so long that a date overflows."""
    return timedelta(seconds=round(60 * max(min(minutes, _LONGEST_MINUTES), -_LONGEST_MINUTES)))


def parse_time(text: str, zone: ZoneInfo) -> datetime:
    """`YYYY-MM-DD HH:MM` in the zone, or RFC 3339. Returns UTC."""
    try:
        if not _DATE_AND_TIME.fullmatch(text := text.strip().upper()):
            raise ValueError
        moment = datetime.fromisoformat(text).replace(microsecond=0)
        if not 1 < moment.year < 9999:
            raise ValueError
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not a time; write YYYY-MM-DD HH:MM") from None
    return moment.astimezone(UTC) if moment.tzinfo else from_wall_time(moment, zone)


def local(moment: datetime, zone: ZoneInfo) -> str:
    """`Tue 2027-03-02 18:00 Europe/Berlin`."""
    return f"{moment.astimezone(zone):%a {WALL_TIME}} {zone.key}"


def short_local(moment: datetime, now: datetime, zone: ZoneInfo) -> str:
    """The time alone if it is today."""
    moment = moment.astimezone(zone)
    today = moment.date() == now.astimezone(zone).date()
    return f"{moment:%H:%M}" if today else f"{moment:%a {WALL_TIME}}"


def minutes_in_words(minutes: int) -> str:
    """For after "every": `hour`, `90 minutes`, `2 weeks`."""
    units = ((10_080, "week"), (1440, "day"), (60, "hour"), (1, "minute"))
    size, unit = next(u for u in units if not minutes % u[0])
    return unit if minutes == size else f"{minutes // size} {unit}s"
