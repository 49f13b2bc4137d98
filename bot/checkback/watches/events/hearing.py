"""The events that one watch has waited for: those before its commit, and all at its wake."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from checkback.core.tool import ToolError
from checkback.messaging.arrivals import MAX_NOTIFICATION_CHARS
from checkback.watches import conditions
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.conditions import review
from checkback.watches.events.matching import waits_for, wake_time
from checkback.watches.sight import Sight
from checkback.watches.state import Watch
from checkback_channels.values import Destination
from checkback_scheduler import Checked, FollowUp, Store, events, matches
from checkback_scheduler.reports import arrivals

MOST_QUOTED = 10
_SEARCHED_FOR_A_SAMPLE = 200


class Hearing:
    """The reading of watches whose truth is an event's body."""

    def __init__(self, store: Store, checks: CheckRegistry) -> None:
        self._store = store
        self._checks = checks

    async def catch_up(self, follow_up: FollowUp) -> Checked:
        """Once, for events from before the watch was stored. Later ones wake it as they arrive."""
        now = self._store.clock.now()
        heard = await self._among(follow_up, await self._all(follow_up))
        await matches.keep(self._store.database, follow_up.id, heard, now)
        watch = replace(Watch.of(follow_up), caught_up=True)
        if not heard:
            return Checked(watch.stored, None)
        return Checked(replace(watch, outcome="event").stored, None, wake_time(follow_up, now))

    async def collect(self, follow_up: FollowUp, destination: Destination) -> Watch:
        """The watch, with every event that it has waited for up to now."""
        watch, name = Watch.of(follow_up), follow_up.event or ""
        try:
            self._checks.require_event(name, destination)
        except ToolError as error:
            return replace(watch, outcome="broken", error=str(error), found="")
        if not (heard := await self._heard(follow_up)):
            return watch
        latest, quotes = heard[-MOST_QUOTED:], []
        async for event in events.read(self._store.database, latest):
            sight = Sight(event.text, kind=event.kind, fields=self._checks.fields_of(name))
            share = MAX_NOTIFICATION_CHARS // len(latest)
            at = await sight.aside(partial(sight.find, watch))
            quotes.append(await sight.aside(partial(sight.evidence, watch, at or 0, share)))
        found = "\n---\n".join(quotes)
        return replace(watch, outcome="event", heard=len(heard), last=heard[-1], found=found)

    async def review(self, name: str, condition: str) -> list[str]:
        """Try a condition on the latest event, of its kind if it names one. See `review`."""
        kind = dict(conditions.parse(condition).required).get(f"$.{conditions.KIND}")
        recent = await arrivals.latest(self._store.database, name, _SEARCHED_FOR_A_SAMPLE)
        alike = [each.position or 0 for each in recent if kind in (None, each.kind)]
        sample, what, found = Sight(""), "The latest event", []
        async for event in events.read(self._store.database, alike[:1]):
            sample = Sight(event.text, kind=event.kind)
            what += f", of the kind {event.kind}," if event.kind else ""
            found += [] if sample.data else [f"{what} is not JSON, so no condition holds for it."]
        known = self._checks.kinds.get(name, [])
        if kind is not None and kind not in known and recent:
            found.append(f"No event has had that kind yet. So far: {', '.join(known) or 'none'}.")
        return found + await sample.aside(partial(review.warnings, condition, sample.data, what))

    async def _heard(self, follow_up: FollowUp) -> list[int]:
        database = self._store.database
        if not Watch.of(follow_up).caught_up:
            return await self._among(follow_up, await self._all(follow_up))
        # In this order, so that one which is matched meanwhile is in one of the two.
        unmatched = await events.unmatched(database, follow_up.event or "")
        matched = await matches.of(database, follow_up.id)
        # Those behind its last match are left for a next watch: in a backlog they are many.
        last = max(matched, default=None)
        unread = [at for at in unmatched if last is None or at < last]
        return sorted({*matched, *await self._among(follow_up, unread)})

    async def _all(self, follow_up: FollowUp) -> list[int]:
        watch = Watch.of(follow_up)
        since = datetime.fromisoformat(watch.since)
        return await events.positions(
            self._store.database, follow_up.event or "", since, watch.after
        )

    async def _among(self, follow_up: FollowUp, positions: Sequence[int]) -> list[int]:
        watch, found = Watch.of(follow_up), []
        async for event in events.read(self._store.database, positions):
            sight = Sight(event.text, kind=event.kind)
            if await sight.aside(partial(waits_for, watch, event, sight)):
                found.append(event.position)
        return found
