"""The names of approvers, who can decide by a button without ever writing to the bot."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from checkback.messaging.running_channels import RunningChannels
from checkback_channels.values import Unavailable
from checkback_scheduler import Store
from checkback_scheduler.reports import names

_LOOKUP_SECONDS = 1


async def names_with_approvers(
    store: Store,
    channels: RunningChannels,
    ids: Iterable[str | None],
    approvers: Iterable[str | None],
) -> dict[str, str]:
    """The stored names of both. An approver who has none is looked up, unless forgotten."""
    people = set(filter(None, approvers))
    called = await names.of(store.database, [*ids, *people])

    async def look_up(person: str) -> None:
        with suppress(Unavailable, LookupError, TimeoutError):  # their id is shown instead
            async with asyncio.timeout(_LOOKUP_SECONDS):
                if name := (await channels.of(person).profile(person)).name:
                    called[person] = name

    if unnamed := people - called.keys():
        await asyncio.gather(*map(look_up, unnamed - await store.forgotten(unnamed)))
    return called
