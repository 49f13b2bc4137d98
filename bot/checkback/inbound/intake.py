"""Taking in a person's message: once, within their rate, and at once if it is a command."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

from checkback.agents.routing import Router
from checkback.approvals.decisions import Decisions
from checkback.files.references import references
from checkback.inbound import deciding, everywhere, keeping, outsiders
from checkback.inbound.admission import admit, keys_of
from checkback.inbound.command_words import Command, bare_words, parse_command
from checkback.inbound.commands import Commands
from checkback.inbound.stop_words import says_stop
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.messaging.posts import post_notice
from checkback.messaging.reach import is_open_to_anyone
from checkback.messaging.running_channels import RunningChannels
from checkback.policy.store import PolicyStore
from checkback.proactivity.quiet_changes import apply_quiet_hours
from checkback.proactivity.requester import Requester
from checkback.settings import Settings
from checkback.text import one_line, shorten
from checkback.times import MINUTE
from checkback.watches import replies
from checkback_channels.controls import Actor
from checkback_channels.protocol import Channel
from checkback_channels.values import Message, Profile, Unavailable
from checkback_scheduler import InboxItem, Store, ThreadEdit

MAX_MESSAGE_CHARS = 40_000
_DAY = timedelta(days=1)
_CANNOT_READ = "Sorry, I can't read {}. Please write it as text."
_NEED_A_MENTION = ("approve", "deny", "stop")


class Intake:
    """Where every channel's messages enter. One is committed before its platform is answered."""

    def __init__(
        self,
        store: Store,
        channels: RunningChannels,
        policy: PolicyStore,
        acknowledgements: Acknowledgements,
        decisions: Decisions,
        settings: Settings,
        router: Router,
    ) -> None:
        self._store = store
        self._channels = channels
        self._policy = policy
        self._acknowledgements = acknowledgements
        self._decisions = decisions
        self._router = router
        self._admins = settings.admins
        self._default_zone = settings.timezone

    async def receive(self, message: Message) -> bool:
        """False if it was seen before."""
        if channel := self._open_channel(message):
            if says_stop(message.text, is_caption=bool(message.files)):
                at = message.sent_at
                return await self.opt_out(message.thread, message.person, message.id, at)
            if not await outsiders.is_answered(self._router, channel, message.thread):
                return True
            message = replace(message, guest=True, admin=False)
        if message.unreadable:
            return await self._only_say(message, _CANNOT_READ.format(one_line(message.unreadable)))
        command = None if message.files else parse_command(message.text)
        if command and await self._is_meant(message, command):
            if message.overheard and command.name in _NEED_A_MENTION:
                return await self._ask_for_a_mention(message, command)
            return await self._obey(message, command)
        async with self._store.edit(message.thread, "shown") as edit:
            if not await self._admit(edit, message):
                return False
            most = self._policy.current.max_messages_per_minute
            if await edit.messages_from(message.person, edit.now - MINUTE) >= most:
                await self._slow_down(edit, message, most)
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
                files=references(message.files),
            )
            await edit.receive(item)
            await edit.ring(replies.source_of(message.thread))
        self._acknowledgements.show(item, working=True)
        return True

    async def opt_out(self, thread: str, person: str, id: str, at: datetime | None) -> bool:
        called_off = await outsiders.opt_out(self._store, thread, person, id, at)
        for item in called_off or ():
            self._acknowledgements.show(item, working=False)
        return called_off is not None

    def _open_channel(self, message: Message) -> Channel | None:
        channel = self._channels.find(message.thread)
        return channel if is_open_to_anyone(channel) else None

    async def _admit(self, edit: ThreadEdit, message: Message) -> bool:
        return await admit(edit, message, self._channels.find(message.thread))

    async def _only_say(self, message: Message, text: str) -> bool:
        async with self._store.edit(message.thread, "shown") as edit:
            if new := await self._admit(edit, message):
                await self._answer(edit, message, text)
        return new

    async def _is_meant(self, message: Message, command: Command) -> bool:
        """Some words are commands only when something in the thread can take them."""
        if command.name in deciding.DECISIONS:
            return await deciding.has_a_request(self._store, message.thread, command)
        if command.name in keeping.KEEPING:
            if self._open_channel(message) and message.person not in self._admins:
                return False  # from a customer, "keep" is an ordinary word
            here = await self._store.follow_ups(thread=message.thread)
            return bool(keeping.takers(command, here, self._store.clock.now()))
        return True

    async def _ask_for_a_mention(self, message: Message, command: Command) -> bool:
        """Its id stays unused, since the platform may yet deliver it as addressed to the bot."""
        if not message.mention:
            return True
        async with self._store.edit(message.thread) as edit:
            if new := await edit.is_new([f"unaddressed/{edit.thread.channel}/{message.id}"]):
                typed = command.name if command.unclear else bare_words(message.text)
                words = f"{message.mention} {typed}"
                await self._answer(edit, message, f"Not done: that needs a mention. Say `{words}`.")
        return new

    async def _decide(self, message: Message, command: Command, actor: Actor) -> bool:
        called = await self._decisions.names_for(message.thread, actor)
        async with self._store.edit(message.thread, "shown") as edit:
            if not await self._admit(edit, message):
                return False
            named = (*self._admins, *self._policy.current.approvers_in(edit.thread.destination))
            if self._open_channel(message) and actor.person not in named:
                answer = outsiders.NOT_THEIRS_TO_DECIDE
            else:
                answer = await deciding.decide(edit, self._decisions, actor, command, called)
            await self._answer(edit, message, answer)
        return True

    async def _in_every_thread(self, message: Message, command: Command) -> bool:
        """The message is noted last, so that a platform's retry finishes what a crash cut off."""
        store, policy = self._store, self._policy.current
        if await store.seen_keys.known(keys_of(message)):
            return False
        if command.name == "list":
            answer = await everywhere.list_all(store, self._channels, policy, message)
        else:
            answer = await everywhere.stop_all(store, policy, Requester(message.person, "member"))
        return await self._only_say(message, answer)

    async def _actor(self, message: Message, command: Command) -> Actor:
        """Not every platform's message says whether its writer is a guest."""
        actor = Actor(message.person, message.name, message.admin, message.guest)
        if not await deciding.needs_a_profile(self._store, message, command):
            return actor
        if (profile := await self._profile(message)) is None:
            return replace(actor, guest=True, unverified=True)
        return replace(actor, name=actor.name or profile.name, guest=actor.guest or profile.guest)

    async def _obey(self, message: Message, command: Command) -> bool:
        actor = await self._actor(message, command)
        if command.name in deciding.DECISIONS:
            return await self._decide(message, command, actor)
        outsider = self._open_channel(message) is not None  # who has only the one thread
        if command.name in ("list", "stop") and command.argument and not outsider:
            return await self._in_every_thread(message, command)
        person = await self._store.person(message.person)
        zone = message.timezone or await self._profile_zone(message, command)
        async with self._store.edit(message.thread, "shown", "stop") as edit:
            if not await self._admit(edit, message):
                return False
            zone = zone or edit.thread.timezone or self._default_zone
            requester = Requester.of(actor, self._admins, message.thread)
            kind = outsiders.OutsidersCommands if outsider and not requester.trusted else Commands
            commands = kind(edit, requester, person, zone, self._policy.current)
            await self._answer(edit, message, await commands.run(command))
        if command.name in ("quiet", "timezone") and command.argument:
            await apply_quiet_hours(self._store, person, self._policy.current)
        for item in commands.called_off:
            self._acknowledgements.show(item, working=False)
        return True

    async def _profile_zone(self, message: Message, command: Command) -> str | None:
        """For commands that answer with a time."""
        if command.name not in ("snooze", "pause", "quiet", "timezone"):
            return None
        return (await self._profile(message) or Profile()).timezone

    async def _profile(self, message: Message) -> Profile | None:
        """The platform is waiting, so it gets one second."""
        try:
            async with asyncio.timeout(1):
                return await self._channels.of(message.thread).profile(message.person)
        except (Unavailable, TimeoutError):
            return None

    async def _slow_down(self, edit: ThreadEdit, message: Message, most: int) -> None:
        if await edit.is_new([f"rate/{message.thread}/{message.person}/{edit.now:%Y%m%d%H%M}"]):
            text = (
                f"That is more than {most} messages in a minute, so I am skipping the latest. "
                "Wait a minute, then send them again."
            )
            await self._answer(edit, message, text)

    async def _answer(self, edit: ThreadEdit, message: Message, text: str) -> None:
        channel = self._channels.of(message.thread)
        # Such an answer takes no turn, but each is charged, and anyone could ask for no end.
        most = self._policy.current.max_turns_per_outsider
        if is_open_to_anyone(channel) and await edit.notices_since(edit.now - _DAY) > most:
            return
        await post_notice(edit, channel, text, person=message.person, reply_to=dict(message.data))
