"""Lists, cancels and moves the thread's follow-ups."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time

from checkback.agents.rules.follow_up_tools import FollowUpTools, Refused
from checkback.agents.rules.requests import Request
from checkback.agents.rules.scheduling import last_reminder, remind, when
from checkback.agents.rules.times.resolve import Arguments, resolve
from checkback.agents.rules.times.timing import Timing
from checkback.core.turn import Line
from checkback.text import shorten
from checkback.times import WALL_TIME
from checkback_scheduler import FollowUp

_NOTHING = "Nothing is scheduled in this thread."
_POINTS_AT_NOTHING = re.compile(
    r"\b(?:it|that|this|the|my|me|a|to|for|by|of|on|about|one|last|any ?more|now|all|both|them"
    r"|every\w*|please|then|remind\w*|check\w*|watch\w*|follow[- ]?ups?)\b"
)


def listing(tools: FollowUpTools, follow_ups: Sequence[FollowUp] | None = None) -> str:
    rows = [
        f"- `{each.id}`, {each.due_at.astimezone(tools.turn.zone):%a {WALL_TIME}}: {_title(each)}"
        for each in (tools.pending if follow_ups is None else follow_ups)
    ]
    return "\n".join(rows) or _NOTHING


async def cancel(tools: FollowUpTools, request: Request, person: str | None) -> str:
    if re.match(r"(?i)(?:them )?(?:all|both|everything)\b", request.subject) and tools.pending:
        chosen = _matching(tools, request.subject, person)
    else:
        chosen = [_one(tools, request.subject, person, "`cancel ID`")]
    for follow_up in chosen:
        await tools.cancel(follow_up)
    return "\n".join(f"Cancelled: {_title(follow_up)}" for follow_up in chosen)


async def move(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    tools.require()
    if not _words(request.subject) and (subject := last_reminder(earlier)):
        still_pending = any(subject in each.instruction for each in tools.pending)
        if not still_pending:  # It has just fired, so moving it means setting it again.
            timing = Timing(delay=request.shift) if request.shift > 0 else request.timing
            return await remind(tools, Request("remind", subject, timing), earlier, person)
    old = _one(tools, request.subject, person, "`move ID to 5pm`")
    if old.watch is not None:
        raise Refused("A watch has no time to move. Cancel it and ask for a new one.")
    now = tools.turn.now
    times = _new_times(old, request, now)
    # Cancelling first frees its key and its place in the limits.
    await tools.cancel(old)
    try:
        booking = await tools.book("schedule_follow_up", copy_of(old, now) | times, person)
    except Refused as refusal:
        same = {"run_at": f"{old.due_at.astimezone(now.tzinfo):{WALL_TIME}}"} | _repeat(old)
        await tools.book("schedule_follow_up", copy_of(old, now) | same, person)
        raise Refused(f"{refusal} It stays as it was.") from None
    return f"Moved. It is now {when(times, booking)}.{booking.small_print}"


def _title(follow_up: FollowUp) -> str:
    first = re.split(r"\. If it | and report |, and what it says|\n", follow_up.instruction)[0]
    return shorten(first, 120)


def _words(subject: str) -> list[str]:
    return re.findall(r"\w+", _POINTS_AT_NOTHING.sub("", subject.lower()))


def _matching(tools: FollowUpTools, subject: str, person: str | None) -> list[FollowUp]:
    """Words reach anyone's follow-up, as `cancel ID` does. "It" reaches only the person's own."""
    if not tools.pending:
        raise Refused(_NOTHING)
    words = _words(subject)
    named = [
        each
        for each in tools.pending
        if words and all(word in f"{each.id} {each.instruction}".lower() for word in words)
    ]
    own = [each for each in named or tools.pending if each.person == person]
    # After a comma comes a reason, not a name: "never mind, I did it myself".
    unnamed = not words or subject.startswith((",", ".", "!", "-", "—"))
    if found := (own or named) if named else own if unnamed else []:
        return found
    raise Refused(f"I can't tell which you mean, so I changed nothing.\n{listing(tools)}")


def _one(tools: FollowUpTools, subject: str, person: str | None, how: str) -> FollowUp:
    found = _matching(tools, subject, person)
    if len(found) > 1 and _words(subject) and subject[0].isalnum():
        raise Refused(f"Several match. Choose one with {how}.\n{listing(tools, found)}")
    return found[-1]


def _new_times(old: FollowUp, request: Request, now: datetime) -> Arguments:
    """What the person leaves out stays: "to 5pm" keeps the day, "to Friday" keeps the hour."""
    due = old.due_at.astimezone(now.tzinfo)
    timing = request.timing
    if request.shift:
        minutes = (old.due_at - now).total_seconds() / 60 + request.shift
        if minutes <= 0:
            raise Refused("That would be in the past, so it stays as it was.")
        return {"delay_minutes": max(round(minutes), 1)} | _repeat(old)
    if timing.repeats:
        return resolve(timing, now)
    if len(timing.clocks) > 1 and not (timing.part or timing.days):
        # A bare hour stays in the same half of the day, unless that is the small hours.
        early, late = timing.clocks
        timing = replace(timing, clocks=(early if due.hour < 12 and early.hour >= 7 else late,))
    daily = re.fullmatch(r"\d+ \d+ (.+)", old.cron or "")
    if daily and timing.has_clock and not timing.days:
        minute, hour, *_ = resolve(replace(timing, weekdays="*"), now)["cron"].split()
        return {"cron": f"{minute} {hour} {daily[1]}"}
    if timing.days and not timing.has_clock:
        timing = replace(timing, clocks=(time(due.hour, due.minute),))
    elif timing.has_clock and not timing.days and due.date() > now.date():
        timing = replace(timing, days=(due.date(),))
    return resolve(timing, now) | _repeat(old)


def _repeat(old: FollowUp) -> Arguments:
    repeat = {"every_minutes": old.every_minutes, "cron": old.cron}
    return {name: value for name, value in repeat.items() if value}


def copy_of(old: FollowUp, now: datetime) -> Arguments:
    until = old.until and old.repeats and f"{old.until.astimezone(now.tzinfo):{WALL_TIME}}"
    kept = {"instruction": old.instruction, "key": old.key, "until": until}
    flags = {"post_as_is": old.post_as_is, "only_if_news": old.only_if_news}
    return {name: value for name, value in (kept | flags).items() if value}
