"""Waking a thread now, with news from outside."""

import hashlib
from datetime import timedelta

from checkback.inbound.follow_ups import find_destination
from checkback.runtime import Runtime
from checkback.text import one_line, shorten
from checkback_scheduler import InboxItem

MAX_NOTIFICATION_CHARS = 4000
# The first of a burst runs at once. The others wait this long, and share a turn.
BURST = timedelta(seconds=2)


def key_digest(key: str) -> str:
    """Short enough to index, and two long keys that start alike stay two."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


async def notify(runtime: Runtime, thread: str, source: str, text: str, key: str | None) -> bool:
    if not text.strip():
        raise ValueError("The text is empty.")
    if await find_destination(runtime, thread) is None:
        raise LookupError(f"There is no thread {one_line(thread)}.")
    async with runtime.store.edit(thread) as edit:
        if key and not await edit.is_new([f"notify/{thread}/{key_digest(key)}"]):
            return False
        last = edit.thread.notified_at
        at = edit.now if last is None else last if last > edit.now else max(edit.now, last + BURST)
        edit.change(notified_at=at)
        text = shorten(text, MAX_NOTIFICATION_CHARS)
        await edit.receive(
            InboxItem(thread, "notification", text, edit.now, at, name=one_line(source))
        )
    return True
