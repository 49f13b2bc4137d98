"""Staying inside Slack's rate limits. These go by real time, as Slack does."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field

from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.memory import Recent
from checkback_channels.values import Unavailable

SECONDS_BETWEEN_POSTS = 1.0
# Replies to people may wait longer for a slot, so a backlog of follow-ups leaves them some.
LONGEST_WAIT = {True: 3.0, False: 1.5}
_SECONDS_FOR_A_SLOT = 0.9


class Allowance:
    """So many calls in any minute, from this process."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._taken: deque[float] = deque()

    def take(self) -> bool:
        now = time.monotonic()
        while self._taken and self._taken[0] <= now - 60:
            self._taken.popleft()
        if len(self._taken) >= self._per_minute:
            return False
        self._taken.append(now)
        return True


class SharedAllowance:
    """So many calls in any minute, from all replicas together."""

    def __init__(self, api: Api, key: str, per_minute: int) -> None:
        self._api = api
        self._key = key
        self._per_minute = per_minute
        # With these two, a backlog is turned away without a query each.
        self._asking = asyncio.Lock()
        self._used_up_until: dict[int, float] = {}

    async def take(self, leaving: int = 0) -> bool:
        async with self._asking:
            if time.monotonic() < self._used_up_until.get(leaving, 0):
                return False
            try:
                wait = await self._api.host.take_one_of(self._key, self._per_minute - leaving, 60)
            except Unavailable:
                return False
            self._used_up_until[leaving] = time.monotonic() + wait
            return not wait


@dataclass
class _Line:
    next_slot: float = 0
    closed_until: float = 0
    last_ticket: dict[bool, float] = field(default_factory=dict)


class Pace:
    """About one post a second in each channel, from all replicas together.

    A process keeps its own copy of the line, so that a backlog is turned away without a query.
    """

    def __init__(self, api: Api) -> None:
        self._api = api
        self._lines: Recent[_Line] = Recent()

    async def wait(self, channel: str, for_person: bool) -> float | None:
        """Wait for a slot that is near. Otherwise say in how many seconds to come back."""
        line, now = self._line(channel), time.monotonic()
        if line.next_slot < now - SECONDS_BETWEEN_POSTS:
            line.last_ticket.clear()
        slot, patience = max(now, line.next_slot), LONGEST_WAIT[for_person]
        if slot - now > patience:
            return self._ticket(line, for_person)
        line.next_slot = slot + SECONDS_BETWEEN_POSTS
        wait = await self._take_shared(channel, SECONDS_BETWEEN_POSTS, patience)
        slot = slot if wait is None else time.monotonic() + wait
        if wait is not None and wait > patience:
            line.next_slot = slot
            return self._ticket(line, for_person)
        line.next_slot = max(line.next_slot, slot + SECONDS_BETWEEN_POSTS)
        await asyncio.sleep(slot - time.monotonic())
        return None if line.closed_until <= slot else self._ticket(line, for_person)

    async def close(self, channel: str, seconds: float) -> None:
        line = self._line(channel)
        line.closed_until = time.monotonic() + seconds
        line.next_slot = max(line.next_slot, line.closed_until)
        await self._take_shared(channel, seconds, LONGEST_WAIT[True] + SECONDS_BETWEEN_POSTS)

    async def _take_shared(self, channel: str, seconds: float, within: float) -> float | None:
        """None if the database cannot say in time. This process's own pace then has to do."""
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_SLOT):
                return await self._api.host.take_slot(f"slack:{channel}", seconds, within)
        except (Unavailable, TimeoutError):
            return None

    def _ticket(self, line: _Line, for_person: bool) -> float:
        """Each waiting post gets its own second, so hundreds do not come back together."""
        ticket = max(line.next_slot, line.last_ticket.get(for_person, 0) + SECONDS_BETWEEN_POSTS)
        line.last_ticket[for_person] = ticket
        return max(ticket - time.monotonic(), 0)

    def _line(self, channel: str) -> _Line:
        line = self._lines[channel] = self._lines.get(channel) or _Line()
        return line
