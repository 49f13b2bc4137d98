"""What messages, notifications and events share: keys that tell a repeat, and limits."""

import hashlib

MAX_NOTIFICATION_CHARS = 4000


def message_key(channel: str, id: str) -> str:
    return f"message/{channel}/{id}"


def key_digest(key: str) -> str:
    """Short enough to index, and two long keys that start alike stay two."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
