"""Reading and writing times, durations and zones."""

import difflib
import re
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

MINUTE = timedelta(minutes=1)
WALL_TIME = "%Y-%m-%d %H:%M"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MINUTES_IN = {"w": 10_080, "d": 1440, "h": 60, "m": 1, "s": 1 / 60}
_AMOUNT = r"(\d{1,9}(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s)"
_PLAIN_DURATION = re.compile(rf"(?:{_AMOUNT}\s*)+")
_ISO_DURATION = re.compile(r"p(?=.*\d)(\d+w)?(\d+d)?(t(\d+h)?(\d+m)?(\d+s)?)?")
_DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_LONGEST_MINUTES = 100 * 525_600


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


def from_wall_time(wall: datetime, zone: ZoneInfo) -> datetime:
    """A skipped time becomes the next real minute; a repeated one, the first of the two."""
    while True:
        instant = wall.replace(tzinfo=zone, fold=0).astimezone(UTC)
        if instant.astimezone(zone).replace(tzinfo=None) == wall:
            return instant
        wall = wall.replace(second=0) + MINUTE


def local(moment: datetime, zone: ZoneInfo) -> str:
    """`Tue 2027-03-02 18:00 Europe/Berlin`."""
    return f"{moment.astimezone(zone):%a {WALL_TIME}} {zone.key}"


def short_local(moment: datetime, now: datetime, zone: ZoneInfo) -> str:
    """The time alone if it is today."""
    moment = moment.astimezone(zone)
    today = moment.date() == now.astimezone(zone).date()
    return f"{moment:%H:%M}" if today else f"{moment:%a {WALL_TIME}}"


def minutes_in_words(minutes: int) -> str:
    """For after "every": `hour`, `90 minutes`, `2 days`."""
    size, unit = next(u for u in ((1440, "day"), (60, "hour"), (1, "minute")) if not minutes % u[0])
    return unit if minutes == size else f"{minutes // size} {unit}s"


def cron_day_name(number: int) -> str:
    """In cron, Sunday is both 0 and 7."""
    return WEEKDAYS[number - 1].title()
