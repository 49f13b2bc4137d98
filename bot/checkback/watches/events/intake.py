"""Taking an event in: from code or a token's holder, or from a sender with a proof of its own."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from checkback.messaging.arrivals import key_digest
from checkback.settings import variables
from checkback.settings.declared import EventSettings
from checkback.text import one_line
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.events.matching import Matcher
from checkback.watches.senders.known import SENDERS
from checkback.watches.senders.proofs import Headers, Unproven
from checkback_channels.sections import reveal
from checkback_scheduler import Arrival, DatabaseUnavailable, Event, Store, events

MAX_EMITTED_CHARS = 1_000_000
REPEAT = "It was a repeat, and changed nothing."

_SECONDS_TO_MATCH = 15
_REFUSALS_NOTED_A_MINUTE = 60
_MOST_KINDS = 30


def secret_of(event: EventSettings) -> str:
    """Empty if its variable is not set."""
    return variables.fill_in({"secret": reveal(event.secret) or ""})["secret"].strip()


class EventIntake:
    """Stores events. Each method raises `DatabaseUnavailable` if it could not."""

    def __init__(self, store: Store, checks: CheckRegistry, matcher: Matcher) -> None:
        self._store = store
        self._checks = checks
        self._matcher = matcher
        self._refused_at: deque[float] = deque(maxlen=_REFUSALS_NOTED_A_MINUTE)

    async def emit(self, name: str, text: str, key: str | None, kind: str | None) -> int | None:
        """Matches it before returning how many watches it woke, or None for a used `key`."""
        if not self._checks.has_event(name):
            raise LookupError(f"There is no event {one_line(name)}. Declare it under [[events]].")
        if len(text) > MAX_EMITTED_CHARS:
            raise ValueError(f"The text is over {MAX_EMITTED_CHARS:,} characters.")
        arrival = await self._add(name, text, kind, [key] if key else [], _SECONDS_TO_MATCH)
        return (await self._matcher(arrival)).woke if arrival else None

    async def deliver(self, name: str, headers: Headers, body: bytes) -> bool:
        """False for a repeat. A worker matches it afterwards. Raises `Unproven`."""
        event = self._checks.events[name]
        sender, secret = SENDERS[event.sender or ""], secret_of(event)
        if not secret:
            raise Unproven("The event's secret is not set.")
        sender.prove(secret, headers, body)
        delivery = sender.read(headers, body)
        return bool(await self._add(name, delivery.text, delivery.kind, delivery.identities))

    async def note_refusal(self, name: str, why: str) -> None:
        """For the console. Anyone can cause one, so a flood is not written down."""
        now, recent = time.monotonic(), self._refused_at
        if len(recent) < _REFUSALS_NOTED_A_MINUTE or now - recent[0] >= 60:
            recent.append(now)
            with suppress(DatabaseUnavailable):
                await events.note_refusal(self._store.database, name, why, self._store.clock.now())

    async def _add(
        self, name: str, text: str, kind: str | None, keys: Sequence[str], reserve: float = 0
    ) -> Arrival | None:
        event = Event(name, text, self._store.clock.now(), kind)
        once = [f"event/{name}/{key_digest(key)}" for key in keys]
        arrival = await self._store.add_event(events.Incoming(event, once, reserve))
        if arrival is None:
            await self.note_refusal(name, REPEAT)
        elif kind:
            with suppress(DatabaseUnavailable):
                await self._note_kind(name, kind)
        return arrival

    async def _note_kind(self, name: str, kind: str) -> None:
        """Every replica's briefing lists the kinds that have come."""
        if kind not in self._checks.kinds.get(name, ()):
            async with self._store.state.edit("event_kinds") as kinds:
                known = kinds.value.get(name, [])
                kinds.value[name] = list(dict.fromkeys([*known, kind]))[-_MOST_KINDS:]
            self._checks.kinds = kinds.value
