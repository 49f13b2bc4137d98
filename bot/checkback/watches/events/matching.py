"""From a stored event to the watches that it wakes, and those that it sends to look."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from checkback.watches import doorbell
from checkback.watches.conditions import lookup
from checkback.watches.sight import Sight
from checkback.watches.state import Watch
from checkback_scheduler import BURST, Arrival, Event, FollowUp, Store, events, matches, rescheduled

_TESTED_IN_THE_LOOP = 10


def wake_time(follow_up: FollowUp, now: datetime) -> datetime:
    """An agent that watches again after each event gets the rest of a burst in one turn."""
    return max(now, follow_up.created_at + BURST) if Watch.of(follow_up).after else now


def waits_for(watch: Watch, event: Event, sight: Sight) -> bool:
    in_time = event.created_at >= datetime.fromisoformat(watch.since)
    return in_time and event.position > watch.after and sight.find(watch) is not None


class Matcher:
    """What the worker calls for each event. Matching one twice changes nothing more."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def __call__(self, arrival: Arrival) -> Arrival:
        database, position = self._store.database, arrival.position or 0
        woken: list[FollowUp] = []
        rung: list[FollowUp] = []
        async for event in events.read(database, [position]):
            sight = Sight(event.text, kind=event.kind)
            found = await self._candidates(event, sight)
            sort = partial(_sort, found, event, sight, self._store.clock.now())
            # Many watches that cannot be looked up must not keep senders waiting for an answer.
            many = len(found) > _TESTED_IN_THE_LOOP
            woken, rung = await (asyncio.to_thread(sort) if many else sight.aside(sort))
        now = self._store.clock.now()
        wake = matches.Effect(woken, partial(_woken, now))
        ring = matches.Effect(rung, partial(_rung, now, position))
        return await self._store.settle_event(matches.Matched(arrival, wake, ring))

    async def _candidates(self, event: Event, sight: Sight) -> list[FollowUp]:
        tested = await matches.tested_paths(self._store.database, event.name)
        values = await sight.aside(
            lambda: {
                paths: lookup.values_of(each, paths) for paths in tested for each in sight.data
            }
        )
        return await matches.candidates(self._store.database, event.name, values)


def _sort(
    found: Sequence[FollowUp], event: Event, sight: Sight, now: datetime
) -> tuple[list[FollowUp], list[FollowUp]]:
    woken, rung = [], []
    for follow_up in found:
        watch = Watch.of(follow_up)
        if not watch.looks:
            woken += [follow_up] * waits_for(watch, event, sight)
        elif doorbell.listens(follow_up, watch, now):
            rung.append(follow_up)
    return woken, rung


def _woken(now: datetime, follow_up: FollowUp) -> FollowUp | None:
    watch = Watch.of(follow_up)
    if watch.outcome:
        return None
    at = wake_time(follow_up, now)
    watch = replace(watch, outcome="event", found_at=now.isoformat())
    return rescheduled(replace(follow_up, watch=watch.stored, check_at=None), at, at)


def _rung(now: datetime, position: int, follow_up: FollowUp) -> FollowUp | None:
    """One that is held looks when it is released."""
    watch = Watch.of(follow_up)
    if watch.outcome or follow_up.status != "pending":
        return None
    if position <= max(follow_up.ring or 0, watch.ring):
        return None
    at = doorbell.time_to_look(watch, now)
    return replace(follow_up, ring=position, check_at=min(at, follow_up.check_at or at))
