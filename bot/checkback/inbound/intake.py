"""Taking in a person's message: once, within their rate, and at once if it is a command."""

import asyncio

from checkback.inbound.command_words import Command, parse_command
from checkback.inbound.commands import Commands
from checkback.messaging.posts import post_notice
from checkback.proactivity import changes
from checkback.runtime import Runtime, message_key
from checkback.text import one_line, shorten
from checkback.times import MINUTE
from checkback_channels.values import Message, Unavailable
from checkback_scheduler import InboxItem, ThreadEdit, WebMessage

MAX_MESSAGE_CHARS = 40_000


async def receive(runtime: Runtime, message: Message) -> bool:
    """False if it was seen before."""
    if command := parse_command(message.text):
        return await _obey(runtime, message, command)
    async with runtime.store.edit(message.thread, "shown") as edit:
        if not await _admit(edit, message):
            return False
        most = runtime.policy.current.max_messages_per_minute
        if await edit.messages_from(message.person, edit.now - MINUTE) >= most:
            await _slow_down(runtime, edit, message, most)
            return True
        item = InboxItem(
            message.thread,
            "message",
            shorten(message.text, MAX_MESSAGE_CHARS),
            edit.now,
            next_at=edit.now,
            person=message.person,
            name=message.name,
            ref=message.id,
            data=message.data,
        )
        await edit.receive(item)
    runtime.acknowledge(item, working=True)
    return True


async def _admit(edit: ThreadEdit, message: Message) -> bool:
    thread = edit.thread
    ids = [message.id, *message.aliases]
    if not await edit.is_new([message_key(thread.channel, id) for id in ids]):
        return False
    edit.change(
        person_wrote_at=edit.now,
        unprompted_turns=0,
        stopped=False,
        last_notice=None,
        timezone=message.timezone or thread.timezone,
    )
    if message.private:
        title = thread.title or one_line(message.text)
        edit.change(owner=thread.owner or message.person, title=title)
        await edit.change_person(message.person, private_thread=thread.id)
    if thread.channel == "web":  # other platforms show a person's message themselves
        await edit.show(
            WebMessage(
                thread.id, message.id, "person", message.text, True, edit.now, message.person
            )
        )
    return True


async def _obey(runtime: Runtime, message: Message, command: Command) -> bool:
    person = await runtime.store.person(message.person)
    zone = message.timezone or await _profile_zone(runtime, message, command)
    async with runtime.store.edit(message.thread, "shown", "stop") as edit:
        if not await _admit(edit, message):
            return False
        zone = zone or edit.thread.timezone or runtime.settings.timezone
        commands = Commands(edit, person, zone, runtime.policy.current, message.guest)
        await _answer(runtime, edit, message, await commands.run(command))
        if command.name not in ("list", "help"):
            await edit.log(message.person, command.name, command.id or message.thread)
    if command.name in ("quiet", "timezone") and command.argument:
        await changes.apply_quiet_hours(runtime.store, person, runtime.policy.current)
    for item in commands.called_off:
        runtime.acknowledge(item, working=False)
    return True


async def _profile_zone(runtime: Runtime, message: Message, command: Command) -> str | None:
    """For commands that answer with a time. The platform is waiting, so it gets one second."""
    if command.name not in ("snooze", "pause", "quiet", "timezone"):
        return None
    try:
        async with asyncio.timeout(1):
            return (await runtime.channel_of(message.thread).profile(message.person)).timezone
    except (Unavailable, TimeoutError):
        return None


async def _slow_down(runtime: Runtime, edit: ThreadEdit, message: Message, most: int) -> None:
    if await edit.is_new([f"rate/{message.thread}/{message.person}/{edit.now:%Y%m%d%H%M}"]):
        text = (
            f"That is more than {most} messages in a minute, so I am skipping the latest. "
            "Wait a minute, then send them again."
        )
        await _answer(runtime, edit, message, text)


async def _answer(runtime: Runtime, edit: ThreadEdit, message: Message, text: str) -> None:
    channel = runtime.channel_of(message.thread)
    await post_notice(edit, channel, text, person=message.person, reply_to=dict(message.data))
