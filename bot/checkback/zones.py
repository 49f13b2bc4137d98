"""The time zones that a person may mean by a city, a country, an abbreviation or an offset."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from checkback.times import zone_name, zones_by_lower_name

# What the tz database does not say. Its own EST and MST ignore summer time, which people who
# type them do not.
_COMMON_NAMES = {
    "America/New_York": "et, est, edt, eastern, east coast, nyc, new york city, boston, miami, "
    "atlanta, washington dc, georgia",
    "America/Chicago": "ct, cst, cdt, central, austin, dallas, houston",
    "America/Denver": "mt, mst, mdt, mountain",
    "America/Phoenix": "mst",
    "America/Los_Angeles": "pt, pst, pdt, west coast, pacific, california, la, san francisco, sf, "
    "seattle",
    "America/Anchorage": "akst, akdt",
    "America/Halifax": "ast, adt, atlantic",
    "America/Puerto_Rico": "ast, atlantic",
    "America/Mexico_City": "cst",
    "America/Havana": "cst, cdt",
    "America/Sao_Paulo": "brt, rio de janeiro",
    "Europe/London": "bst, uk, united kingdom, britain, british, england, scotland, wales",
    "Europe/Dublin": "ist",
    "Europe/Berlin": "cest, central european, munich, hamburg, frankfurt",
    "Europe/Athens": "eest, eastern european",
    "Europe/Moscow": "msk",
    "Africa/Lagos": "wat",
    "Africa/Johannesburg": "sast, cape town",
    "Africa/Nairobi": "eat",
    "Asia/Kolkata": "ist, indian, mumbai, delhi, new delhi, bangalore, bengaluru",
    "Asia/Jerusalem": "ist, idt",
    "Asia/Riyadh": "ast",
    "Asia/Dubai": "gst, uae, abu dhabi",
    "Asia/Karachi": "pkt",
    "Asia/Dhaka": "bst",
    "Asia/Jakarta": "wib",
    "Asia/Shanghai": "cst, beijing, shenzhen",
    "Asia/Hong_Kong": "hkt",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst, south korea",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst, acdt",
    "Australia/Darwin": "acst",
    "Australia/Sydney": "aest, aedt",
    "Australia/Brisbane": "aest",
    "Pacific/Auckland": "nzst, nzdt, wellington",
    "Pacific/Honolulu": "hst",
}
_CONTINENTS = ("Africa/", "America/", "Asia/", "Europe/")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+−-]) ?(\d\d?)(?:[:.]?(\d\d))?")
_FILLER = re.compile(r"^the |(?: standard| daylight| summer)? time$")


def names_a_zone(text: str) -> bool:
    return bool(_OFFSET.fullmatch(text) or _named(text))


def zones_meant(text: str, now: datetime) -> list[str]:
    """One for each clock that the words can mean."""
    return _one_for_each_clock(_named(text), now.year)


def choose_zone(text: str, now: datetime) -> str:
    """The one zone that is meant. Raises `ValueError`, with the candidates if there are several."""
    zones = zones_meant(text, now)
    if not zones and (offset := _OFFSET.fullmatch(text)):
        raise ValueError(_about_offset(offset, now))
    if not zones:
        return zone_name(text)  # which says what is wrong, and suggests a spelling
    if len(zones) > 1:
        raise ValueError(f"that can mean several time zones. Say one of these:\n{_choices(zones)}")
    return zones[0]


def _about_offset(found: re.Match[str], now: datetime) -> str:
    size = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    offset = size if found[1] == "+" else -size
    zones = [name for name in _COMMON_NAMES if now.astimezone(ZoneInfo(name)).utcoffset() == offset]
    problem = "an offset does not say when your clocks change. Name a city near you"
    return f"{problem}, such as:\n{_choices(zones or ['Europe/Berlin'])}"


def _choices(zones: Iterable[str]) -> str:
    return "\n".join(f"- `timezone {zone}`" for zone in zones)


def _one_for_each_clock(zones: list[str], year: int) -> list[str]:
    """Zones whose clocks agree all year are one choice: Germany has two of those."""
    first: dict[tuple[timedelta | None, ...], str] = {}
    for name in zones:
        months = (datetime(year, month, 15, tzinfo=ZoneInfo(name)) for month in range(1, 13))
        first.setdefault(tuple(moment.utcoffset() for moment in months), name)
    return list(first.values())


def _named(text: str) -> list[str]:
    return _zones_by_words().get(_FILLER.sub("", _plain(text)), [])


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.lower())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.sub(r"[_.]|-(?=[a-z])", " ", unaccented).split())


@cache
def _zones_by_words() -> dict[str, list[str]]:
    places: dict[str, list[str]] = defaultdict(list)
    for zone, names in _COMMON_NAMES.items():
        for name in names.split(", "):
            places[name].append(zone)
    countries = {code: _plain(name) for code, name in _table("iso3166.tab")}
    for code, _, zone, *_ in _table("zone.tab"):
        places[countries[code]].append(zone)
        places[_plain(zone.rpartition("/")[2])].append(zone)
    places["us"] = places["usa"] = places[countries["US"]]
    every = zones_by_lower_name().values()
    # Not those under Etc/, where the sign of GMT-5 is the reverse of what people mean by it.
    former_cities = {_plain(z.rpartition("/")[2]): [z] for z in every if z.startswith(_CONTINENTS)}
    return former_cities | {_plain(zone): [zone] for zone in every} | places


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
