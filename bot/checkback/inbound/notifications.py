"""Waking a thread now, with news from outside."""

from checkback.messaging.arrivals import MAX_NOTIFICATION_CHARS, key_digest
from checkback.messaging.running_channels import RunningChannels
from checkback.text import one_line, shorten
from checkback_scheduler import BURST, InboxItem, Store


async def notify(
    store: Store, channels: RunningChannels, thread: str, source: str, text: str, key: str | None
) -> bool:
    """False if the key was used before. Raises LookupError if there is no such thread."""
    if not text.strip():
        raise ValueError("The text is empty.")
    if await channels.find_destination(thread, store) is None:
        raise LookupError(f"There is no thread {one_line(thread)}.")
    async with store.edit(thread) as edit:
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
