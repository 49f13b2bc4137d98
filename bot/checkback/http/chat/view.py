"""What an open chat page is sent: each new message, and the parts around them as they change."""

import asyncio
from typing import Any

from checkback.http.endpoints import Call
from checkback.http.markup import to_html
from checkback.http.pages import templates
from checkback.http.streams import event
from checkback.policy import gate
from checkback.proactivity import describe
from checkback_channels.values import Destination
from checkback_channels.web import WEB, split_confirmations
from checkback_scheduler import Thread, WebMessage

_MESSAGES_AT_ONCE = 100
_FINISHED_SHOWN = 5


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
            return _part("message", message, message.text, [])
        text, confirmed = split_confirmations(message.text)
        for _, id in confirmed:  # a model can write such a line too
            if not await self._runtime.store.follow_ups(id=id, thread=message.thread):
                text, confirmed = message.text, []
                break
        return _part("message", message, await asyncio.to_thread(to_html, text), confirmed)

    async def _read_state(self) -> dict[str, Any]:
        runtime, caller, most = self._runtime, self._call.caller, self._most_threads
        id = self._thread.id if self._thread else None
        listed = await self._feed.listed(caller.person, most + 1)
        blocked = refusal_reason(self._call, id)
        theirs = self._thread and self._thread.owner != caller.person and self._thread.owner
        active = await runtime.store.follow_ups(thread=id, active=True) if id else []
        cards = [(item, describe.card(item, runtime.policy.current).timing) for item in active]
        finished = await self._feed.finished(id, _FINISHED_SHOWN) if id else []
        due = await self._feed.next_due(runtime.clock.now()) if runtime.dev else None
        return {
            "parts": {
                "threads": _part("threads", listed[:most], id, len(listed) > most),
                "follow-ups": _part("follow_ups", cards, finished),
                "banner": _part("banner", blocked, theirs, caller.admin, self._call.prefix),
            },
            "title": next((item.title for item in listed if item.id == id), ""),
            "unread": {item.id: item.unread for item in listed if item.unread},
            "pending": len(active),
            "working": bool(id and await self._feed.is_working(id)),
            "can_jump": due is not None,
            "clock_offset": runtime.clock.offset.total_seconds(),  # so that moving it is a change
        }


def _part(name: str, *values: Any) -> str:
    macros = templates.get_template("chat_parts.html").module
    return str(getattr(macros, name)(*values)).strip()
