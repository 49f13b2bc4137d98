"""Wakes over HTTP: a POST to the operator's `callback.url`, signed as Standard Webhooks."""

import asyncio
import time

import httpx
from pydantic_core import to_json

from checkback.app_threads.channel import LONGEST_PAUSE, AppChannel
from checkback.core.wake import Wake
from checkback.watches.senders.proofs import standard_signature
from checkback_channels.posts import Delivered, Refused, RetryLater
from checkback_scheduler import Clock

_CONNECT_SECONDS = 10
_GONE = 410


class Callback(AppChannel):
    """Any 2xx takes the wake, and 410 ends it. All else is tried again: no redirect is followed."""

    def __init__(self, url: str, secret: str, clock: Clock, seconds: float) -> None:
        super().__init__(clock, seconds)
        self._url = url
        self._secret = secret
        self._client: httpx.AsyncClient | None = None

    async def hand_over(self, wake: Wake) -> Delivered | RetryLater | Refused:
        try:
            async with asyncio.timeout(self.seconds):
                response = await self._post(wake)
        except TimeoutError:
            return RetryLater("the callback did not answer in time")
        except httpx.HTTPError as error:
            return RetryLater(f"the callback could not be reached ({type(error).__name__})")
        if response.is_success:
            return Delivered(wake.id)
        reason = f"the callback answered {response.status_code}"
        if response.status_code == _GONE:
            return Refused(reason)
        return RetryLater(reason, _asked_pause(response))

    async def stop(self) -> None:
        if self._client:
            await self._client.aclose()
            self._client = None

    async def _post(self, wake: Wake) -> httpx.Response:
        """The answer's body is not read: it says nothing to us, and may have any size."""
        body, at = to_json(wake), str(int(time.time()))
        headers = {
            "Content-Type": "application/json",
            "webhook-id": wake.id,
            "webhook-timestamp": at,
            "webhook-signature": standard_signature(self._secret, wake.id, at, body),
        }
        if self._client is None:
            self._client = httpx.AsyncClient(timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS))
        async with self._client.stream("POST", self._url, content=body, headers=headers) as answer:
            return answer


def _asked_pause(response: httpx.Response) -> float | None:
    asked = response.headers.get("Retry-After", "")
    return min(max(float(asked), 1), LONGEST_PAUSE.total_seconds()) if asked.isdecimal() else None
