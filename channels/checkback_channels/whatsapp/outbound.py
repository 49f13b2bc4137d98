"""Sending a post as one message, within Meta's pace."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

from checkback_channels.posts import Delivered, Post, Refused, RetryLater, SendResult, Unknown
from checkback_channels.protocol import Host
from checkback_channels.transport import NotDone
from checkback_channels.values import Json, Unavailable
from checkback_channels.whatsapp import compose, errors
from checkback_channels.whatsapp.api import Api
from checkback_channels.whatsapp.attempts import Attempt, Attempts
from checkback_channels.whatsapp.defaults import NAME
from checkback_channels.whatsapp.errors import AccountBroken, Rejected
from checkback_channels.whatsapp.events import objects
from checkback_channels.whatsapp.people import People, note_key, phone_in
from checkback_channels.whatsapp.templates import Templates

_BURST = 45  # to one person; Meta takes it out of the following minutes' allowance
_LONGEST_PAUSE = 1
_NOT_WANTED = RetryLater("it was called off, or the database is away")


class Outbound:
    """A 200 means only that Meta has accepted a message. `Attempts` hears how it went on."""

    def __init__(
        self,
        api: Api,
        host: Host,
        people: People,
        attempts: Attempts,
        templates: Templates,
        number: str,
        per_second: float,
    ) -> None:
        self._api = api
        self._host = host
        self._people = people
        self._attempts = attempts
        self._templates = templates
        self._path = f"{number}/messages"
        self._per_second = per_second

    async def send(self, post: Post) -> SendResult:
        """A timeout or a shutdown cancels this. Unless the request is on its way then, the outcome
        is known, and is returned at once: a post that is left in doubt is never sent again.
        """
        try:
            message = await self._message(post)
            await self._keep_pace(post.thread)
            attempt = await self._attempts.begin(post)
            is_wanted = await self._is_wanted(post)
        except asyncio.CancelledError:
            return RetryLater("its time ran out before it left")
        except Unavailable as error:
            return RetryLater(str(error), error.seconds if isinstance(error, NotDone) else None)
        except (Rejected, LookupError) as error:
            return Refused(str(error))
        result, cause = await self._request(attempt, message) if is_wanted else (_NOT_WANTED, None)
        if not isinstance(result, Unknown):
            accepted = isinstance(result, Delivered)
            with suppress(asyncio.CancelledError):
                if accepted:
                    await self._report(None)
                elif isinstance(cause, AccountBroken):
                    await self._report(cause.problem)
                elif isinstance(cause, Rejected):
                    await self._learn_from(cause, post, attempt)
                await self._attempts.end(attempt, "accepted" if accepted else "not sent")
        return result

    async def show_typing(self, message: str) -> None:
        """It marks the message as read too, and ends at the reply or after 25 seconds."""
        body = {"status": "read", "message_id": message, "typing_indicator": {"type": "text"}}
        with suppress(Unavailable, Rejected):
            await self._api.post(self._path, body)

    async def _message(self, post: Post) -> Json:
        phone_in(post.thread)
        if not post.human_initiated:
            await self._people.require_own(post.thread)
        if post.template:
            content = await self._templates.message(post.template)
        else:
            content = compose.message(post)
        address = await self._people.address(post.thread)
        return {"recipient_type": "individual", **address, **content}

    async def _keep_pace(self, thread: str) -> None:
        wait = await self._host.take_slot(f"{NAME}/number", 1 / self._per_second, _LONGEST_PAUSE)
        if wait > _LONGEST_PAUSE:
            raise NotDone("keeping to WhatsApp's pace for the number", wait)
        gap = errors.SECONDS_BETWEEN_POSTS
        credit = gap * (_BURST - 1)
        owed = await self._host.take_slot(note_key("person", thread), gap, credit)
        if owed > credit:
            raise NotDone("keeping to WhatsApp's pace for one person", owed - credit)
        await asyncio.sleep(wait)

    async def _request(
        self, attempt: Attempt, message: Json
    ) -> tuple[SendResult, Exception | None]:
        """The outcome, and the error behind it."""
        try:
            body = {**message, "biz_opaque_callback_data": attempt.tag}
            answer = await self._api.post(self._path, body)
        except NotDone as error:
            return RetryLater(str(error), error.seconds), error
        except Unavailable as error:
            return Unknown(str(error)), error
        except Rejected as error:
            return errors.as_final(error), error
        if not objects(answer, "messages"):
            return Unknown("WhatsApp's answer names no message"), None
        return Delivered(attempt.tag), None

    async def _is_wanted(self, post: Post) -> bool:
        """Asked last, since a STOP may have come while this send kept its pace."""
        with suppress(Unavailable):
            return await self._host.is_wanted(post.id)
        return False

    async def _learn_from(self, error: Rejected, post: Post, attempt: Attempt) -> None:
        if error.code in errors.ABOUT_A_TEMPLATE:
            self._templates.mark_stale()
        elif error.code == errors.OPTED_OUT:
            at = max(filter(None, [datetime.now(UTC), post.created_at]))
            with suppress(Unavailable):
                await self._host.opt_out(post.thread, post.thread, attempt.tag, at)

    async def _report(self, problem: str | None) -> None:
        with suppress(Unavailable):
            await self._host.report(NAME, problem)
