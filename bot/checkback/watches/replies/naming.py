"""From the name that a model gives to the one person that it means."""

from collections.abc import Mapping

from checkback.core.tool import ToolError
from checkback.text import either, one_line
from checkback_channels.people import Member
from checkback_channels.protocol import Channel
from checkback_scheduler import Store
from checkback_scheduler.reports import replies

MAX_NAME_CHARS = 200
_MOST_LISTED = 5
_ANYONE = {"anyone", "anybody", "someone", "somebody", "any", "*"}


def means_anyone(name: str) -> bool:
    return name.strip().casefold().removesuffix(" else") in _ANYONE


async def person_called(
    name: str, thread: str, here: Mapping[str, str], channel: Channel, store: Store
) -> Member:
    """`here` has the names of those whom a read of the thread found, by their id."""
    name = name.strip()
    if len(name) > MAX_NAME_CHARS:
        raise ValueError(f"reply_from is over {MAX_NAME_CHARS} characters.")
    # A channel need not subclass the protocol, and then has no default.
    look_up = getattr(channel, "find_people", None)
    if look_up and (members := await look_up(thread, name)) is not None:
        owner = (place := await store.thread(thread)) and place.owner
        return await _the_one([m for m in members if owner in (None, m.person)], name, store)
    writers = {**await replies.writers(store.database, thread), **here}
    found = [member for each in writers.items() if (member := Member(*each)).is_called(name)]
    if not found:
        # Only by their exact name, and none are listed: they may be strangers to the asker.
        elsewhere = await replies.called(store.database, channel.name, name.removeprefix("@"))
        if len(elsewhere) > 1:
            raise ToolError(f"Several people are called {one_line(name)}. Ask for their id.")
        found = [Member(*each) for each in elsewhere.items()]
    return await _the_one(found, name, store)


async def _the_one(found: list[Member], name: str, store: Store) -> Member:
    forgotten = await store.forgotten([member.person for member in found])
    found = [member for member in found if member.person not in forgotten]
    if name.startswith("@"):  # a mention is spelt with the whole name
        found = [member for member in found if member.is_called(name, whole=True)] or found
    if not found:
        raise ToolError(
            f"Nobody called {one_line(name)} can answer in this thread. Ask who is meant."
        )
    if len(found) > 1:
        listed = [f"{one_line(m.name, 40)} ({m.person})" for m in found[:_MOST_LISTED]]
        listed += ["others"] * (len(found) > _MOST_LISTED)
        raise ToolError(f"{one_line(name)} can be {either(listed)}. Ask who, and give their id.")
    return found[0]
