"""Noticing within seconds that a person's request may hang, long before it times out.

A slow model looks the same from outside, so this only tells the person. It neither ends the request
nor begins an outage.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from checkback.dispatch.outage.health import ModelHealth

log = logging.getLogger("checkback")

PROBE_SECONDS = 7.0

Tell = Callable[[], Awaitable[None]]
"""Tells a turn's people that they must wait, unless they know."""


@asynccontextmanager
async def telling_of_a_hang(health: ModelHealth, tell: Tell) -> AsyncIterator[None]:
    """Make the request inside this. A notice is never stored after the answer."""
    over = asyncio.Event()
    watching = asyncio.create_task(_watch(health, tell, over))
    try:
        yield
    finally:
        over.set()
        await watching


async def _watch(health: ModelHealth, tell: Tell, over: asyncio.Event) -> None:
    pulse, sent_at = health.pulse, time.monotonic()
    try:
        while not over.is_set():
            if (seconds := pulse.seconds_until_suspect(sent_at)) > 0:
                await _wait(over, seconds)
                continue
            answers = pulse.answers
            passed = await _probe_passes(health, over)
            if over.is_set() or pulse.answers > answers:
                continue
            if not passed:
                return await tell()
            pulse.probe_passed()
    except Exception:  # it must not cost the answer
        log.exception("could not look into a slow request")


async def _probe_passes(health: ModelHealth, over: asyncio.Event) -> bool:
    """Another's probe, on any replica, will do."""
    before = await health.read()
    if before.down:
        return False
    health.pulse.probing()
    deadline = time.monotonic() + PROBE_SECONDS
    await health.probe_beside(PROBE_SECONDS, until=over)
    if (await health.read()).passes == before.passes:
        await _wait(over, deadline - time.monotonic())
    return (await health.read()).passes > before.passes


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
