"""A limit on wrong guesses, by address. Each replica counts for itself."""

import math
import secrets
import time
from collections.abc import Callable

from aiohttp import web

from checkback.http.errors import ApiError

MOST_FAILURES = 10
WINDOW_SECONDS = 300
_MOST_ADDRESSES = 10_000


class Attempts:
    """Remembers recent wrong guesses, and answers 429 to an address that has made too many."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._failures: dict[str, dict[str, float]] = {}

    def check(self, address: str) -> None:
        times = self._recent(address).values()
        if len(times) >= MOST_FAILURES:
            seconds = min(times) + WINDOW_SECONDS - self._now()
            wait = f"{math.ceil(seconds / 60)} min"
            error = ApiError(429, "too_many_attempts", f"Too many failed attempts. Wait {wait}.")
            error.headers["Retry-After"] = str(math.ceil(seconds))
            raise error

    def fail(self, address: str, guess: str | None = None) -> None:
        """Repeating a `guess` counts once: a client with a stale token is not guessing."""
        self.check(address)
        self._failures[address] = self._recent(address) | {
            guess or secrets.token_hex(8): self._now()
        }
        if len(self._failures) > _MOST_ADDRESSES:
            del self._failures[next(iter(self._failures))]

    def _recent(self, address: str) -> dict[str, float]:
        since = self._now() - WINDOW_SECONDS
        return {guess: at for guess, at in self._failures.get(address, {}).items() if at > since}


ATTEMPTS = web.AppKey("checkback_attempts", Attempts)
