"""Posting once. Slack has no idempotency key, so a doubtful post is looked for in its thread."""

import logging
import re
import time
from collections.abc import Sequence
from contextlib import suppress

from checkback_channels.posts import (
    Absent,
    Delivered,
    Post,
    ReconcileResult,
    Refused,
    RetryLater,
    SendResult,
    Unknown,
)
from checkback_channels.slack import plain_text
from checkback_channels.slack.client import errors, history
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.client.limits import Pace, SharedAllowance
from checkback_channels.slack.ids import Place, moment
from checkback_channels.slack.mentions import group_ids
from checkback_channels.slack.ui.compose import compose, compose_edit, delivery_id
from checkback_channels.values import Json

log = logging.getLogger(__name__)

CLOCK_SKEW = 300
STALE_AFTER = 300
"""Seconds after which the root, checked before the turn, is checked again."""
MOST_PAGES = 20
ROOT_DELETED = str(errors.gone("thread_not_found"))


class Sender:
    """Posts at Slack's pace, looks for a post that is in doubt, and deletes extra copies."""

    def __init__(self, api: Api, directory: Directory, spare_reads: SharedAllowance) -> None:
        self._api = api
        self._directory = directory
        self._spare_reads = spare_reads
        self._pace = Pace(api)

    async def send(self, place: Place, post: Post) -> SendResult:
        if await self._root_went_meanwhile(place, post):
            return Refused(ROOT_DELETED)
        if (seconds := await self._pace.wait(place.channel, post.human_initiated)) is not None:
            return RetryLater("waiting for its turn in the Slack channel", seconds)
        try:
            answer = await self._post(post)
        except errors.Uncertain as error:
            return Unknown(str(error))
        except errors.SlackError as error:
            if isinstance(error, errors.RateLimited):
                await self._pace.close(place.channel, error.seconds)
            later = isinstance(error, errors.Passing | errors.MissingScope)
            return _later(error) if later else Refused(str(error))
        return await self._check_echo(place, answer)

    async def reconcile(self, place: Place, post: Post) -> ReconcileResult:
        try:
            return await self._look_for(place, post)
        except errors.Gone as error:
            return Refused(str(error))
        except errors.SlackError as error:
            return _later(error)

    async def remove_extras(self, place: Place, post: Post, keep: str) -> RetryLater | None:
        try:
            copies, reading = await self._copies(place, post)
            marked = [copy["ts"] for copy in copies if delivery_id(copy)]
            # If someone has deleted the one to keep, another takes its place.
            for ts in [ts for ts in marked if ts != keep] if keep in marked else marked[1:]:
                await self._delete(place, ts)
        except errors.SlackError as error:
            return _later(error) if isinstance(error, errors.Passing) else None
        unfinished = reading.cut_short
        return _later(unfinished) if isinstance(unfinished, errors.Passing) else None

    async def edit(self, post: Post, ts: str) -> RetryLater | None:
        """A post that someone has deleted, or that Slack will not change, is left."""
        try:
            try:
                await self._api.post("chat.update", **compose_edit(post, self._groups, ts))
            except errors.SlackError as error:
                if "blocks" not in error.code:
                    raise
                plainer = compose_edit(post, self._groups, ts, plain=True)
                await self._api.post("chat.update", **plainer)
        except errors.SlackError as error:
            return _later(error) if isinstance(error, errors.Passing) else None
        return None

    @property
    def _groups(self) -> Sequence[str]:
        host = self._api.started_by
        return group_ids(host.rules.mention_groups) if host else []

    async def _post(self, post: Post) -> Json:
        groups = self._groups
        try:
            return await self._api.post("chat.postMessage", **compose(post, groups))
        except errors.SlackError as error:
            if "blocks" in error.code:
                arguments = compose(post, groups, plain=True)
            elif "metadata" in error.code:
                arguments = {**compose(post, groups), "metadata": None}
            else:
                raise
            log.warning("Slack refused post %s (%s); sending it plainer", post.id, error.code)
        return await self._api.post("chat.postMessage", **arguments)

    async def _check_echo(self, place: Place, answer: Json) -> SendResult:
        """Under a deleted root, Slack reports no error and posts at the channel's top level."""
        ts, echo = answer.get("ts", ""), answer.get("message")
        if not place.root or not echo or echo.get("thread_ts"):
            return Delivered(ts)
        try:
            await self._delete(place, ts)
        except errors.Passing as error:
            return Unknown(f"a stray post is still to be deleted: {error}")
        except errors.SlackError as error:
            return Refused(f"{ROOT_DELETED}, and a stray post could not be deleted: {error}")
        return Refused(ROOT_DELETED)

    async def _root_went_meanwhile(self, place: Place, post: Post) -> bool:
        times = [at.timestamp() for at in (post.created_at, post.first_sent_at) if at]
        held = any(time.time() - at > STALE_AFTER for at in times)
        if not (held and place.root):
            return False
        try:
            now = f"{time.time():.6f}"
            reading = await history.read(self._api, place, now, 1, self._spare_reads.take)
        except errors.SlackError as error:
            return error.code == "thread_not_found"
        return reading.root_deleted

    async def _look_for(self, place: Place, post: Post) -> ReconcileResult:
        try:
            copies, reading = await self._copies(place, post)
        except errors.Gone as error:
            if error.code == "thread_not_found":
                await self._delete_strays(place, post)
            raise
        if copies:
            return Delivered(copies[0]["ts"])
        if reading.cut_short:
            raise reading.cut_short
        if reading.root_deleted:
            await self._delete_strays(place, post)
            return Refused(ROOT_DELETED)
        return Absent()

    async def _delete_strays(self, place: Place, post: Post) -> None:
        strays, reading = await self._copies(Place(place.channel), post)
        for stray in filter(delivery_id, strays):
            with suppress(errors.Gone):
                await self._delete(place, stray["ts"])
        if isinstance(reading.cut_short, errors.Passing):
            raise reading.cut_short

    async def _copies(self, place: Place, post: Post) -> tuple[list[Json], history.Reading]:
        me = await self._directory.identity()
        reading = await history.read(self._api, place, _before(post), MOST_PAGES)
        return [m for m in reading.messages if me.wrote(m) and _is_copy(m, post)], reading

    async def _delete(self, place: Place, ts: str) -> None:
        try:
            await self._api.post("chat.delete", channel=place.channel, ts=ts)
        except errors.SlackError as error:
            if error.code != "message_not_found":
                raise


def _later(error: errors.SlackError) -> RetryLater:
    return RetryLater(str(error), error.seconds if isinstance(error, errors.RateLimited) else None)


def _before(post: Post) -> str | None:
    """A ts that is earlier than any attempt, by our clock and by Slack's."""
    if post.first_sent_at is None:
        return None
    ours = f"{post.first_sent_at.timestamp() - CLOCK_SKEW:.6f}"
    return min(ours, post.state.get("seen") or post.reply_to.get("ts") or ours, key=moment)


def _is_copy(message: Json, post: Post) -> bool:
    if marked := delivery_id(message):
        return marked == post.id
    # Slack can drop metadata with only a warning. Then the words and the time have to do.
    if post.first_sent_at is None or float(message["ts"]) < post.first_sent_at.timestamp() - 2:
        return False
    return _words(message.get("text") or "") == _words(compose(post, ())["text"])


def _words(markup: str) -> list[str]:
    """What survives Slack's rewriting of links and spaces."""
    return re.findall(r"\w+", re.sub(r"https?://", "", plain_text.readable(markup, {})))
