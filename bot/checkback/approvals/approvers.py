"""The names of approvers, who can decide by a button without ever writing to the bot."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from checkback.http.endpoints import Call
from checkback_channels.values import Unavailable
from checkback_scheduler.reports import names

_LOOKUP_SECONDS = 1


async def names_with_approvers(
    call: Call, ids: Iterable[str | None], approvers: Iterable[str | None]
) -> dict[str, str]:
    """The stored names of both. An approver who has none is looked up on their platform."""
    people = set(filter(None, approvers))
    called = await names.of(call.runtime.store.database, [*ids, *people])

    async def look_up(person: str) -> None:
        with suppress(Unavailable, LookupError, TimeoutError):  # the page then shows the id
            async with asyncio.timeout(_LOOKUP_SECONDS):
                if name := (await call.runtime.channels.of(person).profile(person)).name:
                    called[person] = name

    await asyncio.gather(*map(look_up, people - called.keys()))
    return called
