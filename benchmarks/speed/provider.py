"""A chat-completions server that takes its time, and may allow only so many requests a second."""

import asyncio
import time
from collections import deque

from tests.support.fake_model import Fail, FakeModel, Request


class Provider(FakeModel):
    """It keeps the times of requests, and not the requests."""

    def __init__(self, seconds: float, per_second: int | None = None) -> None:
        super().__init__()
        self.requests, self.otherwise = deque(maxlen=1), self._answer
        self.accepted: list[float] = []
        self.refused = self.in_flight = self.most_in_flight = 0
        self.asked_at: dict[str, float] = {}
        """When each of the words that a run has put here first came in a request."""
        self.open = asyncio.Event()
        """Requests wait for it, so that all replicas start together."""
        self._seconds, self._per_second = seconds, per_second

    async def _answer(self, request: Request) -> str | Fail:
        await self.open.wait()
        now, most = time.time(), self._per_second
        if most and len(self.accepted) >= most and now - self.accepted[-most] < 1:
            self.refused += 1
            return Fail(429, "rate_limit_exceeded")
        self.accepted.append(now)
        prompt = request.prompt
        self.asked_at |= {w: now for w, at in self.asked_at.items() if not at and w in prompt}
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(self._seconds)
        self.in_flight -= 1
        return "The deploy has finished."
