"""Taking in people on a channel that anyone can write to: their STOP, and who answers them."""

import logging
from datetime import datetime

from checkback.agents.routing import Router
from checkback.inbound.command_words import Command
from checkback.inbound.commands import Commands
from checkback.messaging.arrivals import REDELIVERED_FOR, message_key
from checkback.messaging.reach import destination_of
from checkback.proactivity import muting
from checkback_channels.protocol import Channel
from checkback_channels.values import Unavailable
from checkback_scheduler import (
    Approval,
    FollowUp,
    InboxItem,
    Reason,
    Store,
    ThreadEdit,
    channel_name,
)

log = logging.getLogger("checkback")

NOT_THEIRS_TO_DECIDE = "Only our team can decide that."
_HELP = """\
Write to me in your own words. These also work on their own:
- `list`: what I will come back to you about
- `cancel all`: cancel what you asked me for
- `timezone New York`: your time zone
- `quiet 10pm-7am`: hours in which I do not start to write
- `STOP`: no more messages, until you write again"""


class OutsidersCommands(Commands):
    """Commands that hide the team's business: what code set, and the calls to be approved."""

    async def _help(self, _: Command) -> str:
        return _HELP

    async def _resume(self, _: Command) -> str:
        await muting.resume(self._edit)
        return "Resumed."

    def _in_sight(self, follow_ups: list[FollowUp]) -> list[FollowUp]:
        return [item for item in follow_ups if item.set_by == "agent"]

    def _request_line(self, request: Approval) -> str:
        return f"- Request `{request.id}`, which is with our team"


async def is_answered(router: Router, channel: Channel, thread: str) -> bool:
    """Trouble in finding out is left to the message's turn, which is retried and is seen."""
    try:
        destination = await destination_of(channel, thread)
        if not router.turns_away(destination, thread):
            return True
    except (Unavailable, LookupError, RuntimeError, ValueError):
        return True
    why = router.why_unrouted(destination.name) or "The route function named no agent for it."
    log.warning("a message was not answered. %s", why, extra={"thread_id": thread})
    return False


async def opt_out(
    store: Store, thread: str, person: str, id: str, at: datetime | None
) -> list[InboxItem] | None:
    """Returns the waiting messages that it called off, or None if it was seen before.

    Nothing acknowledges it: that would be one more message.
    """
    # Someone who was known under two ids before they were linked has a thread under each.
    for other in await store.aliases.of(person) if thread == person else ():
        if other != thread and await store.thread(other):
            async with store.edit(other, "stop") as edit:
                await _silence(edit, person, at)
    async with store.edit(thread, "stop") as edit:
        if not await edit.is_new([message_key(channel_name(thread), id)], REDELIVERED_FOR):
            return None
        edit.change(owner=edit.thread.owner or person)
        return await _silence(edit, person, at)


async def _silence(edit: ThreadEdit, person: str, at: datetime | None) -> list[InboxItem]:
    thread, at = edit.thread, min(at or edit.now, edit.now)
    edit.change(opted_out_at=max(at, thread.opted_out_at or at))
    if thread.heard_at and at < thread.heard_at:  # it came late, and they have written since
        active = await edit.active_follow_ups()
        if ids := [f.id for f in active if f.set_by == "agent" and f.created_at <= at]:
            await edit.cancel(ids, Reason.STOPPED)
        return []
    edit.change(opted_out=True)
    await edit.discard_posts(Reason.OPTED_OUT)
    _, messages = await muting.stop(edit)
    await edit.log(person, "stop", thread.id)
    return messages
