"""What any message does to its thread, whether it is for an agent or is a command."""

from dataclasses import replace
from datetime import timedelta

from checkback.files.references import references
from checkback.messaging import reach
from checkback.messaging.arrivals import REDELIVERED_FOR, message_key
from checkback.text import one_line
from checkback_channels.protocol import Channel
from checkback_channels.values import Message
from checkback_channels.web import WEB
from checkback_scheduler import ThreadEdit, WebMessage, channel_name


def keys_of(message: Message) -> list[str]:
    """It was seen before if any of these was."""
    channel = channel_name(message.thread)
    return [message_key(channel, id) for id in (message.id, *message.aliases)]


async def admit(edit: ThreadEdit, message: Message, channel: Channel | None) -> bool:
    """False if it was seen before, or was written before its writer's STOP."""
    thread, outsider = edit.thread, reach.is_open_to_anyone(channel)
    if not await edit.is_new(keys_of(message), REDELIVERED_FOR if message.sent_at else timedelta()):
        return False
    sent_at = min(message.sent_at or edit.now, edit.now)
    if thread.opted_out and thread.opted_out_at and sent_at < thread.opted_out_at:
        return False
    edit.change(
        person_wrote_at=edit.now,
        heard_at=max(sent_at, thread.heard_at or sent_at),
        unprompted_turns=0,
        stopped=False,
        opted_out=None,
        # Or an outsider could have a cap's notice sent once for each message.
        last_notice=thread.last_notice if outsider else None,
        timezone=message.timezone or thread.timezone,
    )
    if (closes_at := reach.closes_at(channel, edit.thread)) and closes_at > edit.now:
        await edit.reopen()
    if message.private:
        edit.change(owner=thread.owner or message.person)
        if not thread.title:
            words = message.text.strip() or ", ".join(file.name for file in message.files)
            edit.change(title=one_line(words), titled_at=edit.now)
        await edit.change_person(message.person, private_thread=thread.id)
    if thread.channel == WEB:  # other platforms show a person's message themselves
        shown = WebMessage(thread.id, message.id, "person", message.text, True, edit.now)
        await edit.show(replace(shown, person=message.person, files=references(message.files)))
    return True
