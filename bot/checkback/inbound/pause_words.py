"""When a pause ends: `2d`, `an hour` or `until Monday`, in the rule-based agent's time phrases."""

from datetime import datetime
from zoneinfo import ZoneInfo

from checkback.agents.rules.times.timing import Timing, Unclear
from checkback.times import from_minutes, parse_span, parse_time

PAUSE_FORMS = "`pause 2h`, `pause until Monday` or `pause until tomorrow at 9am`"
# Whether words are a time does not depend on the day on which they are said.
_ANY_DAY = datetime(2000, 1, 1, tzinfo=ZoneInfo("UTC"))
_UNTIL = ("until", "untill", "till", "til")


def says_how_long(text: str) -> bool:
    return parse_span(text) is not None or _timing(text, _ANY_DAY) is not None


def pause_end(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    """Raises `ValueError` unless the words mean one moment, which is still to come."""
    length = parse_span(text)
    end = _moment(text, now, zone) if length is None else length.after(now, zone)
    if end <= now:
        raise ValueError(f"that pause would be over already. Say {PAUSE_FORMS}.")
    return end


def _moment(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    from checkback.agents.rules.times.resolve import resolve

    here = now.astimezone(zone)
    try:
        when = resolve(_timing(text, here) or Timing(), here)
    except Unclear as unclear:
        raise ValueError(_problem(unclear)) from None
    if "run_at" in when:
        return parse_time(str(when["run_at"]), zone)
    return now + from_minutes(float(when["delay_minutes"]))


def _problem(unclear: Unclear) -> str:
    # Nothing remembers a question that a command asked, so the answer has to be a whole command.
    cause = unclear.question if unclear.choices else "that is not one time in the future."
    return f"{cause} Say it in full, as in {PAUSE_FORMS}."


def _timing(text: str, now: datetime) -> Timing | None:
    """None if any word is about something else."""
    from checkback.agents.rules.times.phrases import split

    if text.isdigit():  # "pause 30" names no unit
        return None
    first, _, rest = text.partition(" ")
    for phrase in (rest, f"at {rest}", f"on {rest}") if first in _UNTIL else (f"in {text}",):
        timing, unread = split(phrase, now)
        if not unread and timing.has_start and not timing.repeats and not timing.end:
            return timing
    return None
