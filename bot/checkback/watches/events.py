"""Named events: announcing one, and reading those that a watch has waited for."""

from collections import deque
from dataclasses import replace
from datetime import datetime
from functools import partial

from checkback.messaging.arrivals import BURST, MAX_NOTIFICATION_CHARS, key_digest
from checkback.watches import comparing
from checkback.watches.state import Watch
from checkback_scheduler import FollowUp, Store, events, rescheduled

MAX_EVENT_CHARS = 1_000_000
MOST_QUOTED = 10


async def emit(store: Store, name: str, text: str, key: str | None) -> int | None:
    """How many watches it woke, or None if this `key` was used before."""
    if len(text) > MAX_EVENT_CHARS:
        raise ValueError(f"The text is over {MAX_EVENT_CHARS:,} characters.")
    now = store.clock.now()
    once = f"event/{name}/{key_digest(key)}" if key else None
    return await events.add(store.database, name, text, now, once, partial(_wake, text, now))


def wake_time(follow_up: FollowUp, now: datetime) -> datetime:
    """An agent that watches again after each event gets the rest of a burst in one turn."""
    return max(now, follow_up.created_at + BURST) if Watch.of(follow_up).after else now


def _wake(text: str, now: datetime, follow_up: FollowUp) -> FollowUp | None:
    watch = Watch.of(follow_up)
    if watch.outcome or comparing.find(watch.words, text) is None:
        return None
    at = wake_time(follow_up, now)
    watch = replace(watch, outcome="event", found_at=now.isoformat())
    return rescheduled(replace(follow_up, watch=watch.stored, check_at=None), at, at)


async def collect(store: Store, follow_up: FollowUp) -> Watch:
    """The watch, with every event that it has waited for up to now."""
    watch, count = Watch.of(follow_up), 0
    since = datetime.fromisoformat(watch.since)
    latest: deque[tuple[str, int]] = deque(maxlen=MOST_QUOTED)
    arrived = events.read(store.database, follow_up.event or "", since, watch.after)
    async for position, text in arrived:
        if (at := comparing.find(watch.words, text)) is not None:
            latest.append((text, at))
            count += 1
            watch = replace(watch, last=position)
    if not latest:
        return watch
    share = MAX_NOTIFICATION_CHARS // len(latest)
    quotes = [comparing.excerpt(text, at, share) or "(no text)" for text, at in latest]
    return replace(watch, outcome="event", heard=count, found="\n---\n".join(quotes))
