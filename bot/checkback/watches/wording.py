"""A watch in words: what it waits for, and why it woke."""

from dataclasses import replace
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
    subject = _code(host or _subject(follow_up, 100), 100)
    if watch.reply_from:
        who = f"a reply from {awaited(watch)}"
        return f"to report on {who}" if watch.outcome else f"waiting for {who}"
    if watch.outcome:
        return f"to report on {subject}"
    words = " or ".join(_code(word, 40) for word in watch.words[:5])
    test = " and ".join(filter(None, [words, watch.condition and _code(watch.condition, 500)]))
    if not watch.looks:
        return f"waiting for the event {subject}" + (f" with {test}" if test else "")
    rhythm = f"every {minutes_in_words(watch.every_minutes)}"
    if follow_up.event:
        rhythm = f"at each `{follow_up.event}` event" + ("" if short else f" and {rhythm}")
    return f"watching {subject} for {test or 'a change'} {rhythm}"


def awaited(watch: Watch) -> str:
    if watch.reply_from == "anyone":
        return "anyone else"
    names = (_code(entry.get("name") or id, 40) for id, entry in watch.people.items())
    return next(names, "someone who was forgotten")


def without_names(follow_up: FollowUp) -> FollowUp:
    """People then go by their ids. For stored words, in which forgetting cannot find a name."""
    watch = Watch.of(follow_up)
    return replace(follow_up, watch=replace(watch, people={id: {} for id in watch.people}).stored)


def quiet_note(follow_up: FollowUp) -> str:
    if follow_up.urgent or follow_up.approved:
        return "even in quiet hours"
    if is_waiting(follow_up) and (hours := Watch.of(follow_up).quiet_hours):
        start, end = hours.split("-")
        return f"news after {start} waits until {end}"
    return ""


def why_it_woke(follow_up: FollowUp, now: datetime, zone: ZoneInfo) -> str:
    """For people too, so it holds no text from outside."""
    watch = Watch.of(follow_up)
    if watch.outcome is None:
        return _why_it_gave_up(follow_up, watch)
    news = {
        "appeared": "the condition was met" if watch.condition else "the awaited text appeared",
        "replied": "the awaited reply came",
        "unknown": "it is unknown whether they have answered",
        "left": "the awaited person has not answered, and has been deactivated",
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
    if watch.reply_from:
        said = [
            f"{entry['name'] or id} {words}"
            for id, entry in watch.people.items()
            for words in entry.get("said", ())
        ]
        return "\n".join(said or filter(None, [f"Waited for: {awaited(watch)}", watch.error]))
    parts = {
        "Watched": _subject(follow_up, 300),
        "Error": watch.error,
        "Before": watch.before,
        "Last seen" if watch.error else "Now" if watch.looks else "Received": watch.found,
    }
    return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


def _subject(follow_up: FollowUp, length: int) -> str:
    watch = Watch.of(follow_up)
    check = watch.check and f"{watch.check} {watch.argument}"
    return one_line(watch.url or check or follow_up.event or "", length)


def _code(text: str, length: int) -> str:
    return f"`{one_line(text.replace('`', ''), length)}`"


def _why_it_gave_up(follow_up: FollowUp, watch: Watch) -> str:
    if watch.error:
        state = "the last check failed"
    elif watch.reply_from:
        state = "the whole thread was read and the awaited reply has not come"
    elif not watch.looks:
        state = "the awaited event has not arrived"
    elif watch.condition:
        state = "the condition has not been met"
    else:
        state = "the awaited text has not appeared" if watch.words else "it has not changed"
    if follow_up.asked_at == follow_up.slot_at:
        return f"{state}, and the watch has ended because someone ran it early"
    if follow_up.asked_for and follow_up.asked_for > follow_up.slot_at:
        return f"{state}, and the watch has ended at the limit on how long one may last"
    return f"{state}, and the watch has ended at its deadline"
