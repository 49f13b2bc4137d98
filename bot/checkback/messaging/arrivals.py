"""What messages, notifications and events share: keys that tell a repeat, and limits."""

import hashlib
from datetime import timedelta

MAX_NOTIFICATION_CHARS = 4000
# The first of a burst runs at once. The others wait this long, and share a turn.
BURST = timedelta(seconds=2)


def message_key(channel: str, id: str) -> str:
    return f"message/{channel}/{id}"


def key_digest(key: str) -> str:
    """Short enough to index, and two long keys that start alike stay two."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
