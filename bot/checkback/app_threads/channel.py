"""The channel whose posts are wakes, and whose platform is the host program."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from checkback.app_threads.binding import is_an_id
from checkback.core import containment
from checkback.core.wake import OnDue, Wake
from checkback.messaging.running_channels import APP
from checkback.monitoring.alerts import Alerts
from checkback_channels.posts import Absent, Delivered, Post, Refused, RetryLater
from checkback_channels.protocol import Channel
from checkback_channels.values import Destination
from checkback_scheduler import Clock

log = logging.getLogger("checkback")

LONGEST_PAUSE = timedelta(hours=1)
_BRIEF_TROUBLE = timedelta(minutes=10)


class AppChannel(Channel):
    """Hands each wake to the host, at least once. A subclass knows how to reach it."""

    name = APP
    takes_wakes = True
    alerts: Alerts
    """Set when the worker is built: the alerts need the channels first."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        """The host may run its agent before it answers, so it has a whole turn's `seconds`."""
        self._clock = clock
        self.seconds = seconds

    @abstractmethod
    async def hand_over(self, wake: Wake) -> Delivered | RetryLater | Refused: ...

    async def destination(self, thread: str) -> Destination:
        if not is_an_id(thread):
            raise LookupError("that is no thread's name")
        return Destination(APP)

    def split(self, text: str) -> Sequence[str]:
        return ()  # a notice is for people, and would cost the host a run of its agent

    async def send(self, post: Post) -> Delivered | RetryLater | Refused:
        if "due_at" not in post.reply_to:
            return Refused("it is no wake, and this thread now belongs to another program")
        now, due_at = self._clock.now(), datetime.fromisoformat(post.reply_to["due_at"])
        late = max((now - due_at).total_seconds(), 0)
        id, found = post.reply_to["id"], post.reply_to["found"]
        outcome = await self.hand_over(Wake(id, post.thread, post.text, due_at, late, found))
        if isinstance(outcome, RetryLater):
            return await self._thinned_out(post, outcome) or outcome
        return outcome

    async def reconcile(self, post: Post) -> Absent | RetryLater:
        """The host knows a second copy by its id. An attempt that was cut off has failed, too."""
        cut_off = RetryLater("the bot was stopped while the host had the wake")
        return await self._thinned_out(post, cut_off) or Absent()

    async def _thinned_out(self, post: Post, failure: RetryLater) -> RetryLater | None:
        """None while the trouble is new. Each attempt may cost the host a model's run."""
        now = self._clock.now()
        if (waited := now - (post.created_at or now)) < _BRIEF_TROUBLE:
            return None
        example = f"`{post.reply_to.get('id')}` in `{post.thread}`"
        await self.alerts.tell(
            f"wake/{now.date()}/{failure.reason}",
            f"Wakes are waiting, such as {example}: {failure.reason}.",
        )
        pause = min(waited / 10, LONGEST_PAUSE).total_seconds()
        return RetryLater(failure.reason, max(pause, failure.seconds or 0))


class InProcess(AppChannel):
    """Calls `Bot(on_due=...)`."""

    def __init__(self, on_due: OnDue, clock: Clock, seconds: float) -> None:
        super().__init__(clock, seconds)
        self._on_due = on_due

    async def hand_over(self, wake: Wake) -> Delivered | RetryLater:
        try:
            call = partial(containment.call, self._on_due, wake)
            await containment.contained("on_due", call, self.seconds)
        except containment.Hung:
            return RetryLater("the host's on_due did not return in time")
        except Exception as error:
            log.error("on_due failed", exc_info=error, extra={"thread_id": wake.thread})
            return RetryLater(f"the host's on_due raised {containment.kind_of(error)}")
        return Delivered(wake.id)
