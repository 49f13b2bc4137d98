"""Moves a follow-up, by cancelling it and setting it again as a model would."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time

from checkback.agents.rules.change_words import ONCE_OR_ALWAYS
from checkback.agents.rules.choosing import MOVED, due, meant, name, naming_words, which
from checkback.agents.rules.follow_up_tools import FollowUpTools, Refused
from checkback.agents.rules.instructions import REMINDER
from checkback.agents.rules.requests import Request
from checkback.agents.rules.scheduling import last_reminder, remind, sentence
from checkback.agents.rules.times.resolve import resolve
from checkback.agents.rules.times.rhythms import daily_clock
from checkback.agents.rules.times.timing import DAY, Arguments, Timing, Unclear
from checkback.core.turn import Line
from checkback.times import WALL_TIME
from checkback_scheduler import FollowUp, remaining_slots

_SAY_THE_RHYTHM = (
    "I can't move every run that way, so it stays as it was. Say the new rhythm, such as"
    " `move it to every Friday at 10`."
)


async def move(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    tools.require()
    now, change = tools.turn.now, request.change
    if subject := _has_just_fired(tools, request, earlier):
        timing = Timing(delay=change.shift) if change.shift else request.timing
        return await remind(tools, Request("remind", subject, timing), earlier, person)
    old, *others = meant(tools, request, earlier, person)
    if others:
        raise which(tools, request, [old, *others])
    if old.watch is not None:
        raise Refused("A watch has no time to move. Cancel it and ask for a new one.")
    if request.timing.repeats:
        new = [copy_of(old, now) | resolve(_at_its_hour(request.timing, old, now), now)]
    elif not old.repeats:
        new = [copy_of(old, now) | _new_time(old, request, now)]
    elif change.scope is None:
        raise Unclear(f"That one repeats. {ONCE_OR_ALWAYS}")
    elif change.scope == "once":
        new = _next_run_moved(old, request, now)
    else:
        new = [copy_of(old, now) | _every_run_moved(old, request, now)]
    return f"{MOVED}{sentence(name(old))}{await _replace(tools, old, new, person)}"


def copy_of(old: FollowUp, now: datetime) -> Arguments:
    until = old.until and old.repeats and f"{old.until.astimezone(now.tzinfo):{WALL_TIME}}"
    kept = {"instruction": old.instruction, "key": old.key, "until": until}
    flags = {"post_as_is": old.post_as_is, "only_if_news": old.only_if_news, "urgent": old.urgent}
    return {name: value for name, value in (kept | flags).items() if value}


def _has_just_fired(tools: FollowUpTools, request: Request, earlier: Sequence[Line]) -> str | None:
    """The subject of the reminder just posted, if moving it means setting it again."""
    subject = last_reminder(earlier)
    if subject is None or not set(naming_words(request.subject)) <= set(naming_words(subject)):
        return None
    pending = [each for each in tools.pending if each.instruction == REMINDER + subject]
    snoozed = request.change.snooze and request.change.scope != "always"
    return subject if not pending or (snoozed and pending[0].repeats) else None


async def _replace(
    tools: FollowUpTools, old: FollowUp, new: list[Arguments], person: str | None
) -> str:
    """Returns the small print. If any of the new ones is refused, the old one is put back."""
    await tools.cancel(old)  # Cancelling first frees its key and its place in the limits.
    others = list(tools.pending)
    try:
        bookings = [await tools.book("schedule_follow_up", each, person) for each in new]
    except Refused as refusal:
        for booked in [each for each in tools.pending if each not in others]:
            await tools.cancel(booked)
        now = tools.turn.now
        slot = old.slot_at if old.repeats else due(old, now)
        await tools.book("schedule_follow_up", _from(old, slot, now), person)
        raise Refused(f"{refusal} It stays as it was.") from None
    return bookings[0].small_print


def _from(old: FollowUp, start: datetime, now: datetime) -> Arguments:
    return copy_of(old, now) | _at(start.astimezone(now.tzinfo)) | _rhythm(old)


def _at(moment: datetime) -> Arguments:
    return {"run_at": moment.isoformat(timespec="seconds")}


def _rhythm(old: FollowUp) -> Arguments:
    rhythm = {"every_minutes": old.every_minutes, "cron": old.cron}
    return {name: value for name, value in rhythm.items() if value}


def _new_time(old: FollowUp, request: Request, now: datetime) -> Arguments:
    """What the person leaves out stays: "to 5pm" keeps the day, "to Friday" keeps the hour."""
    was = due(old, now)
    if request.change.shift:
        moment = request.change.shift.after(was)
        if moment <= now:
            raise Refused("That would be in the past, so it stays as it was.")
        return _at(moment)
    timing = _in_the_same_half(request.timing, was)
    if timing.days and not timing.has_clock:
        timing = replace(timing, clocks=(time(was.hour, was.minute),), exact=True)
    elif timing.has_clock and not (timing.days or timing.delay) and was.date() > now.date():
        timing = replace(timing, days=(was.date(),))
    return resolve(timing, now)


def _at_its_hour(rhythm: Timing, old: FollowUp, now: datetime) -> Timing:
    """A new rhythm in days keeps the hour, unless it names one: "make it every day"."""
    if rhythm.has_clock or rhythm.delay or (rhythm.every or DAY) % DAY:
        return rhythm
    was = (old.slot_at if old.repeats else old.expected_at).astimezone(now.tzinfo)
    return replace(rhythm, clocks=(time(was.hour, was.minute),), exact=True)


def _in_the_same_half(timing: Timing, was: datetime) -> Timing:
    """A bare hour stays in the same half of the day, unless that is the small hours."""
    if len(timing.clocks) < 2 or timing.part or timing.days:
        return timing
    early, late = timing.clocks
    return replace(timing, clocks=(early if was.hour < 12 and early.hour >= 7 else late,))


def _next_run_moved(old: FollowUp, request: Request, now: datetime) -> list[Arguments]:
    """A one-off in place of the next run, and the repeat from the run after it."""
    once = {key: value for key, value in copy_of(old, now).items() if key not in ("key", "until")}
    resumes = next(remaining_slots(old, old.slot_at), None)
    rest = [_from(old, resumes, now)] if resumes else []
    return [once | _new_time(old, request, now), *rest]


def _every_run_moved(old: FollowUp, request: Request, now: datetime) -> Arguments:
    if old.cron is None:
        return _new_time(old, request, now) | _rhythm(old)
    fields = re.fullmatch(r"(\d+) (\d+) (\S+ \S+) (\S+)", old.cron)
    timing = _in_the_same_half(request.timing, due(old, now))
    if fields is None or timing.given.keys() - {"days", "clocks", "part", "exact"}:
        raise Refused(_SAY_THE_RHYTHM)
    was = old.slot_at.astimezone(now.tzinfo)
    weekday, start = fields[4], {}
    if timing.has_clock and not timing.days:
        new = datetime.combine(was.date(), daily_clock(timing))
    else:
        start = _new_time(replace(old, due_at=old.slot_at), request, now)
        new = datetime.fromisoformat(start["run_at"])
    if new.date() != was.date():
        if not weekday.isdigit():
            raise Refused(_SAY_THE_RHYTHM)
        weekday = str(new.isoweekday() % 7)
    return start | {"cron": f"{new.minute} {new.hour} {fields[3]} {weekday}"}
