"""The slots of a repeating follow-up."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice, takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from checkback_scheduler.model.follow_up import FollowUp

_MOST_COUNTED = 100_000


def from_wall_time(wall: datetime, zone: ZoneInfo) -> datetime:
    """A skipped time becomes the next real minute; a repeated one, the first of the two."""
    while True:
        instant = wall.replace(tzinfo=zone, fold=0).astimezone(UTC)
        if instant.astimezone(zone).replace(tzinfo=None) == wall:
            return instant
        wall = wall.replace(second=0) + timedelta(minutes=1)


def cron_slots(cron: str, zone: str, after: datetime) -> Iterator[datetime]:
    """Raises ValueError for a bad expression."""
    if len(cron.split()) != 5:
        raise ValueError("it needs five fields: minute hour day month weekday")
    try:
        slots = CronSim(cron, after.astimezone(ZoneInfo(zone)))
    except CronSimError as error:
        raise ValueError(str(error)) from None
    return (slot for local in slots if (slot := local.astimezone(UTC)) > after)


def slots_after(repeat: FollowUp, after: datetime) -> Iterator[datetime]:
    """Counted from the first slot and never from the last run, so that nothing drifts."""
    if repeat.cron:
        before_start = (repeat.starts_at or after) - timedelta(seconds=1)
        yield from cron_slots(repeat.cron, repeat.timezone, max(after, before_start))
    elif repeat.every_minutes:
        step = timedelta(minutes=repeat.every_minutes)
        start = repeat.starts_at or repeat.slot_at
        # A clock change may leave the slot of the last whole step still to come.
        for number in count(max((after - start) // step, 0)):
            if (slot := _slot(repeat, start, number * step)) > after:
                yield slot


def _slot(repeat: FollowUp, start: datetime, since_start: timedelta) -> datetime:
    if not (repeat.keeps_local_hour and since_start):
        return start + since_start
    zone = ZoneInfo(repeat.timezone)
    return from_wall_time(start.astimezone(zone).replace(tzinfo=None) + since_start, zone)


def remaining_slots(repeat: FollowUp, after: datetime) -> Iterator[datetime]:
    return takewhile(
        lambda slot: not repeat.until or slot <= repeat.until, slots_after(repeat, after)
    )


def missed_slots(repeat: FollowUp, now: datetime) -> list[datetime]:
    """The later slots that have passed too."""
    passed = takewhile(lambda slot: slot <= now, remaining_slots(repeat, repeat.slot_at))
    return list(islice(passed, _MOST_COUNTED))
