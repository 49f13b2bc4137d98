"""For channels that call their platform with httpx: which failed requests had no effect."""

import httpx

from checkback_channels.values import Unavailable

TIMEOUT = httpx.Timeout(8, connect=4, pool=4)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class NotDone(Unavailable):
    """The request certainly had no effect. A plain `Unavailable` may have had one."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


def no_answer(platform: str, error: httpx.HTTPError | TimeoutError) -> Unavailable:
    if isinstance(error, _NEVER_SENT):
        return NotDone(f"{platform} cannot be reached ({type(error).__name__})")
    return Unavailable(f"{platform} did not answer ({type(error).__name__})")
