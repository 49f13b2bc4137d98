"""Looking at what watches wait for."""

from dataclasses import replace
from datetime import timedelta

from checkback.fetch.fetcher import Fetcher
from checkback.messaging.running_channels import RunningChannels
from checkback.times import MINUTE
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.events.hearing import Hearing
from checkback.watches.events.intake import EventIntake
from checkback.watches.events.matching import Matcher
from checkback.watches.polling import Polling
from checkback.watches.replies.listening import Listening
from checkback.watches.state import Watch
from checkback_channels.values import Destination
from checkback_scheduler import Checked, FollowUp, Reason, Store, progress

_BEHIND_A_SLOW_SOURCE = timedelta(seconds=10)


class Watches:
    """Hands each watch to the part that reads its source of truth. No model is involved."""

    def __init__(
        self, store: Store, fetcher: Fetcher, checks: CheckRegistry, channels: RunningChannels
    ) -> None:
        self._clock = store.clock
        self.checks = checks
        self.polling = Polling(store, fetcher, checks)
        self.hearing = Hearing(store, checks)
        self.listening = Listening(store, channels)
        self.matcher = Matcher(store)
        self.events = EventIntake(store, checks, self.matcher)

    async def check(self, follow_up: FollowUp, destination: Destination) -> Checked:
        """One look while it waits, and when to look or to wake next."""
        watch = Watch.of(follow_up)
        if watch.reply_from:
            return await self.listening.check(follow_up)
        if watch.looks:
            return await self.polling.check(follow_up, destination)
        return await self.hearing.catch_up(follow_up)

    async def last_look(self, follow_up: FollowUp, destination: Destination) -> FollowUp:
        """Before a wake, so that a deadline never reports old news, and a burst is read whole.

        If it may not wake yet, it comes back postponed, and so no longer `running`.
        """
        watch, now = Watch.of(follow_up), self._clock.now()
        if watch.reply_from:
            watch, ready = await self.listening.last_look(follow_up)
            if not ready:
                follow_up = progress.postponed(follow_up, now + MINUTE, Reason.PLATFORM_UNAVAILABLE)
        elif not watch.looks:
            watch = await self.hearing.collect(follow_up, destination)
        elif watch.outcome is None:
            if seen := await self.polling.last_look(follow_up, destination):
                watch = seen
            else:
                follow_up = progress.postponed(follow_up, now + _BEHIND_A_SLOW_SOURCE, None)
        return replace(follow_up, watch=watch.stored, check_at=None)
