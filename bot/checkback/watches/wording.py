"""A watch in words: what it waits for, and why it woke."""

from datetime import datetime
from zoneinfo import ZoneInfo

from yarl import URL

from checkback.text import one_line
from checkback.times import MINUTE, minutes_in_words, short_local
from checkback.watches.state import Watch
from checkback_scheduler import FollowUp


def is_waiting(follow_up: FollowUp) -> bool:
    """Whether it is a watch that has found nothing yet, so that its time is a deadline."""
    return follow_up.watch is not None and Watch.of(follow_up).outcome is None


def activity(follow_up: FollowUp, short: bool = False) -> str:
    """In `short`, a page goes by its host: the person has just named it."""
    watch = Watch.of(follow_up)
    host = short and watch.url and URL(watch.url).host
    subject = f"`{(host or _subject(follow_up, 100)).replace('`', '')}`"
    if watch.outcome:
        return f"to report on {subject}"
    words = " or ".join(f"`{one_line(word.replace('`', ''), 40)}`" for word in watch.words[:5])
    if follow_up.event:
        return f"waiting for the event {subject}" + (f" with {words}" if words else "")
    rhythm = minutes_in_words(watch.every_minutes)
    return f"watching {subject} for {words or 'a change'} every {rhythm}"


def why_it_woke(follow_up: FollowUp, now: datetime, zone: ZoneInfo) -> str:
    """For people too, so it holds no text from outside."""
    watch = Watch.of(follow_up)
    if watch.outcome is None:
        return _why_it_gave_up(follow_up, watch)
    news = {
        "appeared": "the awaited text appeared",
        "changed": "it changed",
        "event": f"the event arrived {watch.heard} times"
        if watch.heard > 1
        else "the event arrived",
        "broken": f"the check failed {watch.failures} times in a row"
        if watch.failures
        else "this thread may no longer use it",
    }[watch.outcome]
    if watch.found_at and now - (then := datetime.fromisoformat(watch.found_at)) >= MINUTE:
        news += f" (seen {short_local(then, now, zone)})"
    return f"{news}, so the watch has ended"


def findings(follow_up: FollowUp) -> str:
    """The text from outside. Each part was bounded when it was stored."""
    watch = Watch.of(follow_up)
    parts = {
        "Watched": _subject(follow_up, 300),
        "Error": watch.error,
        "Before": watch.before,
        "Last seen" if watch.error else "Received" if follow_up.event else "Now": watch.found,
    }
    return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


def _subject(follow_up: FollowUp, length: int) -> str:
    watch = Watch.of(follow_up)
    return one_line(follow_up.event or watch.url or f"{watch.check} {watch.argument}", length)


def _why_it_gave_up(follow_up: FollowUp, watch: Watch) -> str:
    if watch.error:
        state = "the last check failed"
    elif follow_up.event:
        state = "the awaited event has not arrived"
    else:
        state = "the awaited text has not appeared" if watch.words else "it has not changed"
    if follow_up.asked_at == follow_up.slot_at:
        return f"{state}, and the watch has ended because someone ran it early"
    if follow_up.asked_for and follow_up.asked_for > follow_up.slot_at:
        return f"{state}, and the watch has ended at the limit on how long one may last"
    return f"{state}, and the watch has ended at its deadline"
