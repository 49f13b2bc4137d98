"""What an open chat page is sent: each new message, and the parts around them as they change."""

import asyncio
from datetime import datetime
from typing import Any

from checkback.http.chat import cards
from checkback.http.endpoints import Call
from checkback.http.markup import to_html
from checkback.http.pages import templates
from checkback.http.streams import event
from checkback.policy import gate
from checkback.proactivity.requester import Requester
from checkback_channels.values import ApprovalCard, Destination
from checkback_channels.web import WEB, progress_key, split_confirmations
from checkback_scheduler import Thread, WebMessage
from checkback_scheduler.reports import names

_MESSAGES_AT_ONCE = 100
_FINISHED_SHOWN = 5
_REQUESTS_SHOWN = 10
_FINISHED_READ = 50  # among them are those that can still be undone


def refusal_reason(call: Call, thread: str | None) -> str | None:
    """Why the thread's agent cannot come back later, if it cannot. None is a new thread."""
    destination = Destination(WEB)
    agent = call.runtime.router.agent_for(destination, thread or f"{WEB}:new")
    return gate.refusal_reason(call.runtime.policy.current, destination, [agent.id])


class ChatView:
    """Remembers what one open page has been sent, so that it is sent only what is new."""

    def __init__(self, call: Call, thread: Thread | None, position: int, most_threads: int) -> None:
        self._call = call
        self._runtime = call.runtime
        self._feed = call.runtime.store.feed
        self._thread = thread
        self._position = position
        self._most_threads = most_threads
        self._state: dict[str, Any] = {}

    async def news(self) -> list[str]:
        state = await self._read_state()  # first, so that "working" never ends before its reply
        events = await self._new_messages()
        if len(events) == _MESSAGES_AT_ONCE:
            return events  # the page takes a state to mean that it has caught up
        if events or state != self._state:
            self._state = state
            now = self._runtime.clock.now().isoformat()
            events.append(event({**state, "now": now}, name="state"))
        return events

    async def _new_messages(self) -> list[str]:
        if self._thread is None:
            return []
        events = []
        found = await self._feed.after(self._thread.id, self._position, _MESSAGES_AT_ONCE)
        for position, message in found:
            events.append(event(await self._message(message), id=position))
            self._position = position
        return events

    async def _message(self, message: WebMessage) -> str:
        if message.role == "person":
            author = await self._author(message)
            return _part("message", message, message.text, [], author, self._call.prefix)
        text, confirmed = split_confirmations(message.text)
        for _, id in confirmed:  # a model can write such a line too
            if not await self._runtime.store.follow_ups(id=id, thread=message.thread):
                text, confirmed = message.text, []
                break
        return _part("message", message, await asyncio.to_thread(to_html, text), confirmed)

    async def _author(self, message: WebMessage) -> dict[str, Any] | None:
        """None for the reader's own. Only an admin can write in someone else's thread."""
        person = message.person
        if person is None or person == self._call.caller.person:
            return None
        known = await names.of(self._runtime.store.database, [person])
        visiting = self._thread is not None and person != self._thread.owner
        return {"name": known.get(person, person.partition(":")[2]), "visiting": visiting}

    async def _read_state(self) -> dict[str, Any]:
        runtime, caller, now = self._runtime, self._call.caller, self._runtime.clock.now()
        id = self._thread.id if self._thread else None
        thread = await runtime.store.thread(id) if id else None
        zone = (await runtime.store.person(caller.person)).timezone
        listed, more = await self._list_threads(id)
        active = await runtime.store.follow_ups(thread=id, active=True) if id else []
        finished = await self._feed.finished(id, _FINISHED_READ) if id else []
        policy = runtime.policy.current
        may_keep = Requester.of(caller.actor, runtime.settings.admins).may_keep(
            policy.approvers_in(WEB)
        )
        shown = cards.for_thread(thread, [*active, *finished], policy, zone, now, may_keep)
        due = await self._feed.next_due(now) if runtime.dev else None
        working = bool(id and await self._feed.is_working(id))
        return {
            "parts": {
                "threads": _part("threads", listed, id, more),
                "follow-ups": _part("follow_ups", shown, finished[:_FINISHED_SHOWN]),
                "approvals": _part("approvals", await self._requests(thread)),
                "banner": self._banner(thread, now),
            },
            "person": caller.person,
            "zone": zone,
            "title": thread.title if thread else "",
            "unread": {item.id: item.unread for item in listed if item.unread},
            "pending": len(active),
            "working": working,
            "doing": await self._doing(id) if id and working else "Working",
            "can_jump": due is not None,
            "clock_offset": runtime.clock.offset.total_seconds(),  # so that moving it is a change
        }

    async def _doing(self, thread: str) -> str:
        tool = (await self._runtime.host.recall(progress_key(thread)) or {}).get("tool")
        return "Working" if tool is None else f"Running {tool}" if tool else "Thinking"

    async def _requests(self, thread: Thread | None) -> list[ApprovalCard]:
        """The open thread's. With no thread open, those of any thread that wait for the reader."""
        decisions = self._runtime.decisions
        if thread:
            found = await self._runtime.store.approvals(thread=thread.id, unfinished=True)
        elif (
            self._call.caller.admin
        ):  # the console has everyone's, and logs a look at a private one
            found = []
        else:
            found = await decisions.waiting_for(self._call.caller.actor, _REQUESTS_SHOWN)
        return [card for card in await decisions.cards(found) if card.undecided]

    async def _list_threads(self, current: str | None) -> tuple[list[Any], bool]:
        """The latest, and the open one however old it is. Also whether there are more."""
        person, most = self._call.caller.person, self._most_threads
        found = await self._feed.listed(person, most + 1)
        listed = found[:most]
        if current and all(item.id != current for item in listed):
            listed += await self._feed.listed(person, 1, only=current)
        return listed, len(found) > most

    def _banner(self, thread: Thread | None, now: datetime) -> str:
        call = self._call
        blocked = refusal_reason(call, thread.id if thread else None)
        theirs = thread and thread.owner != call.caller.person and thread.owner
        muted = thread and cards.why_muted(thread, now)
        until = thread.paused_until if thread and muted == "paused" else None
        return _part("banner", blocked, theirs, call.caller.admin, call.prefix, muted, until)


def _part(name: str, *values: Any) -> str:
    macros = templates.get_template("chat_parts.html").module
    return str(getattr(macros, name)(*values)).strip()
