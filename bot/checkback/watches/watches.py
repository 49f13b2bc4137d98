"""Looking at what watches wait for."""

from dataclasses import replace

from checkback.fetch.fetcher import Fetcher
from checkback.messaging.running_channels import RunningChannels
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.events.hearing import Hearing
from checkback.watches.events.intake import EventIntake
from checkback.watches.events.matching import Matcher
from checkback.watches.polling import Polling
from checkback.watches.replies.listening import Listening
from checkback.watches.state import Watch
from checkback_channels.values import Destination
from checkback_scheduler import Checked, FollowUp, Store


class Watches:
    """Hands each watch to the part that reads its source of truth. No model is involved."""

    def __init__(
        self, store: Store, fetcher: Fetcher, checks: CheckRegistry, channels: RunningChannels
    ) -> None:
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

    async def last_look(
        self, follow_up: FollowUp, destination: Destination
    ) -> tuple[FollowUp, bool]:
        """Before a wake, so that a deadline never reports old news, and a burst is read whole.

        Also says whether it may wake now.
        """
        watch, ready = Watch.of(follow_up), True
        if watch.reply_from:
            watch, ready = await self.listening.last_look(follow_up)
        elif not watch.looks:
            watch = await self.hearing.collect(follow_up, destination)
        elif watch.outcome is None:
            watch = await self.polling.last_look(follow_up, destination)
        return replace(follow_up, watch=watch.stored, check_at=None), ready
