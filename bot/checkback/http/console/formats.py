"""Times and amounts as the console writes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from checkback_scheduler.reports.backlog import AT_MOST


@dataclass(frozen=True)
class Times:
    """In the bot's own zone, which also decides where a day's spend begins."""

    now: datetime
    zone: ZoneInfo

    def exact(self, moment: datetime, seconds: bool = False) -> str:
        local = moment.astimezone(self.zone)
        year = "" if local.year == self.now.astimezone(self.zone).year else f" {local.year}"
        return f"{local:%a} {local.day} {local:%b}{year}, {local:{'%T' if seconds else '%R'}}"

    def relative(self, moment: datetime) -> str:
        ahead = (moment - self.now).total_seconds()
        if abs(ahead) < 1:
            return "now"
        return f"in {duration(ahead)}" if ahead > 0 else f"{duration(-ahead)} ago"

    def of_move(self, detail: Mapping[str, str]) -> str:
        """From what the log keeps of it."""
        at = {name: self.exact(datetime.fromisoformat(time)) for name, time in detail.items()}
        moved = f"From {at['from']} to {at['to']}."
        if "asked" in at:
            return f"{moved} {at['asked']} was asked for, but that is in quiet hours."
        return moved

    def for_input(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%dT%H:%M}"


def days(first: date, last: date) -> str:
    end = f"{last.day} {last:%b %Y}"
    if first == last:
        return end
    return f"{first.day} {f'{first:%b} ' if first.month != last.month else ''}to {end}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.0f} h" if seconds < 48 * 3600 else f"{seconds / 86400:.0f} days"


def dollars(amount: float) -> str:
    """One turn can cost a fraction of a cent."""
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}".removesuffix(".00")


def compact(number: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:g}"


def bounded(count: int) -> str:
    """The reports stop counting at some point."""
    return f"{AT_MOST:,}+" if count >= AT_MOST else str(count)


def some(count: int, noun: str, plural: str = "") -> str:
    return f"{bounded(count)} {noun if count == 1 else plural or noun + 's'}"


def document(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
