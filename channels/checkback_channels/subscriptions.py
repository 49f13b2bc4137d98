"""Which optional events an install gets. No platform tells a bot that, so it notes what arrives."""

import time
from collections.abc import Mapping
from contextlib import suppress

from checkback_channels.protocol import Host
from checkback_channels.values import Diagnosis, Unavailable

_NOTE_AGAIN_AFTER = 24 * 3600  # notes are pruned


class Subscriptions:
    """One channel's optional events, each with what it adds."""

    def __init__(self, channel: str, gains: Mapping[str, str], where: str) -> None:
        self._channel = channel
        self._gains = gains
        self._where = where
        self._noted_at: dict[str, float] = {}

    async def saw(self, host: Host, event: str) -> None:
        if event in self._gains and time.time() - self._noted_at.get(event, 0) > _NOTE_AGAIN_AFTER:
            with suppress(Unavailable):
                await host.remember(self._key(event), {})
                self._noted_at[event] = time.time()

    def diagnoses(self) -> list[Diagnosis]:
        return [
            Diagnosis(
                f"{self._channel.title()} events",
                True,
                f'no "{event}" event has arrived yet. With that on under {self._where}, {gain}',
                unless_noted=self._key(event),
            )
            for event, gain in self._gains.items()
        ]

    def _key(self, event: str) -> str:
        return f"{self._channel}:event:{event}"
