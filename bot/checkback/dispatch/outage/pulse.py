"""What one process has lately heard from one model."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

QUIET_SECONDS = 5.0
"""How long a model may answer nothing, while a person waits, before it is probed."""

_REST_SECONDS = 30
_MARGIN = 1.5
_FADING_AN_ANSWER = 0.9


class Pulse:
    """Counts answers, and learns how long a silence is usual for this model."""

    def __init__(self) -> None:
        self.answers = 0
        self._flying = 0
        self._landed = asyncio.Event()
        self._answered_at = self._unanswered_probe_at = self._rest_until = float("-inf")
        self._usual_silence = 0.0

    @contextmanager
    def request(self) -> Iterator[None]:
        """Unless it raises, it was answered."""
        sent_at = time.monotonic()
        self._flying += 1
        try:
            yield
            self._answered(sent_at)
        finally:
            self._flying -= 1
            self._landed.set()

    async def answers_more_than(self, answers: int, seconds: float) -> bool:
        """Waits that long for the requests that are in flight."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._flying and self.answers == answers:
                    self._landed.clear()
                    await self._landed.wait()
        return self.answers > answers

    def seconds_until_suspect(self, sent_at: float) -> float:
        """For a request that is still unanswered."""
        silent_since = max(sent_at, self._answered_at)
        at = max(silent_since + max(QUIET_SECONDS, self._usual_silence), self._rest_until)
        return at - time.monotonic()

    def probing(self) -> None:
        self._unanswered_probe_at = time.monotonic()

    def probe_passed(self) -> None:
        """It answers beside a long request, so a probe can tell a hang from slowness."""
        self._unanswered_probe_at, self._usual_silence = float("-inf"), 0
        self._rest_until = time.monotonic() + _REST_SECONDS

    def _answered(self, sent_at: float) -> None:
        self.answers += 1
        self._answered_at = now = time.monotonic()
        # An answer that overtakes a later probe shows a slow model, or a queue before it.
        if sent_at < self._unanswered_probe_at or self._usual_silence > QUIET_SECONDS:
            faded = self._usual_silence * _FADING_AN_ANSWER
            self._usual_silence = max((now - sent_at) * _MARGIN, faded)
