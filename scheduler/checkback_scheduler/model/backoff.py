"""How long to wait before trying again."""

from datetime import timedelta


def backoff(attempts: int, longest: timedelta = timedelta(minutes=5)) -> timedelta:
    """1 s after the first attempt, then 4 s, 16 s, and so on."""
    return min(timedelta(seconds=4 ** min(max(attempts - 1, 0), 10)), longest)
