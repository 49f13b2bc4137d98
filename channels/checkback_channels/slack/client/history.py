"""Reading a thread, page by page."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import Api, next_cursor
from checkback_channels.slack.ids import Place, moment
from checkback_channels.values import Json

PAGE = 500


@dataclass(frozen=True)
class Reading:
    """The messages that were read, and what stopped the reading early, if anything did."""

    messages: list[Json]
    """Oldest first. Slack includes a thread's root whatever `oldest` says."""
    cut_short: errors.SlackError | None
    root: Json | None

    @property
    def root_deleted(self) -> bool:
        """A deleted root that has replies stays behind as a tombstone."""
        return self.root is not None and self.root.get("subtype") == "tombstone"


async def read(
    api: Api,
    place: Place,
    oldest: str | None,
    most_pages: int,
    may_read: Callable[[], Awaitable[bool]] | None = None,
) -> Reading:
    """Raises only if not even the first page can be read."""
    found: dict[str, Json] = {}
    cursor = None
    cut_short: errors.SlackError | None = errors.SlackError("too_long", "the thread is very long")
    for number in range(most_pages):
        try:
            if may_read and not await may_read():
                raise errors.RateLimited(60)
            page = await _page(api, place, oldest, cursor)
        except errors.SlackError as error:
            if number == 0:
                raise
            cut_short = error
            break
        found |= {message["ts"]: message for message in page.get("messages", ())}
        if not (cursor := next_cursor(page)):
            cut_short = None
            break
    messages = [found[ts] for ts in sorted(found, key=moment)]
    return Reading(messages, cut_short, found.get(place.root or ""))


async def _page(api: Api, place: Place, oldest: str | None, cursor: str | None) -> Json:
    return await api.get(
        "conversations.replies" if place.root else "conversations.history",
        channel=place.channel,
        ts=place.root,
        oldest=oldest,
        cursor=cursor,
        limit=PAGE,
        include_all_metadata=True,
    )
