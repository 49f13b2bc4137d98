"""A model's outage in words, the same for the alerts thread, the console and `doctor`."""

from datetime import datetime, timedelta

from checkback.text import counted
from checkback_scheduler import ModelState

MEANWHILE = "Its work is held until it is back, unless a fallback model answers."
_END_SHOWN_FOR = timedelta(days=1)


def worth_showing(state: ModelState, now: datetime) -> bool:
    return state.down or (state.back_at is not None and now - state.back_at < _END_SHOWN_FOR)


def headline(state: ModelState) -> str:
    return f"The model {state.id} is {'down' if state.down else 'back'}"


def detail(state: ModelState, now: datetime) -> str:
    lasted = _length((state.back_at or now) - (state.down_at or now))
    if state.back_at:
        return f"It was down for {lasted}, until {_length(now - state.back_at)} ago: {state.cause}."
    return f"For {lasted} now, {state.cause}."


def alert(state: ModelState) -> str:
    if state.down_at and state.back_at:
        lasted = _length(state.back_at - state.down_at)
        return f"{headline(state)} after {lasted}. Work that waited now runs, the oldest first."
    return f"{headline(state)}: {state.cause}. {MEANWHILE}"


def _length(span: timedelta) -> str:
    seconds = max(round(span.total_seconds()), 0)
    if seconds < 120:
        return counted(seconds, "second")
    minutes = seconds // 60
    return counted(minutes, "minute") if minutes < 120 else counted(minutes // 60, "hour")
