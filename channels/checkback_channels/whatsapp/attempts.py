"""Each attempt to send a post, in a note that every replica reads, and the statuses about it.

WhatsApp has no idempotency key, and a chat cannot be read back. So an attempt is noted before it
is made, and carries a tag that Meta echoes in its statuses. A status proves what happened, and
silence proves nothing. The tag is also the post's receipt: Meta's own id for a message is unknown
when its answer is lost, and spells out the person's number.
"""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Literal

from checkback_channels.posts import (
    Absent,
    Accepted,
    Delivered,
    Post,
    ReconcileResult,
    RetryLater,
    Unconfirmed,
)
from checkback_channels.protocol import Host
from checkback_channels.values import Unavailable
from checkback_channels.whatsapp.defaults import NAME
from checkback_channels.whatsapp.errors import as_final, classify
from checkback_channels.whatsapp.events import Status

State = Literal["in doubt", "waited for", "accepted", "not sent"]

_ARRIVED = ("delivered", "read", "played")
_TAG = re.compile(r"([\w-]{1,64})(?::[0-9]+)?", re.ASCII)


@dataclass(frozen=True)
class Attempt:
    """A post's latest. Only the sender that holds the post writes it."""

    post: str
    number: int
    series: str
    """The post's `first_sent_at`, which starts anew once it is known that nothing arrived."""
    state: State = "in doubt"

    @property
    def tag(self) -> str:
        return self.post if self.number == 1 else f"{self.post}:{self.number}"


class Attempts:
    """Never has a post sent again that may have arrived."""

    def __init__(self, host: Host, wait_seconds: float) -> None:
        self._host = host
        self._wait_seconds = wait_seconds

    async def begin(self, post: Post) -> Attempt:
        last = await self._latest(post.id)
        attempt = Attempt(post.id, last.number + 1 if last else 1, str(post.first_sent_at))
        await self._keep(attempt)
        return attempt

    async def end(self, attempt: Attempt, state: State) -> None:
        """For the case that this process dies before the outbox has the outcome."""
        with suppress(Unavailable):
            await self._keep(replace(attempt, state=state))

    async def reconcile(self, post: Post) -> ReconcileResult:
        """A status ends the doubt by way of the host. This is asked only while none has come."""
        attempt = await self._latest(post.id)
        if not attempt or attempt.state == "not sent" or attempt.series != str(post.first_sent_at):
            return Absent()
        if attempt.state == "accepted":
            return Delivered(attempt.tag)
        if attempt.state == "waited for":
            return Unconfirmed("WhatsApp's answer was lost, and no status has come")
        await self._keep(replace(attempt, state="waited for"))
        return RetryLater("waiting for WhatsApp's status", self._wait_seconds)

    async def hear(self, status: Status) -> None:
        if not (found := _TAG.fullmatch(status.tag)):
            return  # another program's message from the same number
        post, tag = found[1], status.tag
        if status.status in _ARRIVED:
            await self._host.settle(post, Delivered(tag))
            return
        latest = await self._latest(post)
        if latest and latest.tag != tag:
            return  # it says nothing of the attempt that has been made since
        if status.status == "failed":
            await self._host.settle(post, as_final(classify(status.error)), tag)
        elif status.status == "sent" and not (latest and latest.state == "accepted"):
            await self._host.settle(post, Accepted(tag))

    async def _latest(self, post: str) -> Attempt | None:
        note = await self._host.recall(f"{NAME}/attempt/{post}")
        return Attempt(**note) if note else None

    async def _keep(self, attempt: Attempt) -> None:
        await self._host.remember(f"{NAME}/attempt/{attempt.post}", asdict(attempt))
