"""From a text to its outbox rows."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from checkback_channels.protocol import Channel
from checkback_scheduler import OutboxPost, ThreadEdit, new_id


def posts_of(
    channel: Channel,
    thread: str,
    text: str,
    now: datetime,
    data: Mapping[str, Any],
    last_part: Mapping[str, Any] | None = None,
) -> list[OutboxPost]:
    """One row for each part. `data` goes on all of them, and `last_part` on the last."""
    parts = channel.split(text)
    posts = []
    for number, part in enumerate(parts, start=1):
        last = number == len(parts)
        own = {"first": number == 1, "last": last, **(last_part or {} if last else {})}
        posts.append(OutboxPost(thread, part, now, now, data={**data, **own}))
    return posts


async def post_notice(
    edit: ThreadEdit,
    channel: Channel,
    text: str,
    *,
    person: str | None = None,
    human_initiated: bool = True,
    **data: Any,
) -> None:
    """A notice from outside a turn. It is nobody's follow-up, so the gate does not apply."""
    posts = posts_of(channel, edit.thread.id, text, edit.now, {**data, "ungated": True})
    own = {"role": "notice", "turn": new_id(), "person": person, "human_initiated": human_initiated}
    await edit.post([replace(post, **own) for post in posts])  # type: ignore[arg-type]
