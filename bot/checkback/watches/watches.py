"""Looking at what watches wait for."""

from dataclasses import replace

from checkback.core.tool import ToolError
from checkback.fetch.fetcher import Fetcher
from checkback.fetch.guard import FetchError
from checkback.text import one_line
from checkback.watches import events, history, looking
from checkback.watches.checks.check import ask
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.comparing import Sight
from checkback.watches.state import Watch
from checkback_channels.values import Destination
from checkback_scheduler import FollowUp, Store


class Watches:
    """Reads a watch's page, check or events, and takes in new events. No model is involved."""

    def __init__(self, store: Store, fetcher: Fetcher, checks: CheckRegistry) -> None:
        self._store = store
        self._fetcher = fetcher
        self.checks = checks

    async def see(self, watch: Watch, thread: str, destination: Destination) -> Sight:
        """Raises ToolError if there is nothing to see."""
        if watch.check:
            check = self.checks.check(watch.check, thread, destination)
            return Sight(await ask(check, watch.argument))
        try:
            page = await self._fetcher.get(watch.url or "")
        except FetchError as error:
            raise ToolError(str(error)) from None
        if page.wants_login:
            raise ToolError("That page wants a login, so it cannot be watched by its URL.")
        return Sight(page.text, page.status)

    async def look(self, watch: Watch, thread: str, destination: Destination) -> Watch:
        """The watch after one more check."""
        try:
            seen = looking.after_seeing(watch, await self.see(watch, thread, destination))
        except ToolError as error:
            seen = looking.after_failing(watch, error)
        return history.remember(seen, self._store.clock.now())

    async def last_look(self, follow_up: FollowUp, destination: Destination) -> FollowUp:
        """Before a wake, so that a deadline never reports old news, and a burst is read whole."""
        watch = Watch.of(follow_up)
        if follow_up.event:
            watch = await self._read_events(follow_up, destination)
        elif watch.outcome is None:
            watch = await self.look(watch, follow_up.thread, destination)
        return replace(follow_up, watch=watch.stored, check_at=None)

    async def emit(self, name: str, text: str, key: str | None) -> int | None:
        """Announce an event. Returns how many watches it woke, or None for a used `key`."""
        if not self.checks.has_event(name):
            raise LookupError(f"There is no event {one_line(name)}. Declare it under [[events]].")
        return await events.emit(self._store, name, text, key)

    async def event_has_arrived(self, follow_up: FollowUp) -> bool:
        return (await events.collect(self._store, follow_up)).outcome is not None

    async def _read_events(self, follow_up: FollowUp, destination: Destination) -> Watch:
        try:
            self.checks.require_event(follow_up.event or "", destination)
        except ToolError as error:
            return replace(Watch.of(follow_up), outcome="broken", error=str(error), found="")
        return await events.collect(self._store, follow_up)
